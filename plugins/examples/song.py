"""A barrier. Animals mate only with those that sing as they do."""

from ecology import Animal, Barrier, Gene, Setting, World, hookimpl

TOLERANCE = Setting("song.tolerance", 0, "How far two songs may differ.", low=0)


def sing_alike(a: Animal, b: Animal, world: World) -> bool:
    return abs(a.song - b.song) <= world.song.tolerance


@hookimpl
def ecology_genes() -> list[Gene]:
    return [Gene("song", ["low", "middle", "high"], free=True)]


@hookimpl
def ecology_barriers() -> list[Barrier]:
    return [Barrier("same song", sing_alike, settings=[TOLERANCE])]
