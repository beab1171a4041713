import numpy as np
import pytest
from PIL import Image

import ecology
from ecology.dashboard.frames import map_frame


def walk_east(tiny, heights, legs=5, **keys):
    """Return the world and the energy spent after one move of up to two steps."""
    world = tiny("a . . *", "altitude", animals={"a": {"legs": legs, "sight": 3}}, **keys)
    world.model.layers["altitude"].data[:, 0] = heights
    before = world["a"].energy
    world.perform("a", "move towards", (3, 0))
    return world, before - world["a"].energy


def test_level_ground_costs_the_same_at_any_height(tiny):
    world, spent = walk_east(tiny, [900, 900, 900, 900], legs=0)
    assert (world["a"].x, spent) == (2, 2 * 4)


def test_a_climb_costs_energy_and_a_descent_returns_none(tiny):
    assert walk_east(tiny, [0, 10, 30, 30])[1] == pytest.approx(2 * 4 + 0.2 * 30, abs=0.01)
    assert walk_east(tiny, [30, 20, 0, 0])[1] == 2 * 4


def test_legs_ease_a_slope(tiny):
    costs = [walk_east(tiny, [20, 10, 0, 0], legs)[1] for legs in (0, 4, 5)]
    assert costs == pytest.approx([8 * (1 + 0.1 * 10 * short) for short in (5, 1, 0)], abs=0.01)


@pytest.mark.parametrize(("rise", "x", "resting"), [(0, 2, 0), (60, 1, 0), (210, 1, 3)])
def test_a_climb_takes_time(tiny, rise, x, resting):
    world, _ = walk_east(tiny, [0, rise, rise, rise])
    assert (world["a"].x, world["a"].resting) == (x, resting)


def test_a_slope_across_the_edge_of_a_torus_counts(tiny):
    world = tiny("a . . * .", "altitude", animals={"a": {"legs": 5}}, world__torus=True)
    world.model.layers["altitude"].data[4, 0] = 10
    before = world["a"].energy
    world.perform("a", "move towards", (3, 0))
    assert before - world["a"].energy == pytest.approx(4 + 2, abs=0.01)


def test_heights_are_loaded_from_an_image_painted_over_and_shaded(tmp_path):
    Image.fromarray(np.array([[255, 51], [0, 0]], np.uint8)).save(tmp_path / "hill.png")
    strokes = [
        {"layer": "altitude", "image": str(tmp_path / "hill.png"), "value": 500},
        {"layer": "altitude", "value": 250, "area": [1, 0, 2, 1]},
    ]
    scenario = {"enable": ["altitude"], "world": {"width": 2, "height": 2}, "paint": strokes}
    model = ecology.EcologyModel(scenario, 1, interpret=True)
    heights = model.layers["altitude"].data
    assert heights == pytest.approx(np.array([[0, 500], [250, 100]]))
    for shade in (model.survey().frame.shade, map_frame(model).planes["shade"]):
        assert shade == pytest.approx(heights * 255 / 500, abs=1)


def test_the_mountain_rises_from_a_plain():
    model = ecology.EcologyModel(
        "mountain", 1, overrides={"paint.founders.skip": True}, interpret=True
    )
    heights = model.layers["altitude"].data
    assert heights[:20].max() == 0
    assert heights[60:85, 48:73].mean() > 900
