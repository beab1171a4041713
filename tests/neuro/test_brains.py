import numpy as np
import pytest

from ecology import Behaviour, Condition, Field, run_experiment
from ecology.testing import TinyWorld

NETS = ["evolved-net", "self-teaching-net"]
BRAINS = ["subsumption", *NETS]
# The parts of the scenario `brains`, so that all these tests share one compiled tick.
NEURO = {
    "plugins": ["standard", "neuro"],
    "enable": [*NETS, "winters"],
    "winters": {"withering": 0.0},
}
WEIGHTS = ("net_weights", "birth_weights", "teaching_weights")


def tiny(text, brains, plugins=(), **settings):
    """Return a world whose animals, from the west of its bottom row, have these brains."""
    world = TinyWorld(text, plugins=plugins, overrides=NEURO | settings)
    animals = []
    for x, brain in enumerate(brains):
        area = [x, 0, x + 1, 1]
        world.model.paint(animals="forager", brain=brain, count=1, area=area, genes={"sex": x % 2})
        animals.append(world.model.agent_at(x, 0))
        world.set(animals[-1], age=100, energy=5000)
    return world, *animals


def read(animal, name="net_weights"):
    return np.array(list(getattr(animal, name)))


def write(animal, name, values):
    for link, value in enumerate(np.broadcast_to(values, read(animal, name).shape)):
        getattr(animal, name)[link] = float(value)


def wiring(world, behaviour, condition):
    """Return weights that ask for one behaviour where one condition holds, and for little else."""
    catalogue = world.model.catalogue
    weights = np.zeros((len(catalogue.behaviours), len(catalogue.conditions) + 1))
    weights[:, -1] = -15
    weights[[*catalogue.behaviours].index(behaviour), [*catalogue.conditions].index(condition)] = 30
    return weights.ravel()


def child_of(world, mother, father):
    assert world.perform(mother, "mate", father) == 1
    return next(animal for animal in world.model.agents if animal.mother == mother.id)


def test_a_net_does_what_its_weights_ask_to_the_target_that_fits():
    world, me = tiny("# * \n . .", ["evolved-net"])
    write(me, "net_weights", wiring(world, "eat", "shrub"))
    born = read(me)
    world.run()
    assert world.item_at(1, 1) is None
    assert (read(me) == born).all()


def test_a_net_never_picks_a_behaviour_whose_needs_are_unmet():
    world, me = tiny(". ~ *", ["evolved-net"])
    write(me, "net_weights", wiring(world, "eat", "shrub"))
    for _ in range(20):
        world.run()
        assert me.feedback > -1


def test_a_net_has_links_for_another_plugins_conditions_and_behaviours():
    def sing(me, target):
        me.songs += 1
        return 1

    parts = [
        Behaviour("sing", sing, fields=[Field("songs", 0)]),
        Condition("dawn", lambda me, target, world: world.tick < 3),
    ]
    world, me = tiny(". .", ["evolved-net"], parts)
    write(me, "net_weights", wiring(world, "sing", "dawn"))
    world.run(3)
    assert me.songs == 3


def test_a_self_teaching_net_comes_to_agree_with_its_teacher_and_keeps_its_genes():
    world, me = tiny(". .", ["self-teaching-net"], **{"nets.learning_rate": 2.0})
    write(me, "teaching_weights", wiring(world, "eat", "ground"))
    genes = [read(me, name) for name in WEIGHTS[1:]]
    chosen = []
    for _ in range(80):
        world.run()
        chosen.append([*world.model.catalogue.behaviours][me.behaviour])
    assert chosen[-20:].count("eat") >= 17
    np.testing.assert_equal([read(me, name) for name in WEIGHTS[1:]], genes)


