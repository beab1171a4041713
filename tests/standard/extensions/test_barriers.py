import pytest

PAIR = {"a": {"sex": 0, "age": 60}, "b": {"sex": 1, "age": 60}}


def pair(tiny, barriers, genes, **keys):
    """`b` has `genes` in place of sight 2, and of size, legs and stamina 1."""
    return tiny(". a b .", animals=PAIR | {"b": PAIR["b"] | genes}, barriers=barriers, **keys)


@pytest.mark.parametrize(
    ("genes", "per_gene", "distance"),
    [
        ({"size": 5}, 0, 1),
        ({"size": 3, "legs": 3, "sight": 0}, 1, 1),
        ({"size": 3, "legs": 3, "sight": 0, "stamina": 0}, 1, 0),
    ],
)
def test_genetic_distance_adds_up_all_differences_but_sex(tiny, genes, per_gene, distance):
    for barriers, chance in (
        (["per-gene"], per_gene),
        (["genetic distance"], distance),
        (["per-gene", "genetic distance"], per_gene * distance),
    ):
        assert pair(tiny, barriers, genes).mating_chance("a", "b") == chance


@pytest.mark.parametrize(
    ("genes", "neutral", "chance"),
    [
        ({"size": 3}, False, 1),
        ({"colour": "yellow"}, False, 0.25),
        ({"colour": "yellow"}, True, 1),
        ({"colour": "yellow", "size": 5}, False, 0),
    ],
)
def test_another_colour_is_mostly_refused(tiny, genes, neutral, chance):
    keys = {"colour_preference__strength": 0.75, "genes__colour__neutral": neutral}
    world = pair(tiny, ["colour preference", "per-gene"], genes, **keys)
    assert world.mating_chance("a", "b") == world.mating_chance("b", "a") == chance


@pytest.mark.parametrize(("genes", "burden"), [({"size": 5}, 0), ({"size": 5, "legs": 4}, 15)])
def test_a_hybrid_is_born_and_pays_each_tick_for_its_parents_distance(tiny, genes, burden):
    world = pair(tiny, ["costly hybrids"], genes)
    assert world.perform("a", "mate", "b") == 1
    child = max(world.model.agents, key=lambda animal: animal.id)
    before = child.energy
    for animal in world.model.agents:
        animal.rest(3)
    world.run(3)
    paid = (before - child.energy) / 3 - child.gene_cost - child.upkeep
    assert (child.burden, world["a"].burden) == (burden, 0)
    assert paid == pytest.approx(burden, abs=0.01)
