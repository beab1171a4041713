"""Choosing: the first behaviour in the order whose rule holds for something in view acts."""

from typing import Any

from ecology import Animal, Brain, Catalogue, Field, Rule, Setting, World
from ecology_standard.brain import clauses, ranking
from ecology_standard.brain.clauses import ASKS, BAD, GOOD, NONE, USES, WANTS
from ecology_standard.brain.tables import reliability
from ecology_standard.experience import INHERIT
from ecology_standard.mating import MATE, is_fertile, seek_partner
from ecology_standard.moving import MOVE_TOWARDS

# Compiled code reads a part as its number.
_MATE: Any = MATE
_APPROACH: Any = MOVE_TOWARDS


def think(me: Animal, world: World) -> None:
    rules, whim = world.learning, world.random()
    behaviour, choice = NONE, NONE
    if (whim >= 1 - rules.mating_urge) & is_fertile(me, world):
        choice = seek_partner(me, world)
    if choice != NONE:
        partner = world.targets[choice]
        partner.note = world.conditions(me, partner)
        behaviour = _MATE if partner.is_adjacent else _APPROACH
    else:
        behaviour, choice = _choose(me, whim < rules.exploration, world)
    if (choice != NONE) & (behaviour != NONE):  # a disabled behaviour is NONE too
        target = world.targets[choice]
        facts = target.note & ~_CHOSEN
        feedback = world.perform(behaviour, me, target)
        if rules.enabled:
            _learn(me, behaviour, facts, feedback, world)
    if rules.enabled:
        me.until_review -= 1
        if me.until_review <= 0:
            me.until_review = rules.review
            ranking.reorder(me, world)
            for behaviour in range(world.behaviour_count):
                clauses.review(me, behaviour, world)


def _choose(me: Animal, explore: bool, world: World) -> tuple[int, int]:
    """Look round, and return a behaviour and the place of its target, or NONE twice."""
    anywhere = 0
    for target in me.look(max(me.vision, 1)):
        target.note = world.conditions(me, target)
        anywhere |= target.note
    if explore:
        behaviour = world.below(world.behaviour_count)
        needs = world.behaviours[behaviour]
        found = _count(needs.asks, needs.wants, 0, world)
        if found:
            return behaviour, _pick(found, world)
    for behaviour in me.order:
        found = 0
        for number in range(me.clause_count[behaviour]):
            clause = me.clauses[behaviour][number]
            if clause[WANTS] & ~anywhere == 0:
                found = _count(clause[ASKS], clause[WANTS], found, world)
        if found:
            return behaviour, _pick(found, world)
    return NONE, NONE


_CHOSEN = 1 << 62  # above every condition's bit


def _count(asks: int, wants: int, found: int, world: World) -> int:
    """Mark the targets that fit a clause, and return `found` plus how many are newly marked."""
    for target in world.targets:
        fits = target.note & (asks | _CHOSEN) == wants
        target.note |= _CHOSEN * fits
        found += fits
    return found


def _pick(found: int, world: World) -> int:
    """Return one of the marked targets at random."""
    wanted, seen, choice = world.below(found), 0, 0
    for target in world.targets:
        seen += target.note >> 62
        choice += seen <= wanted
    return choice


def _learn(me: Animal, behaviour: int, facts: int, feedback: float, world: World) -> None:
    clause = clauses.matching(me, behaviour, facts)
    if clause != NONE:
        ranking.note(me, behaviour, feedback, world)
        clauses.note(me, behaviour, clause, facts, feedback, world)
    elif feedback > 0:
        clauses.add(me, behaviour, facts, world)


def start(me: Animal, world: World) -> None:
    me.until_review = world.learning.review
    ranking.start(me, world)
    clauses.start(me, world)


def inherit(child: Animal, mother: Animal, father: Animal, world: World) -> None:
    if world.learning.inherit:
        child.until_review = world.learning.review
        ranking.inherit(child, mother)
        clauses.inherit(child, mother)
    else:
        start(child, world)


def explain(me: Animal, catalogue: Catalogue) -> list[Rule]:
    """Return an animal's rules in words. A condition on trial is still part of its rule."""
    words = [name.replace("_", " ") for name in catalogue.conditions]
    rules = []
    for behaviour in me.order:
        study, spelt = me.study[behaviour], []
        for number in range(me.clause_count[behaviour]):
            asks, wants = me.clauses[behaviour][number]
            if number == study[clauses.CLAUSE] and study[clauses.ON_TRIAL] != NONE:
                asks |= 1 << study[clauses.ON_TRIAL]
                wants |= study[clauses.TRIAL_VALUE] << study[clauses.ON_TRIAL]
            asked = [(wants >> bit & 1, word) for bit, word in enumerate(words) if asks >> bit & 1]
            spelt.append(tuple(word if wanted else f"not {word}" for wanted, word in asked))
        records = list(me.record[behaviour])[: len(spelt)]
        trust = min(reliability(record[GOOD], record[BAD], record[USES]) for record in records)
        name = list(catalogue.behaviours)[behaviour]
        rules.append(Rule(name, tuple(sorted(set(spelt))), me.relevance[behaviour], trust))
    return rules


SETTINGS = [
    Setting("learning.enabled", True, "Whether rules and their order are learned."),
    INHERIT,
    Setting("learning.disjunctions", True, "Whether a rule may be an OR of up to three clauses."),
    Setting(
        "learning.monitoring",
        "all-at-once",
        "Whether a rule watches all conditions together, or each in turn.",
        choices=("all-at-once", "one-at-a-time"),
        published="one at a time",
    ),
    Setting(
        "learning.review",
        40,
        "Between reviews of the rules.",
        unit="turns",
        low=1,
        high=10**6,
        published="80",
    ),
    Setting(
        "learning.margin",
        0.6,
        "The correlation at which a condition is adopted.",
        low=0,
        high=1,
        published="0.6",
    ),
    Setting(
        "learning.reliability", 0.9, "A less reliable clause looks for conditions.", low=0, high=1
    ),
    Setting(
        "learning.memory",
        100.0,
        "N for the order: how long an action is remembered.",
        unit="actions",
        low=1,
        high=1e4,
    ),
    Setting(
        "learning.trials",
        10.0,
        "N for a clause: how long a use of it is remembered.",
        unit="uses",
        low=1,
        high=1e4,
    ),
    Setting(
        "learning.recheck",
        0.2,
        "The chance, at a review, that a rule is re-examined.",
        low=0,
        high=1,
    ),
    Setting(
        "learning.exploration",
        0.05,
        "The share of actions that are random.",
        low=0,
        high=1,
        published="5%",
    ),
    Setting(
        "learning.mating_urge",
        0.25,
        "The share in which an animal that is ready makes for the nearest likely partner.",
        low=0,
        high=1,
        published="25%",
    ),
]

SUBSUMPTION = Brain(
    "subsumption",
    think,
    start,
    inherit,
    explain,
    help="An ordered list of behaviours, each with a rule. Both are learned from feedback.",
    fields=[Field("until_review", 0, dtype="int32", hidden=True), *ranking.FIELDS, *clauses.FIELDS],
    settings=SETTINGS,
)
