"""A terrain. Its plants are rich, but every step through it is hard on short legs."""

from ecology import Terrain, hookimpl


@hookimpl
def ecology_terrains() -> list[Terrain]:
    return [Terrain("swamp", "#8a9a6b", properties={"richness": 1.5, "roughness": 0.8})]
