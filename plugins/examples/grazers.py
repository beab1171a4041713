"""A whole ecology in one file: grazers with a brain of their own, and no genes.

Each tick an animal looks at four cells, steps to one with grass if it can, eats, and may starve
or split in two. Run it with `ecology run grazers --plugin grazers.py`.
"""

from pathlib import Path

import ecology
from ecology import Account, Animal, Cause, Cell, Field, Setting, World, hookimpl

GRASS, LIVING, PLACED = Account("grazing"), Account("upkeep"), Account("placed")
STARVATION = Cause("starvation")
EAST, NORTH = (1, -1, 0, 0), (0, 0, 1, -1)
# For each pattern of grassy neighbours, 12 equally likely moves: 12 divides by 1, 2, 3 and 4.
GRASSY = [[way for way in range(4) if pattern >> way & 1] or [0, 1, 2, 3] for pattern in range(16)]
MOVES = tuple(ways[draw % len(ways)] for ways in GRASSY for draw in range(12))


def graze(me: Animal, world: World) -> None:
    here, rules, pattern = me.cell, world.grazers, 0
    for way in range(4):
        pattern |= has_grass(here.at(EAST[way], NORTH[way]), world) << way
    way = MOVES[12 * pattern + world.below(12)]
    me.step(EAST[way], NORTH[way])
    eats = has_grass(me.cell, world)
    me.cell.grass_from += eats * (world.tick + rules.regrowth - me.cell.grass_from)
    me.gain(eats * rules.food, GRASS)
    if me.energy < 1:
        me.die(STARVATION)
    me.spend(1, LIVING)
    if world.chance(rules.birth):
        me.breed(me, me.energy / 2)


def has_grass(cell: Cell, world: World) -> bool:
    return cell.grass_from <= world.tick


def feed_founder(me: Animal, world: World) -> None:
    me.gain(world.random() * 4 * world.grazers.food, PLACED)


@hookimpl
def ecology_brains() -> list[ecology.Brain]:
    settings = [
        Setting("regrowth", 30, "How long eaten grass takes.", unit="ticks", low=1),
        Setting("food", 3.0, "What a cell of grass gives.", unit="ticks of life", low=0),
        Setting("birth", 0.05, "The chance of splitting in two.", unit="a tick", low=0, high=1),
    ]
    grass = Field("grass_from", 0, "The tick from which there is grass.", dtype="int32")
    return [ecology.Brain("grazers", graze, feed_founder, settings=settings, layers=[grass])]


@hookimpl
def ecology_terrains() -> list[ecology.Terrain]:
    return [ecology.Terrain("pasture", "#cfe3b0")]


@hookimpl
def ecology_presets() -> list[ecology.Preset]:
    return [ecology.Preset("grazer")]


@hookimpl
def ecology_analyses() -> list[ecology.Analysis]:
    return [ecology.Analysis("one", lambda population: population.column("alive"))]


@hookimpl
def ecology_scenarios() -> list[Path]:
    return [Path(__file__).with_suffix(".toml")]
