"""Passing the feedback for an action to the order and to the rules."""

from ecology import Animal, World
from ecology_standard.brain import clauses, ranking
from ecology_standard.brain.repertoire import NONE


def learn(me: Animal, behaviour: int, facts: int, feedback: float, world: World) -> None:
    """Count the feedback for a behaviour on a target for which `facts` held."""
    if world.learning.enabled:
        clause = clauses.matching(me, behaviour, facts)
        if clause != NONE:
            ranking.note(me, behaviour, feedback, world)
            clauses.note(me, behaviour, clause, facts, feedback, world)
        elif feedback > 0:
            clauses.add(me, behaviour, facts, world)
