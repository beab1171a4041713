"""What optional sets of parts rest on: `brings`, `on_action` and `opens_onto`."""

import pytest

from ecology import Field, PluginError, Process
from ecology.testing import TinyWorld

CHAIN = [
    Process("storm", optional=True, brings=["rain"]),
    Process("rain", optional=True, brings=["mud", "storm"]),
    Process("mud", optional=True),
]


@pytest.mark.parametrize(
    ("keys", "used"),
    [
        ({}, set()),
        ({"enable": ["mud"]}, {"mud"}),
        ({"enable": ["storm"]}, {"storm", "rain", "mud"}),
        ({"enable": ["storm"], "disable": ["rain"]}, {"storm"}),
    ],
)
def test_a_part_brings_others_unless_they_are_disabled(keys, used):
    processes = TinyWorld("a", plugins=CHAIN, overrides=keys).model.catalogue.processes
    assert processes.keys() & {"storm", "rain", "mud"} == used


def test_bringing_a_misspelt_part_names_both():
    with pytest.raises(PluginError, match=r'"flood" brings an unknown part "ran"'):
        TinyWorld("a", plugins=[*CHAIN, Process("flood", brings=["ran"])])


def test_on_action_hears_of_each_behaviour_and_its_feedback():
    def tally(me, target):
        me.tally += me.feedback * target.distance

    counting = Process("counting", on_action=tally, fields=[Field("tally", 0.0)])
    world = TinyWorld("a*", plugins=[counting])
    assert world.perform("a", "eat", (1, 0)) == world["a"].tally == 1


@pytest.mark.parametrize("torus", [False, True])
def test_a_cell_opens_onto_neighbours_that_no_barrier_or_edge_shuts_off(torus):
    world = TinyWorld(
        """
        . . .
        # . .
        . ~ .
        a . .
        """,
        overrides={"world.torus": torus},
    )
    with world._turn("a"):
        cell = world.cell(0, 1)
        assert cell.opens_onto(0, -1)
        assert cell.opens_onto(1, -1)
        assert not cell.opens_onto(1, 0)
        assert not cell.opens_onto(0, 1)
        assert not cell.opens_onto(1, 1)
        assert cell.opens_onto(-1, 0) == torus
