import pytest

from ecology import Behaviour


def bask(me, target):
    return 1 if target.is_hungry else -1


@pytest.mark.parametrize(
    ("monitoring", "soonest", "latest"), [("all-at-once", 1, 3), ("one-at-a-time", 11, 14)]
)
def test_the_last_condition_is_found_at_once_or_in_its_turn(
    tiny, rules_of, monitoring, soonest, latest
):
    """Hunger is the eleventh condition, and the only one that changes."""
    keys = {"learning__monitoring": monitoring, "learning__exploration": 0.0}
    world = tiny("a", plugins=[Behaviour("bask", bask)], ageing__hazard=0.0, **keys)
    animal, number = world["a"], list(world.model.catalogue.behaviours).index("bask")
    reviews = 0
    while rules_of(animal)["bask"].clauses != (("hungry",),) and reviews <= latest:
        animal.order[list(animal.order).index(number)] = animal.order[0]
        animal.order[0] = number
        for turn in range(40):
            world.set("a", energy=500 + 1500 * (turn % 2))
            world.run()
        reviews += 1
    assert soonest <= reviews <= latest
