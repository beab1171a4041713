"""One file adds a part of each kind, and each takes effect in one compiled run."""

import pytest

from ecology import EcologyModel

PLUGIN = """
from ecology import (
    Analysis, Barrier, Behaviour, Condition, Field, Gene, Terrain, hookimpl
)

SWAMP = Terrain("swamp", "#667755", properties={"speed": 0.5, "grazing": 0.0})

def grow_shell(me):
    me.defence += 2 * me.shell

def is_wet(me, target):
    return me.cell.terrain == SWAMP

def wallow(me, target, world):
    me.wallows += 1
    me.cell.churned = True
    return 1

def same_shell(a, b):
    return a.shell == b.shell

@hookimpl
def ecology_genes():
    return [Gene("shell", alleles=2, express=grow_shell)]

@hookimpl
def ecology_conditions():
    return [Condition("wet", is_wet)]

@hookimpl
def ecology_behaviours():
    counts = {"fields": [Field("wallows", 0)], "layers": [Field("churned", False)]}
    return [Behaviour("wallow", wallow, needs=["wet"], **counts)]

@hookimpl
def ecology_terrains():
    return [SWAMP]

@hookimpl
def ecology_barriers():
    return [Barrier("same shell", same_shell)]

@hookimpl
def ecology_analyses():
    return [Analysis("by shell", lambda population: population.column("shell"))]
"""
SCENARIO = {
    "world": {"width": 60, "height": 40},
    "species": {"analysis": "by shell", "every": 20, "confirm": 2, "min_size": 5},
    "heredity": {"mutation": 0.0},
    "paint": [
        {"terrain": "swamp", "area": [0, 0, 5, 40]},
        {"item": "shrub", "density": 0.4, "regrows": True},
        {"animals": "forager", "count": 200, "genes": {"shell": "R"}},
    ],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The model after 300 ticks, and the shell of every animal that was seen alive."""
    file = tmp_path_factory.mktemp("plugin") / "marsh.py"
    file.write_text(PLUGIN)
    model, shells = EcologyModel(SCENARIO, rng=1, plugins=[file]), {}
    for _ in range(30):
        shells |= {animal.id: animal.shell for animal in model.agents}
        model.run(10)
    return model, shells


def test_the_gene_builds_a_trait(run):
    unhurt = [a for a in run[0].agents if list(a.alleles) == list(a.genome)]
    defence = {animal.shell: animal.defence for animal in unhurt}
    assert defence[1] - defence[0] == pytest.approx(2)


def test_the_behaviour_is_learned(run):
    wallowers = [animal for animal in run[0].agents if animal.wallows > 20]
    assert any("wallow when: wet" in str(rule) for a in wallowers for rule in a.rules)


def test_the_condition_holds_on_the_terrain_alone(run):
    churned = run[0].layers["churned"].data
    assert churned[:5].any()
    assert not churned[5:].any()


def test_the_terrain_has_its_own_properties_and_rows(run):
    model, _ = run
    assert model.settings["terrains.swamp.speed"] == 0.5
    assert "swamp" in set(model.survey().alleles["terrain"])


def test_the_barrier_keeps_the_shells_apart(run):
    model, shells = run
    born = [animal for animal in model.agents if animal.generation]
    assert len(born) > 30
    assert all(shells[animal.mother] == shells[animal.father] for animal in born)


def test_the_analysis_names_the_species(run):
    animals = run[0].survey().animals
    assert animals["species"].nunique() == 2
    assert (animals.groupby("species")["shell"].nunique() == 1).all()
