"""What a robot senses. It looks again only at what may have changed, and lists what is not 0."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecology_neuro import NOT_NEGATIVE, Array
from ecology_studies.construction.site import (
    LOOSE,
    NO_NEWS,
    NONE,
    SCENERY_NEWS,
    TYPES,
    WALL,
    Site,
    is_wanted,
    squared,
)

SECTORS, CHANNELS = 8, 5
ROBOTS, OBSTACLES = TYPES, TYPES + 1  # the channels after those of the object types
WANTED = SECTORS * CHANNELS
LOAD, LAST_MOVE, CALLER, INPUTS = range(WANTED + TYPES, WANTED + TYPES + 4)

# Sectors run anticlockwise from east. The table is indexed by 3 * (east + 1) + north + 1.
SECTOR_OF = np.array([5, 4, 3, 6, 0, 2, 7, 0, 1])
SECTOR_OF.flags.writeable = False
SECTOR_EDGE = math.tan(math.pi / SECTORS)


class Senses(NamedTuple):
    units: Array  # [robot, unit]: the inputs come first
    active: Array  # [robot, nth]: the inputs that are not 0, those of the scenery first
    nearest: Array  # [robot, type]: the nearest visible loose object, or NONE
    distances: Array  # [robot, type]: how far that is


def new_senses(robots: int, units: int) -> Senses:
    return Senses(
        np.zeros((robots, units)),
        np.zeros((robots, INPUTS + 1), np.int64),
        np.zeros((robots, TYPES), np.int64),
        np.zeros((robots, TYPES)),
    )


def _sector(dx: float, dy: float) -> int:
    across, along = SECTOR_EDGE * abs(dy), SECTOR_EDGE * abs(dx)
    east, north = int(dx > across) - int(-dx > across), int(dy > along) - int(-dy > along)
    return SECTOR_OF[3 * east + north + 4]


def _see(units: Array, active: Array, count: int, unit: int, closeness: float) -> int:
    """Keep the closer of two sightings, and return the new count of active inputs."""
    unit &= NOT_NEGATIVE
    before = units[unit]
    units[unit], active[count & NOT_NEGATIVE] = max(before, closeness), unit
    return count + int((before == 0) & (closeness > 0))


def _feel(units: Array, active: Array, count: int, unit: int, value: float) -> int:
    units[unit], active[count & NOT_NEGATIVE] = value, unit
    return count + int(value != 0)


def _sense_scenery(site: Site, senses: Senses, me: Any) -> int:
    sight, x, y, count = site.rules.sight, me.x, me.y, 0
    fading = 1 / sight
    units, active = senses.units[me.number], senses.active[me.number]
    nearest, distances = senses.nearest[me.number], senses.distances[me.number]
    for kind in range(TYPES):
        nearest[kind], distances[kind] = NONE, math.inf
        count = _feel(units, active, count, WANTED + kind, 1.0 if is_wanted(site, kind) else 0.0)
    for number in range(len(site.objects)):
        thing = site.objects[number]
        dx, dy = thing.x - x, thing.y - y
        if squared(dx, dy) < sight * sight and thing.state == LOOSE:
            distance, kind = math.sqrt(squared(dx, dy)), thing.type
            unit = _sector(dx, dy) * CHANNELS + kind
            count = _see(units, active, count, unit, 1 - distance * fading)
            if distance < distances[kind]:
                nearest[kind], distances[kind] = number, distance
    clearance = WALL
    for number in range(len(site.obstacles)):
        dx, dy = site.obstacles[number].x - x, site.obstacles[number].y - y
        if squared(dx, dy) < sight * sight:
            distance = math.sqrt(squared(dx, dy))
            unit = _sector(dx, dy) * CHANNELS + OBSTACLES
            count = _see(units, active, count, unit, 1 - distance * fading)
            clearance = min(clearance, distance)
    me.clearance = clearance
    if me.load != NONE:
        wanted = is_wanted(site, site.objects[me.load].type)
        count = _feel(units, active, count, LOAD, 1.0 if wanted else -1.0)
    return count


def sense(site: Site, senses: Senses, me: Any) -> None:
    rules, units, active = site.rules, senses.units[me.number], senses.active[me.number]
    if me.news == SCENERY_NEWS:
        for unit in range(INPUTS):
            units[unit] = 0.0
        me.scenery_count = _sense_scenery(site, senses, me)
    else:
        for nth in range(me.scenery_count, me.count):
            units[active[nth] & NOT_NEGATIVE] = 0.0
    count, caller, loudest = me.scenery_count, NONE, rules.hearing * rules.hearing
    x, y, fading = me.x, me.y, 1 / rules.sight
    # An empty robot hears every caller, a caller the lower-numbered ones, and others none.
    heard = len(site.robots) if me.load == NONE else me.number if me.calling else 0
    for number in range(len(site.robots)):
        other = site.robots[number]
        dx, dy = other.x - x, other.y - y
        square = squared(dx, dy)
        if square < rules.sight * rules.sight and number != me.number:
            unit = _sector(dx, dy) * CHANNELS + ROBOTS
            count = _see(units, active, count, unit, 1 - math.sqrt(square) * fading)
        if other.calling and number < heard and square < loudest:
            caller, loudest = number, square
    if caller != NONE:
        count = _feel(units, active, count, CALLER, 1 - math.sqrt(loudest) / rules.hearing)
    me.count = _feel(units, active, count, LAST_MOVE, me.last_move)
    me.caller, me.news = caller, NO_NEWS
