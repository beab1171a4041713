"""What a behaviour is handed stays true while it runs."""

import pytest

from ecology import Behaviour, PluginError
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
