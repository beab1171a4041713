"""The order of turns, and of what an animal sees, favours no place and no direction."""

import numpy as np
import pytest
from scipy import stats

from ecology import Analysis, Field, Preset, Process, Terrain

SIDE, TICKS = 128, 600


def note_who_went_first(me, world):
    me.turns += 1
    me.before_east += me.cell.at(1, 0).animal.turns < me.turns
    me.before_north += me.cell.at(0, 1).animal.turns < me.turns


PARTS = [
    Terrain("floor", "#ffffff"),
    Preset("statue"),
    Analysis("one", lambda population: np.zeros(len(population))),
    Process(
        "race",
        on_turn=note_who_went_first,
        fields=[Field(name, 0) for name in ("turns", "before_east", "before_north")],
    ),
]


def test_each_animal_acts_once_and_is_as_often_before_its_neighbour_as_after(small_model):
    statues = [{"animals": "statue", "density": 1}]
    keys = {"paint": statues, "plugins": [], "species": {"every": TICKS}, "torus": True}
    model = small_model(SIDE, SIDE, options={"plugins": PARTS}, **keys)
    model.run(TICKS)
    animals = model.survey().animals
    assert (animals["turns"] == TICKS).all()
    for column, across in (("before_east", "x"), ("before_north", "y")):
        shares = animals[column] / TICKS
        assert abs(shares - 0.5).max() < 5 * 0.5 / TICKS**0.5
        # The lines across which a fixed tile edge or a fixed order of colours would show.
        assert abs(shares.groupby(animals[across]).mean() - 0.5).max() < 0.02
        assert abs(shares.mean() - 0.5) < 0.002


def drift(model, ticks):
    """Return the mean step of the animals, east and north."""
    side, total, steps = model.state.width, np.zeros(2), 0
    for _ in range(ticks):
        rows = model.state.rows
        before = {name: model.state.animals[name][rows] for name in ("id", "x", "y")}
        model.step()
        same = model.state.animals["id"][rows] == before["id"]
        for axis, name in enumerate("xy"):
            moved = model.state.animals[name][rows][same] - before[name][same]
            total[axis] += ((moved + side // 2) % side - side // 2).sum()
        steps += same.sum()
    return total / steps


@pytest.mark.parametrize("hunters", [0, 60])
def test_a_population_drifts_in_no_direction(small_model, hunters):
    keys = {"torus": True, "then": [{"animals": "predator", "count": hunters}]}
    drifts = [drift(small_model(64, 64, seed=seed, **keys), 200) for seed in range(8)]
    assert stats.ttest_1samp(drifts, 0).pvalue.min() > 1e-4, np.mean(drifts, axis=0)
