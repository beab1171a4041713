"""The bundled scenarios over many seeds. The defaults were tuned on seeds below 10, never these."""

import numpy as np
import pandas as pd
import pytest

import ecology

pytestmark = pytest.mark.validation
SEEDS = range(1001, 1011)
BODY = ["sight", "size", "teeth", "legs", "stamina"]


def finished(scenario, seed, ticks=None, **overrides):
    model = ecology.EcologyModel(scenario, seed, overrides=overrides, threads=1)
    model.run(ticks or model.setup.ticks)
    return model


def share_that_could_mate(animals):
    """Count from the table alone, with colour left out, between the two largest species."""
    first, second = (
        animals[animals.species == n][BODY] for n in animals.species.value_counts().index[:2]
    )
    return (np.abs(first.to_numpy()[:, None] - second.to_numpy()).max(axis=2) <= 2).mean()


def test_the_river_splits_one_species_into_two(tmp_path):
    successes = 0
    for seed in SEEDS:
        folder = ecology.save_run(finished("river", seed), tmp_path / str(seed))
        animals, graph = pd.read_csv(folder / "animals.csv"), ecology.read_lineage(folder)
        sizes = animals.species.value_counts().tolist()
        share = share_that_could_mate(animals) if len(sizes) > 1 else 1
        dates = sorted({tick for _, _, tick in graph.edges(data="tick")})
        print(f"seed {seed}: species of {sizes}, {share:.2%} could mate, events at {dates}")
        assert [node for node in graph if graph.in_degree(node) == 0] == [1]
        successes += min(sizes) >= 30 and share < 0.05 and dates[0] > 2000
    assert successes >= 8


def test_without_the_river_it_seldom_splits():
    splits = [
        len(finished("river", seed, **{"paint.river.skip": True}).lineage) > 1 for seed in SEEDS
    ]
    print(f"{sum(splits)} of {len(splits)} ever split")
    assert sum(splits) <= 2


def test_the_meadow_stays_one_species():
    models = [finished("meadow", seed) for seed in SEEDS]
    print([model.population for model in models])
    assert all(len(model.lineage) == 1 and model.population >= 500 for model in models)


@pytest.mark.parametrize("density", [0.1, 0.3, 0.5])
@pytest.mark.parametrize(("width", "height", "seeds"), [(40, 40, 10), (130, 70, 1), (300, 200, 1)])
def test_the_defaults_hold_a_living_world(width, height, density, seeds):
    shrubs = {"item": "shrub", "density": density, "regrows": True}
    paint = [shrubs, {"animals": "forager", "density": 0.03}]
    for seed in SEEDS[:seeds]:
        model = finished(
            {"world": {"width": width, "height": height}, "paint": paint}, seed, 20_000
        )
        counts = model.survey().population.population
        print(f"seed {seed}: from {counts.min()} to {counts.max()} animals")
        assert model.tick == 20_000
        assert counts.min() > 0 and counts.max() < width * height / 3


def test_hunters_and_prey_both_live_on():
    successes = 0
    for seed in SEEDS:
        animals = finished("predators", seed).survey().animals
        hunters, prey = animals[animals.teeth >= 3], animals[animals.teeth < 3]
        generation = hunters.generation.mean()
        print(f"seed {seed}: {len(prey)} prey, {len(hunters)} hunters, generation {generation:.0f}")
        successes += len(prey) > 0 and generation > 10
    assert successes >= 8
