import pytest

from ecology import ScenarioError
from ecology.testing import TinyWorld

MAP = """
    * . ~
    a b #
    . : P
"""


@pytest.fixture
def world():
    animals = {"a": {"sex": 0, "size": 2, "energy": 900}, "b": {"sex": 1}}
    return TinyWorld(MAP, legend={"P": ["predator", "scrub"]}, animals=animals)


def test_the_map_has_north_at_the_top(world):
    terrains = list(world.model.catalogue.terrains)
    assert (world["a"].pos, world["b"].pos, world["P"].pos) == ((0, 1), (1, 1), (2, 0))
    assert [world.item_at(0, 2), world.item_at(2, 1), world.item_at(0, 0)] == [
        "shrub",
        "rock",
        None,
    ]
    assert [terrains[world.cell(2, y).terrain] for y in range(3)] == ["scrub", "grass", "water"]


def test_animals_get_their_genes_and_energy(world):
    assert (world["a"].size, world["a"].energy) == (2, 900)
    assert world["a"].defence > world["b"].defence
    assert world["P"].teeth > world["b"].teeth


def test_perform_acts_on_the_given_cell_and_returns_the_feedback(world):
    assert world.perform("a", "eat", at=(0, 2)) > 0
    assert world.item_at(0, 2) is None
    assert world["a"].energy > 900
    assert world.model.tick == 0


def test_a_behaviour_whose_needs_are_not_met_does_nothing(world):
    assert world.perform("a", "eat", at="P") == -1
    assert world["a"].energy == 900


def test_a_child_is_born_at_once_and_the_run_goes_on(world):
    for parent in "ab":
        world.set(parent, age=1000, energy=1e6)
    assert world.perform("a", "mate", at="b") == 1
    (child,) = [animal for animal in world.model.agents if animal.generation == 1]
    assert (child.mother, child.father) == (world["a"].id, world["b"].id)
    world.run(3)
    assert child.age == 3


def test_sees_and_conditions(world):
    seen = {sighting.pos: sighting.what for sighting in world.sees("a", radius=1)}
    assert seen == {(0, 1): "ground", (0, 2): "shrub", (1, 1): "animal"}
    assert {"animal", "adjacent", "other_sex"} <= world.conditions("a", at="b")
    assert world.conditions("a", at="P") & {"stronger", "adjacent"} == {"stronger"}
    assert (world.mating_chance("a", "b"), world.mating_chance("a", "P")) == (1, 0)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("..\n.", {}, "same number of cells"),
        (".?", {}, 'unknown character "\\?"'),
        (".S", {"legend": {"S": "scrubb"}}, 'Did you mean "scrub"'),
        (".a", {"animals": {"b": {"size": 1}}}, 'unknown animal "b"'),
    ],
)
def test_a_wrong_map_is_explained(text, options, message):
    with pytest.raises(ScenarioError, match=message):
        TinyWorld(text, **options)
