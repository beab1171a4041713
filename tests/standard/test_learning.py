"""Rules are acquired, combined, inherited and given up, through the public API."""

from collections import Counter

import pytest

import ecology

EAT_SHRUBS = "eat when: shrub and adjacent"


def rules_of(model, most=60):
    agents = list(model.agents)[-most:]
    counts = Counter(str(rule) for agent in agents for rule in agent.rules)
    return {rule: count / len(agents) for rule, count in counts.items()}


def share(model, behaviour, holds):
    agents = list(model.agents)[-60:]
    rules = [rule for agent in agents for rule in agent.rules if rule.behaviour == behaviour]
    return sum(bool(holds(rule.clauses)) for rule in rules) / len(rules)


def test_founders_know_only_what_behaviours_need():
    assert rules_of(ecology.EcologyModel("meadow", 1)) == {
        "wander when: anything": 1,
        "move towards when: not adjacent": 1,
        "move away when: not ground": 1,
        "eat when: adjacent": 1,
        "mate when: animal and adjacent": 1,
    }


def test_founders_learn_to_eat_shrubs_within_their_own_lives():
    model = ecology.EcologyModel("meadow", 1, overrides={"mating.age": 10**6})
    model.run(300)
    assert (model.survey().animals.mother == 0).all()
    assert rules_of(model)[EAT_SHRUBS] > 0.7


@pytest.mark.parametrize("monitoring", ["all-at-once", "one-at-a-time"])
def test_rules_and_order_are_learned(monitoring):
    model = ecology.EcologyModel("meadow", 2, overrides={"learning.monitoring": monitoring})
    model.run(1500)
    assert rules_of(model)[EAT_SHRUBS] > 0.7
    orders = [[rule.behaviour for rule in agent.rules] for agent in list(model.agents)[:60]]
    assert sum(order.index("eat") < order.index("wander") for order in orders) > 54


def test_without_learning_the_same_world_does_far_worse():
    populations = {}
    for enabled in (True, False):
        model = ecology.EcologyModel("meadow", 3, overrides={"learning.enabled": enabled})
        model.run(1000)
        populations[enabled] = model.population
    assert populations[True] >= 500
    assert populations[False] < populations[True] / 4


@pytest.mark.parametrize("disjunctions", [True, False])
def test_a_second_food_becomes_a_second_clause(disjunctions):
    overrides = {"learning.disjunctions": disjunctions, "learning.exploration": 0.2}
    model = ecology.EcologyModel("meadow", 4, overrides=overrides)
    model.run(400)
    model.set("terrains.grass.grazing", 60.0)
    model.run(600)
    either = share(model, "eat", lambda clauses: len(clauses) > 1)
    assert either > 0.3 if disjunctions else either == 0


def test_an_outdated_rule_is_given_up():
    model = ecology.EcologyModel("meadow", 5)
    model.run(400)
    assert rules_of(model)[EAT_SHRUBS] > 0.7
    model.paint(set={"terrains.grass.grazing": 400.0, "food.shrub": 0.0})
    model.run(2500)
    assert share(model, "eat", lambda clauses: any("shrub" in clause for clause in clauses)) < 0.2
    assert share(model, "eat", lambda clauses: any("grassy" in clause for clause in clauses)) > 0.7


@pytest.mark.parametrize("inherit", [True, False])
def test_newborns_start_from_their_mothers_rules_if_so_set(inherit):
    model = ecology.EcologyModel("meadow", 6, overrides={"learning.inherit": inherit})
    model.run(130)
    young = model.agents.select(lambda agent: agent.age < 30)
    knowing = sum(EAT_SHRUBS in map(str, agent.rules) for agent in young) / len(young)
    assert knowing > 0.7 if inherit else knowing == 0


def test_hunters_learn_to_hunt_and_prey_to_flee():
    overrides = {"world.width": 200, "world.height": 200, "paint.prey.count": 2000}
    model = ecology.EcologyModel("predators", 1, overrides=overrides)
    model.run(2500)
    hunters = model.agents.select(lambda agent: agent.teeth > 3)
    prey = list(model.agents.select(lambda agent: agent.teeth < 2))[:200]

    def knowing(agents, behaviour, word):
        rules = [rule for agent in agents for rule in agent.rules if rule.behaviour == behaviour]
        return sum(any(word in clause for clause in rule.clauses) for rule in rules) / len(rules)

    assert knowing(hunters, "eat", "weaker") > 0.5
    assert knowing(prey, "move away", "stronger") > 0.1
