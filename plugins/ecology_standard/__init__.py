"""The standard ecology, after Everard (2007): a plugin like any other."""

from pathlib import Path

import ecology
from ecology import hookimpl
from ecology_standard import (
    analyses,
    barriers,
    camouflage,
    conditions,
    eating,
    experience,
    genes,
    heredity,
    landscape,
    life,
    mating,
    moving,
)
from ecology_standard.brain import subsumption


@hookimpl
def ecology_genes() -> list[ecology.Gene]:
    return genes.GENES


@hookimpl
def ecology_behaviours() -> list[ecology.Behaviour]:
    return [moving.WANDER, moving.MOVE_TOWARDS, moving.MOVE_AWAY, eating.EAT, mating.MATE]


@hookimpl
def ecology_conditions() -> list[ecology.Condition]:
    return conditions.CONDITIONS


@hookimpl
def ecology_terrains() -> list[ecology.Terrain]:
    return [landscape.GRASS, landscape.TARMAC, landscape.SCRUB, landscape.WATER]


@hookimpl
def ecology_items() -> list[ecology.Item]:
    return [landscape.SHRUB, landscape.ROCK]


@hookimpl
def ecology_brains() -> list[ecology.Brain]:
    return [subsumption.SUBSUMPTION]


@hookimpl
def ecology_barriers() -> list[ecology.Barrier]:
    return barriers.BARRIERS


@hookimpl
def ecology_analyses() -> list[ecology.Analysis]:
    return analyses.ANALYSES


@hookimpl
def ecology_processes() -> list[ecology.Process]:
    return [
        heredity.HEREDITY,
        life.METABOLISM,
        life.AGEING,
        experience.EXPERIENCE,
        camouflage.CAMOUFLAGE,
        landscape.REGROWTH,
        landscape.SPROUTING,
    ]


@hookimpl
def ecology_presets() -> list[ecology.Preset]:
    return genes.PRESETS


@hookimpl
def ecology_scenarios() -> list[Path]:
    return sorted(Path(__file__).with_name("scenarios").glob("*.toml"))
