"""What an animal sees, and what a behaviour is handed."""

import numpy as np
import pytest

from ecology import Behaviour, Brain, Field, PluginError
from ecology.testing import TinyWorld


def test_a_look_inside_a_behaviour_leaves_its_target_alone():
    def glance(me, target):
        me.look(1)
        return target.dx / 10

    world = TinyWorld("b . a *", plugins=[Behaviour("glance", glance)])
    assert world.perform("a", "glance", at="b") == pytest.approx(-0.2)


def test_a_count_of_neighbours_is_right_at_the_edge():
    def count(me, target):
        found = 0
        for dx in range(-1, 2):
            for dy in range(-1, 2):
                found += me.cell.has_cell_at(dx, dy) and me.cell.at(dx, dy).has_animal
        return found / 10

    world = TinyWorld("a b", plugins=[Behaviour("count", count)])
    assert world.perform("a", "count") == pytest.approx(0.2)


def test_a_setting_read_without_its_section_is_pointed_out():
    world = TinyWorld("a", plugins=[Behaviour("read", lambda me, target, world: world.mutation)])
    with pytest.raises(PluginError, match=r'Did you mean "heredity\.mutation"'):
        world.perform("a", "read")


def test_a_glance_leaves_out_animals_and_a_closer_look_adds_them_once():
    def count(me, target):
        glanced = len(me.glance(3))
        me.look_closer()
        return glanced / 10 + len(me.look_closer()) / 100

    world = TinyWorld("b * a * c * *", plugins=[Behaviour("count", count)])
    assert world.perform("a", "count") == pytest.approx(0.46)


@pytest.mark.parametrize("torus", [False, True])
@pytest.mark.parametrize(("width", "height"), [(1, 9), (5, 3), (23, 19)])
def test_a_look_finds_every_thing_in_view_once(small_model, width, height, torus):
    def count(me, world):
        me.seen = me.checksum = 0
        for target in me.look(9):
            me.seen += 1
            me.checksum += target.cell.x * 100 + target.cell.y

    fields = [Field("seen", 0), Field("checksum", 0)]
    parts = [Brain("counting", count, fields=fields, optional=True)]
    options = {"plugins": parts, "interpret": True}
    paint = [
        {"item": "shrub", "density": 0.3},
        {"animals": "forager", "density": 0.3, "brain": "counting"},
    ]
    model = small_model(
        width, height, torus=torus, paint=paint, enable=["counting"], options=options
    )
    model.step()
    held = model.layers["item"].data > 0
    for animal in model.agents:
        held[animal.pos] = True
    x, y = np.nonzero(held)
    assert model.population > 1
    for animal in model.agents:
        dx, dy = np.abs(x - animal.x), np.abs(y - animal.y)
        if torus:
            dx, dy = np.minimum(dx, width - dx), np.minimum(dy, height - dy)
        in_view = np.maximum(dx, dy) <= 9
        assert (animal.seen, animal.checksum) == (in_view.sum(), (x * 100 + y)[in_view].sum())


def test_asking_whether_it_can_step_does_not_move_it():
    def ask(me, target):
        return me.can_step(1, 0) / 2 + me.can_step(-1, 0) / 4 + me.can_step(0, 1) / 8

    world = TinyWorld("b a .", plugins=[Behaviour("ask", ask)])
    assert (world.perform("a", "ask"), world["a"].pos) == (0.5, (1, 0))
