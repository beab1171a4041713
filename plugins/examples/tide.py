"""A condition. Wading for cockles pays only at low tide, so only if animals can tell the tide."""

from ecology import Account, Animal, Behaviour, Condition, Setting, Target, World, hookimpl

COCKLES = Account("cockles")


def is_low_tide(me: Animal, target: Target, world: World) -> bool:
    return world.tide.noticed and world.tick % 20 < 5


def wade(me: Animal, target: Target, world: World) -> float:
    is_dry = world.tick % 20 < 5
    me.gain(12 * me.stamina * is_dry, COCKLES)
    return 1.0 if is_dry else -1.0


@hookimpl
def ecology_conditions() -> list[Condition]:
    return [Condition("low_tide", is_low_tide, settings=[Setting("tide.noticed", True)])]


@hookimpl
def ecology_behaviours() -> list[Behaviour]:
    return [Behaviour("wade", wade, needs=["ground"])]
