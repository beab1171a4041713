"""Choosing: the first behaviour in the order whose rule holds for something in view acts."""

from ecology import Animal, Target, Uses, World
from ecology_standard.brain.clauses import ASKS, WANTS
from ecology_standard.brain.repertoire import NONE, known, step_of
from ecology_standard.senses import attend

_HAS_SENSES = Uses("senses")
CHOSEN = 1 << 62  # above every condition's bit


def choose(me: Animal, explore: bool, world: World) -> tuple[int, int]:
    """Look round, and return a behaviour and the place of its target, or NONE twice."""
    anywhere = look_round(me, world)
    if explore:
        behaviour = world.below(known(me, world))
        needs = world.behaviours[step_of(me, behaviour, 0, world)]
        found = _mark(needs.asks, needs.wants, 0, world)
        if found:
            return behaviour, pick(found, world)
    for place in range(known(me, world)):
        behaviour = me.order[place]
        found = mark_for(me, behaviour, anywhere, world)
        if found:
            return behaviour, pick(found, world)
    return NONE, NONE


def look_round(me: Animal, world: World) -> int:
    """Note on each target the conditions that hold for it, and return those that hold for any."""
    if _HAS_SENSES:
        attend(me, world)
    else:
        me.look(max(me.vision, 1))
    anywhere = 0
    for target in world.targets:
        target.note = world.conditions(me, target)
        anywhere |= target.note
    return anywhere


def facts_of(target: Target) -> int:
    """Return the conditions that held for a target when it was chosen."""
    return target.note & ~CHOSEN


def mark_for(me: Animal, behaviour: int, anywhere: int, world: World) -> int:
    """Mark the targets that fit a behaviour's rule, and return how many do."""
    found = 0
    for number in range(me.clause_count[behaviour]):
        clause = me.clauses[behaviour][number]
        if clause[WANTS] & ~anywhere == 0:
            found = _mark(clause[ASKS], clause[WANTS], found, world)
    return found


def _mark(asks: int, wants: int, found: int, world: World) -> int:
    """Mark the targets that fit a clause, and return `found` plus how many are newly marked."""
    for target in world.targets:
        fits = target.note & (asks | CHOSEN) == wants
        target.note |= CHOSEN * fits
        found += fits
    return found


def pick(found: int, world: World) -> int:
    """Return one of the marked targets at random."""
    wanted, seen, choice = world.below(found), 0, 0
    for target in world.targets:
        seen += target.note >> 62
        choice += seen <= wanted
    return choice
