"""All optional parts in one model, and none in a model that does not ask for them."""

import pytest

import ecology

PARTS = ["macros", "path checking", "path finding", "senses", "flocking", "group feedback"]
PARTS += ["altitude"]
BARRIERS = ["per-gene", "genetic distance", "colour preference", "costly hybrids"]
PAINT = [
    {"layer": "altitude", "value": 80, "density": 0.2},
    {"item": "shrub", "density": 0.5, "regrows": True},
    {"item": "rock", "density": 0.15},
    {"animals": "forager", "count": 14, "genes": {"size": "R", "sight": 3}},
    {"animals": "predator", "count": 1},
]
QUICK = {
    "macros": {"every": 15, "uses": 1},
    "mating": {"age": 5, "interval": 10},
    "learning": {"review": 10},
    "costly_hybrids": {"free": 0},
    "plants": {"regrowth": 0.1},
}


def test_compiled_and_interpreted_runs_agree(small_model):
    keys = {"paint": PAINT, "torus": True, "enable": PARTS, "barriers": BARRIERS} | QUICK
    fast, slow = (small_model(14, 14, options={"interpret": i}, **keys) for i in (False, True))
    fast.run(50)
    slow.run(50)
    assert fast.state_hash() == slow.state_hash()
    animals = fast.survey().animals
    assert (animals[["macro_count", "earned", "company", "burden"]].max() > 0).all()


def test_threads_change_nothing(small_model):
    paint = [*PAINT[:3], {"animals": "random", "density": 0.05}]
    keys = {"paint": paint, "enable": PARTS, "barriers": BARRIERS} | QUICK
    models = [small_model(130, 130, options={"threads": n}, **keys) for n in (1, 2)]
    for model in models:
        model.run(100)
    assert models[0].state_hash() == models[1].state_hash()


def test_a_model_that_does_not_ask_has_none_of_their_fields_or_settings():
    catalogue = ecology.EcologyModel({}, 1, interpret=True).catalogue
    assert not any(part.optional for part in catalogue.parts)
    assert not catalogue.fields.keys() & {"macro_count", "heading", "company", "earned", "burden"}


@pytest.mark.parametrize("part", [*PARTS, "turn to face", "clear", "steep", "in_group"])
def test_each_part_runs_without_the_others(tiny, part):
    world = tiny("a * . # . \n * b . * c", part, mating__age=0)
    world.run(15)
    assert part in [used.name for used in world.model.catalogue.parts]
    assert all(animal.rules for animal in world.model.agents)
