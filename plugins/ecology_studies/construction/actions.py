"""A robot's six actions, and the teacher that picks among them by rule."""

import math
from typing import Any

from ecology_neuro import Array, uniform
from ecology_studies.construction.senses import Senses
from ecology_studies.construction.site import (
    CARRIED,
    DELIVERED,
    GRASP,
    HELP,
    LOOSE,
    NONE,
    OBSTACLE,
    ROBOT_NEWS,
    SCENERY_NEWS,
    SLOPE,
    SPEED,
    TYPES,
    WALL,
    ZONE,
    Site,
    direction,
    is_wanted,
    objects_changed,
    squared,
    to_zone,
    update_wanted,
)

# Actions 0 to 2 fetch an object of that type.
HAUL, ASSIST, EXPLORE, ACTIONS = range(TYPES, TYPES + 4)
BLOCKED, UNHINDERED, STALLED = -1, 0, 1


def teach(site: Site, senses: Senses, me: Any) -> int:
    if me.last_move == BLOCKED:
        return EXPLORE
    if me.caller != NONE:
        return ASSIST
    if me.load != NONE and is_wanted(site, site.objects[me.load].type):
        return HAUL
    action, least = EXPLORE, math.inf
    for kind in range(TYPES):
        if is_wanted(site, kind) and senses.distances[me.number, kind] < least:
            action, least = kind, senses.distances[me.number, kind]
    return action


def _assistant(site: Site, me: Any) -> int:
    """Return the nearest robot that is close enough to help and last chose to, or NONE."""
    assistant, least = NONE, HELP * HELP
    for number in range(len(site.robots)):
        other = site.robots[number]
        square = squared(other.x - me.x, other.y - me.y)
        if other.action == ASSIST and square <= least:
            assistant, least = number, square
    return assistant


def _is_blocked(site: Site, me: Any, x: float, y: float) -> bool:
    if me.clearance < OBSTACLE + SPEED:
        for number in range(len(site.obstacles)):
            obstacle = site.obstacles[number]
            if squared(obstacle.x - x, obstacle.y - y) < OBSTACLE * OBSTACLE:
                return True
    return max(abs(x), abs(y)) > WALL


def _bring_load(site: Site, me: Any) -> None:
    """Bring the load to where its carrier is."""
    load = site.objects[me.load]
    site.carried[me.number, me.load] += to_zone(load) - to_zone(me)
    load.x, load.y = me.x, me.y
    me.calling = int(squared(me.x, me.y) <= SLOPE * SLOPE)


def _let_go(site: Site, me: Any, state: int) -> None:
    site.objects[me.load].state = state
    me.load, me.calling = NONE, 0
    objects_changed(site)


def _go(site: Site, me: Any, dx: float, dy: float, helped: bool) -> int:
    """Try to move, and return how that went."""
    if me.calling and not helped:
        return STALLED
    if _is_blocked(site, me, me.x + dx, me.y + dy):
        return BLOCKED
    me.x, me.y, me.news = me.x + dx, me.y + dy, SCENERY_NEWS
    site.state[0].changes += 1
    noticed = max(site.rules.sight, site.rules.hearing) + SPEED
    for number in range(len(site.robots)):
        other = site.robots[number]
        is_near = squared(other.x - me.x, other.y - me.y) <= noticed * noticed
        other.news = max(other.news, ROBOT_NEWS * int(is_near))
    if me.load != NONE:
        _bring_load(site, me)
    return UNHINDERED


def _deliver(site: Site, me: Any, assistant: int) -> None:
    state = site.state[0]
    state.delivered += 1
    state.missing &= ~(1 << site.objects[me.load].type)
    update_wanted(site)
    me.credits += 1
    if assistant != NONE:
        site.robots[assistant].credits += 1
    _let_go(site, me, DELIVERED)


def _towards(me: Any, x: float, y: float) -> tuple[float, float]:
    dx, dy = x - me.x, y - me.y
    share = SPEED / max(math.sqrt(squared(dx, dy)), SPEED)
    return dx * share, dy * share


def act(stream: Array, site: Site, senses: Senses, me: Any, action: int) -> None:
    """Take an action, on what the robot has just sensed."""
    needs_hands = action < TYPES or action == ASSIST
    if me.load != NONE and needs_hands and action != site.objects[me.load].type:
        _let_go(site, me, LOOSE)
    dx, dy, sought = 0.0, 0.0, NONE
    if action == EXPLORE:
        if me.last_move == BLOCKED or uniform(stream) < site.rules.turning:
            me.heading_x, me.heading_y = direction(stream)
        dx, dy = SPEED * me.heading_x, SPEED * me.heading_y
    elif action == HAUL:
        dx, dy = _towards(me, 0.0, 0.0)
    elif action == ASSIST:
        if me.caller != NONE:
            dx, dy = _towards(me, site.robots[me.caller].x, site.robots[me.caller].y)
    elif me.load == NONE:
        sought = senses.nearest[me.number, action]
        if sought != NONE and senses.distances[me.number, action] > GRASP:
            dx, dy = _towards(me, site.objects[sought].x, site.objects[sought].y)
    changed, me.action = action != me.action, action
    assistant = _assistant(site, me) if me.calling else NONE
    outcome = _go(site, me, dx, dy, assistant != NONE) if dx != 0 or dy != 0 else UNHINDERED
    if changed or outcome != me.last_move or (outcome == BLOCKED and action == EXPLORE):
        site.state[0].changes += 1
    if outcome != me.last_move:
        me.last_move, me.news = outcome, max(me.news, ROBOT_NEWS)
    if sought != NONE:
        thing = site.objects[sought]
        if squared(thing.x - me.x, thing.y - me.y) <= GRASP * GRASP:
            me.load, thing.state = sought, CARRIED
            _bring_load(site, me)
            objects_changed(site)
    is_in_zone = me.load != NONE and squared(me.x, me.y) <= ZONE * ZONE
    if is_in_zone and is_wanted(site, site.objects[me.load].type):
        _deliver(site, me, assistant)
