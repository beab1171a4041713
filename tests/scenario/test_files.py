"""Scenario files as people save them, overrides, and what strokes do."""

import unicodedata

import numpy as np
import pytest

import ecology
from ecology import EcologyModel

CLEAN = """\
title = "Prés et 川"
seed = 3
[world]
width = 12
height = 9
terrain = "pré"
[terrains."pré"]
like = "grass"
richness = 2
[species]
analysis = "kmeans"
[[paint]]
name = "forêt"
item = "shrub"
density = 0.4
on = "pré"
[[paint]]
animals = "forager"
count = 20
genes = { colour = "brown", size = "r" }
"""
AS_SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "capitals": str.upper,
    "title case": str.title,
    "accents apart": lambda text: unicodedata.normalize("NFD", text[:100]) + text[100:],
    "stray spaces": lambda text: text.replace('"shrub"', '" shrub "').replace("\n", " \n\t"),
}


def hash_of(path, **options):
    model = EcologyModel(path, **options)
    model.run(10)
    return model.state_hash()


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_runs_alike_however_it_was_saved(tmp_path, way):
    clean, other = tmp_path / "clean.toml", tmp_path / "Мои миры" / "pré salé.TOML"
    other.parent.mkdir()
    clean.write_bytes(CLEAN.encode())
    other.write_bytes(AS_SAVED[way](CLEAN).encode())
    assert hash_of(other) == hash_of(clean)


@pytest.mark.parametrize("name", ecology.bundled_scenarios())
def test_a_bundled_scenario_survives_saving(tmp_path, name):
    scenario = ecology.load_scenario(name.upper())
    ecology.save_scenario(scenario, tmp_path / "copy.toml")
    assert ecology.load_scenario(tmp_path / "copy.toml") == scenario


def test_overrides_reach_any_key():
    texts = ["World.Torus=True", "title=A walk", "enable=sum", "terrains.pré.richness = 3"]
    texts += ["paint.FORÊT.count=5", "paint[1].genes.size=4", "paint.1.area=[0, 0, 6, 6]"]
    clean = ecology.parse_scenario(CLEAN.encode())
    scenario = ecology.load_scenario(clean, ecology.parse_assignments(texts))
    assert (scenario.world.torus, scenario.title, scenario.enable) == (True, "A walk", ["sum"])
    assert scenario.settings["terrains.pré.richness"] == 3
    shrubs, founders = scenario.paint
    assert (shrubs.count, shrubs.density) == (5, None)
    assert (founders.genes, founders.area) == ({"colour": "brown", "size": 4}, [0, 0, 6, 6])
    assert clean == ecology.parse_scenario(CLEAN.encode())


def test_a_terrain_of_ones_own_takes_after_its_model(small_model):
    terrains = {"lava": {"like": "water", "colour": "red"}, "bog": {"like": "scrub", "speed": 0.5}}
    model = small_model(terrains=terrains, then=[{"terrain": "lava"}])
    assert model.population == 0 and model.catalogue.terrains["lava"].colour == "#ff0000"
    assert model.settings["terrains.bog.speed"] == 0.5
    assert model.settings["terrains.bog.richness"] == model.settings["terrains.scrub.richness"]


def test_strokes_cover_what_they_say(small_model):
    model = small_model(20, 10, paint=[])
    terrain, items = model.layers["terrain"].data, model.layers["item"].data
    model.paint(terrain="scrub", area=[2, 1, 12, 5])
    assert np.count_nonzero(terrain) == np.count_nonzero(terrain[2:12, 1:5]) == 40
    model.paint(item="shrub", on="scrub", density=0.25)
    assert np.count_nonzero(items) == np.count_nonzero(items[2:12, 1:5]) == 10
    model.paint(terrain="grass")
    model.paint(terrain="water", line=[[5, 0], [5, 9]], width=3)
    assert np.count_nonzero(terrain) == np.count_nonzero(terrain[4:7]) == 30
    model.paint(animals="forager", count=200)
    assert model.population == 170


def test_skipping_a_stroke_leaves_the_draws_of_the_others(small_model):
    places = [
        small_model(paint=[{"item": "shrub", "count": 9, "skip": skip}, founders]).agents.get("pos")
        for skip in (False, True)
        for founders in [{"animals": "forager", "count": 9}]
    ]
    assert places[0] == places[1]
