"""Food, fights, bodies, movement, heredity and barriers, each in a world of a few cells."""

from collections import Counter
from itertools import pairwise

import pytest

import ecology
from ecology.testing import TinyWorld

MUTUAL = {"age": 60, "energy": 5000}


def gained(world, who, behaviour, at=None):
    before = world[who].energy
    world.perform(who, behaviour, at)
    return world[who].energy - before


@pytest.mark.parametrize(
    ("ground", "genes", "energy"),
    [
        ("grass", {}, 700),
        ("grass", {"teeth": 2}, 700 / 2.5**2),
        ("scrub", {"size": 5}, 700 * 1.6),
        ("scrub", {"size": 1}, 700 * 1.6 * (1 - 4 * 0.11)),
    ],
)
def test_a_shrub_feeds_by_ground_size_and_teeth(ground, genes, energy):
    world = TinyWorld("a*", animals={"a": genes}, overrides={"world.terrain": ground})
    assert gained(world, "a", "eat", (1, 0)) == pytest.approx(energy, abs=0.01)
    assert world.item_at(1, 0) is None


def test_grazed_ground_is_bare_until_it_regrows():
    world = TinyWorld("a", overrides={"food.grass_regrowth": 3})
    assert [gained(world, "a", "eat") for _ in range(2)] == [8, 0]
    world["a"].rest(10)
    world.run(3)
    assert gained(world, "a", "eat") == 8


def test_seeded_shrubs_regrow_and_one_off_shrubs_do_not():
    paint = [{"item": "shrub", "area": [x, 0, x + 1, 9], "regrows": bool(x)} for x in (0, 1)]
    model = ecology.EcologyModel({"world": {"width": 3, "height": 9}, "paint": paint}, 1)
    model.layers["item"].data = 0
    model.set("plants.regrowth", 0.5)
    model.run(40)
    assert model.layers["item"].data.sum(axis=1).tolist() == [0, 9, 0]


def test_shrubs_sprout_at_their_rate_on_land_only():
    water = {"terrain": "water", "area": [0, 0, 50, 100]}
    model = ecology.EcologyModel({"paint": [water], "plants": {"sprouting": 0.01}}, 1)
    model.run(50)
    items = model.layers["item"].data
    assert items[:50].sum() == 0
    assert items[50:].mean() == pytest.approx(1 - 0.99**50, abs=0.025)


def test_living_cost_is_exponential_and_spares_colour_sex_and_neutral_genes():
    genes = {"sight": 2, "size": 3, "teeth": 0, "legs": 1, "stamina": 4, "colour": 3, "sex": 1}
    animal = TinyWorld("a", animals={"a": genes})["a"]
    assert animal.gene_cost == pytest.approx(2 * (1.3**2 + 1.3**3 + 1 + 1.3 + 1.3**4))
    assert (animal.upkeep, animal.body) == (pytest.approx(0.7 * 4), 10 * 30)
    spared = TinyWorld("a", animals={"a": genes}, overrides={"genes.stamina.neutral": True})["a"]
    assert animal.gene_cost - spared.gene_cost == pytest.approx(2 * 1.3**4)


@pytest.mark.parametrize(("legs", "cost"), [(5, 4), (1, 4 * (1 + 4 * 0.6))])
def test_legs_ease_rough_ground(legs, cost):
    world = TinyWorld("a.*", animals={"a": {"legs": legs}}, overrides={"world.terrain": "scrub"})
    assert gained(world, "a", "move towards", (2, 0)) == pytest.approx(-cost, abs=0.01)


@pytest.mark.parametrize(
    ("stamina", "speed", "reached"), [(0, 1, 1), (2, 1, 3), (5, 1, 4), (3, 0.5, 2)]
)
def test_a_move_goes_as_far_as_stamina_and_ground_allow(stamina, speed, reached):
    animals = {"a": {"stamina": stamina, "sight": 5}}
    world = TinyWorld("a....*", animals=animals, overrides={"terrains.grass.speed": speed})
    world.perform("a", "move towards", (5, 0))
    assert world["a"].x == reached


def test_nearing_a_shrub_is_good_only_once_one_has_been_eaten():
    world = TinyWorld("*a...*", animals={"a": {"stamina": 0, "sight": 5}})
    assert world.perform("a", "move towards", (5, 0)) < 0
    world.perform("a", "move towards", (0, 0))
    assert world.perform("a", "eat", (0, 0)) > 0
    assert world.perform("a", "move towards", (5, 0)) > 0


def test_a_kill_feeds_the_hunter_and_takes_time():
    animals = {"h": {"teeth": 5, "energy": 500}, "p": {"energy": 1000, "defence": 0}}
    world = TinyWorld("hp", animals=animals)
    meat = 1000 + world["p"].body
    assert gained(world, "h", "eat", "p") == pytest.approx(0.8 * meat - 30, abs=0.01)
    assert (world["p"].alive, world["h"].resting) == (False, 10)
    assert world.model.survey().population.deaths_predation.sum() == 1


@pytest.mark.parametrize(("attack", "chance"), [(3, 0.2), (6, 0.5), (12, 0.8)])
def test_the_chance_of_winning_rises_with_attack(attack, chance):
    world, wins = TinyWorld("hp", animals={"h": {"attack": attack}}), 0
    for _ in range(300):
        prey = world.model.agent_at(1, 0)
        prey.defence = 6
        world.set("h", energy=1000)
        world.set(prey, energy=1000)
        world.perform("h", "eat", prey)
        if not prey.alive:
            wins += 1
            world.model.paint(animals="forager", count=1)
    assert wins / 300 == pytest.approx(chance, abs=0.09)


