"""A gene. Cold costs energy at every tick, and fur keeps it out."""

from ecology import Animal, Gene, Setting, World, hookimpl

COLD = Setting("cold", 10.0, "What a bare animal loses.", unit="energy a tick", low=0)


def grow_fur(me: Animal, world: World) -> None:
    me.upkeep += world.fur.cold * (1 - me.fur / 5)


@hookimpl
def ecology_genes() -> list[Gene]:
    return [Gene("fur", alleles=6, express=grow_fur, settings=[COLD])]
