"""A behaviour. Strong legs dig up more of a cell's roots, which then take time to regrow."""

from ecology import Account, Animal, Behaviour, Field, Setting, Target, World, hookimpl

ROOTS = Account("roots")
REGROWN = Field("roots_from", 0, "The tick from which it has roots again.")
YIELD = Setting("roots", 100.0, "What each step of legs digs up.", unit="energy", low=0)


def dig(me: Animal, target: Target, world: World) -> float:
    cell, found = me.cell, world.dig.roots * me.legs
    if world.tick < cell.roots_from or found == 0:
        return -0.1
    cell.roots_from = world.tick + 300
    me.gain(found, ROOTS)
    return 1.0


@hookimpl
def ecology_behaviours() -> list[Behaviour]:
    return [Behaviour("dig", dig, needs=["ground"], layers=[REGROWN], settings=[YIELD])]