def test_a_spent_fighter_burns_an_allele_but_keeps_its_genome():
    world = TinyWorld("ab", animals={"a": {"energy": 10}, "b": {"defence": 1e6}})
    animal = world["a"]
    genome, body = list(animal.genome), animal.body
    world.perform("a", "eat", "b")
    assert sum(animal.alleles) == sum(genome) - 1
    assert (list(animal.genome), animal.body) == (genome, body - 30)


@pytest.mark.parametrize(
    ("ground", "colour", "enabled", "chance"),
    [
        ("grass", "green", True, 0.3),
        ("grass", "grey", True, 1),
        ("tarmac", "grey", True, 0.3),
        ("tarmac", "brown", True, 0.5),
        ("grass", "green", False, 1),
    ],
)
def test_camouflage(ground, colour, enabled, chance):
    overrides = {"world.terrain": ground, "camouflage.enabled": enabled}
    world = TinyWorld(
        "ca.b", animals={who: {"colour": colour} for who in "bc"}, overrides=overrides
    )
    seen = Counter((s.pos[0], s.what) for _ in range(300) for s in world.sees("a"))
    assert seen[0, "animal"] == 300
    assert seen[3, "animal"] / 300 == pytest.approx(chance, abs=0.09)
    assert seen[3, "animal"] + seen[3, "unknown"] == 300


def test_the_two_published_barriers_differ():
    genes = ("sight", "size", "teeth", "legs")
    pair = {"a": dict(zip(genes, (1, 3, 2, 1), strict=True))}
    pair["b"] = dict(zip(genes, (3, 1, 3, 2), strict=True))

    def passes(barrier, threshold):
        overrides = {"barriers": [barrier], f"{barrier.replace('-', '_')}.threshold": threshold}
        sexed = {who: pair[who] | {"sex": sex} for sex, who in enumerate(pair)}
        return TinyWorld("ab", animals=sexed, overrides=overrides).mating_chance("a", "b")

    assert [passes("sum", 2), passes("sum", 1)] == [1, 0]
    assert [passes("per-gene", 2), passes("per-gene", 1)] == [1, 0]


@pytest.mark.parametrize(
    ("mother", "father", "births"),
    [
        ({}, {}, 1),
        ({}, {"sex": 0}, 0),
        ({}, {"age": 49}, 0),
        ({"energy": 2999}, {}, 0),
        ({"size": 0}, {"size": 3}, 0),
    ],
)
def test_who_can_mate(mother, father, births):
    animals = {"a": MUTUAL | {"sex": 0} | mother, "b": MUTUAL | {"sex": 1} | father}
    world = TinyWorld(".ab\n...", animals=animals)
    assert gained(world, "a", "mate", "b") == -1500 * births
    assert gained(world, "a", "mate", "b") == 0  # the interval has not passed
    assert world.model.population == 2 + births


def children(count, **settings):
    """Return the genomes of the children of two parents that differ in every gene."""
    genes = ("sight", "size", "teeth", "legs", "stamina", "sex", "colour")
    animals = {who: MUTUAL | dict.fromkeys(genes, allele) for allele, who in enumerate("ab")}
    overrides = {f"heredity.{key}": value for key, value in settings.items()}
    world = TinyWorld(".ab", animals=animals, overrides=overrides | {"mating.interval": 0})
    genomes = []
    for _ in range(count):
        world.set("a", energy=5000)
        world.perform("a", "mate", "b")
        child = world.model.agent_at(0, 0)
        genomes.append(list(child.genome))
        child.remove()
    return genomes


@pytest.mark.parametrize(
    ("crossover", "cuts"), [("single-point", {1}), ("two-point", {2}), ("uniform", {1, 2, 3, 4, 5})]
)
def test_crossovers(crossover, cuts):
    genomes = children(120, crossover=crossover, mutation=0)
    found = {sum(a != b for a, b in pairwise(g)) for g in genomes}
    assert found >= cuts if crossover == "uniform" else found == cuts
    assert sum(map(sum, genomes)) / (7 * 120) == pytest.approx(0.5, abs=0.08)


def test_a_mutation_moves_one_step_and_stays_in_range():
    sights = Counter(genome[0] for genome in children(200, mutation=1))
    assert set(sights) == {0, 1, 2}  # from 0: stay or 1; from 1: 0 or 2
    assert sights[0] / 200 == pytest.approx(0.5, abs=0.1)


def test_animals_die_of_age_only_after_its_onset():
    overrides = {"ageing.onset": 5, "ageing.hazard": 1}
    world = TinyWorld("a", overrides=overrides)
    world.run(6)
    assert world["a"].alive
    world.run(1)
    assert world.model.survey().population.deaths_old_age.sum() == 1


def test_every_behaviour_can_be_disabled(small_model):
    names = list(small_model().catalogue.behaviours)
    for name in names:
        model = small_model(12, 12, disable=[name], mating={"age": 0}, options={"interpret": True})
        model.run(3)
        assert list(model.catalogue.behaviours) == [other for other in names if other != name]
        assert model.population > 0