@pytest.mark.parametrize(("inheritance", "source"), [("baldwinian", 1), ("lamarckian", 2)])
def test_learned_weights_are_inherited_only_in_the_lamarckian_case(inheritance, source):
    settings = {"nets.inheritance": inheritance, "nets.mutation": 0.0}
    world, mother, father = tiny(". . \n . .", ["self-teaching-net"] * 2, **settings)
    for parent, sign in ((mother, 1), (father, -1)):
        for name, value in zip(WEIGHTS, (2, 1, 3), strict=True):
            write(parent, name, sign * value)
    child = child_of(world, mother, father)
    sides = read(child, "teaching_weights") / 3
    assert sides[0] == 1 and np.diff(sides)[np.diff(sides) != 0].tolist() == [-2]
    np.testing.assert_equal([read(child), read(child, "birth_weights")], [source * sides] * 2)


@pytest.mark.parametrize("father_brain", ["subsumption", "self-teaching-net"])
def test_a_father_with_another_kind_of_brain_gives_no_weights(father_brain):
    brains = ["evolved-net", father_brain]
    world, mother, father = tiny(". . \n . .", brains, **{"nets.mutation": 0.0})
    child = child_of(world, mother, father)
    assert child.brain == mother.brain
    assert (read(child) == read(mother)).all()


def test_weights_mutate_at_birth():
    world, mother, father = tiny(". . \n . .", ["evolved-net"] * 2)
    for parent in (mother, father):
        write(parent, "net_weights", 0)
    assert 0.05 < np.mean(read(child_of(world, mother, father)) != 0) < 0.4


def meadow(small_model, side, brains, **keys):
    shrubs = {"item": "shrub", "density": 0.3, "regrows": True}
    founders = [{"animals": "forager", "brain": b, "density": 0.06 / len(brains)} for b in brains]
    return small_model(side, side, paint=[shrubs, *founders], **NEURO, **keys)


def test_all_brains_share_a_world_and_run_alike_compiled_and_interpreted(small_model):
    quick_breeding = {"mating": {"age": 0, "reserve": 0.0}}
    fast, slow = (
        meadow(small_model, 16, BRAINS, options={"interpret": mode}, **quick_breeding)
        for mode in (False, True)
    )
    fast.run(30)
    slow.run(30)
    assert fast.state_hash() == slow.state_hash()
    animals = fast.survey().animals
    assert set(animals["brain"]) == set(BRAINS)
    assert set(animals["brain"][animals["mother"] > 0]) - {"subsumption"}


@pytest.mark.parametrize("brain", NETS)
def test_nets_evolve_to_eat_shrubs_and_not_each_other(small_model, brain):
    # Random nets first dwindle, and a smaller world can lose them all by chance.
    model = meadow(small_model, 80, [brain], species={"every": 4000})
    model.run(4000)
    catalogue = model.catalogue
    weights = np.mean([read(animal) for animal in model.agents], axis=0)
    eat = weights.reshape(len(catalogue.behaviours), -1)[[*catalogue.behaviours].index("eat")]
    by_condition = dict(zip(catalogue.conditions, eat, strict=False))
    assert model.population > 128
    assert by_condition["shrub"] - by_condition["animal"] > 1


def test_plants_wither_only_in_winter_and_grow_again():
    year = {"winters": {"summer": 3, "winter": 12, "withering": 1.0}, "plants": {"regrowth": 0.0}}
    world = TinyWorld("# . . .", overrides=NEURO | year)
    world.model.paint(item="shrub", area=[1, 0, 4, 1], regrows=True)
    world.run(3)
    assert [world.item_at(x, 0) for x in range(4)] == ["rock", "shrub", "shrub", "shrub"]
    world.run(12)
    assert [world.item_at(x, 0) for x in range(4)] == ["rock", None, None, None]
    world.model.set("plants.regrowth", 1.0)
    world.run(3)
    assert "shrub" in [world.item_at(x, 0) for x in range(4)]


def test_the_brains_experiment_gives_each_brain_its_own_meadow_and_then_a_shared_one(tmp_path):
    spans = {f"measures.{name}.during": [0, 10] for name in ("early", "late")}
    short = {"ticks": 10, "every": 10, "replicates": 1, "grid": {"winters.withering": [0.03]}}
    table = run_experiment(
        "brains", tmp_path, overrides=short | spans, workers=1, report=False
    ).table
    shares = table[[f"share.{brain}" for brain in BRAINS]].round(1).to_numpy().tolist()
    assert shares == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1], [0.3, 0.3, 0.3]]
