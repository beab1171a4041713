import numpy as np
import pytest
from scipy import stats

from ecology_neuro import (
    BALDWINIAN,
    CAUCHY,
    GAUSSIAN,
    LAMARCKIAN,
    NO_LEARNING,
    REDRAW,
    Mutation,
    bequeath,
    breed_in_proportion,
    burst,
    clone_best,
    cross,
    cross_best,
    draw_in_proportion,
    mutate,
    rank,
    replace_worst,
)

NONE = Mutation(GAUSSIAN, 0.0, 1.0, np.inf)
SLIGHT = Mutation(GAUSSIAN, 1.0, 0.01, np.inf)


def numbered(members, genes=6):
    """A population in which every gene is its owner's number."""
    return np.arange(float(members))[:, None].repeat(genes, axis=1)


def test_crossover_cuts_once_and_anywhere_inside(stream):
    child, cuts = np.empty(5), set()
    for _ in range(100):
        cut = cross(stream, np.zeros(5), np.ones(5), child)
        assert child.tolist() == [0] * cut + [1] * (5 - cut)
        cuts.add(cut)
    assert cuts == {1, 2, 3, 4}


@pytest.mark.parametrize(("kind", "law"), [(GAUSSIAN, "norm"), (CAUCHY, "cauchy")])
def test_mutation_adds_noise_at_its_rate_and_scale(stream, kind, law):
    genome = np.ones(20_000)
    mutate(stream, genome, Mutation(kind, 0.1, 0.3, np.inf))
    noise = genome[genome != 1] - 1
    assert stats.binomtest(len(noise), len(genome), 0.1).pvalue > 0.001
    assert stats.kstest(noise / 0.3, law).pvalue > 0.001


def test_mutation_clips(stream):
    genome = np.zeros(200)
    mutate(stream, genome, Mutation(CAUCHY, 1.0, 5.0, 10.0))
    assert (genome.min(), genome.max()) == (-10, 10)


def test_redraw_gives_every_value(stream):
    genome = np.full(200, 99, np.uint8)
    mutate(stream, genome, Mutation(REDRAW, 0.5, 0.0, 3.0))
    assert set(genome) == {0, 1, 2, 3, 99}


def test_a_burst_scatters_the_pool_around_the_best(stream):
    pool, best = numbered(10), np.arange(6.0)
    burst(stream, pool, best, SLIGHT)
    assert (pool != best).all()
    assert abs(pool - best).max() < 0.1


@pytest.mark.parametrize("members", [1, 2, 3, 20, 101])
def test_ranking_puts_the_best_first(stream, members):
    scores, order = np.random.default_rng(1).random(members), np.empty(members, int)
    rank(stream, scores, order)
    assert order.tolist() == np.argsort(-scores).tolist()


def test_ranking_breaks_ties_at_random(stream):
    scores, order, firsts = np.array([1, 0, 1, 0, 1, 1]), np.empty(6, int), []
    for _ in range(1000):
        rank(stream, scores, order)
        firsts.append(order[0])
    assert np.bincount(firsts) / 1000 == pytest.approx(scores / 4, abs=0.05)


@pytest.mark.parametrize(
    ("shares", "expected"), [([1, 0, 3], [0.25, 0, 0.75]), ([0, 0, 0], [1 / 3] * 3)]
)
def test_draws_are_in_proportion(stream, shares, expected):
    draws = [draw_in_proportion(stream, [99, *shares], 1, 3) for _ in range(2000)]
    assert np.bincount(draws) / 2000 == pytest.approx(expected, abs=0.04)


def test_proportional_breeding_crosses_pairs_of_scoring_parents(stream):
    children = np.full((2001, 6), np.nan)
    breed_in_proportion(stream, numbered(3), np.array([0.0, 1, 1]), children, 0.6, NONE)
    assert set(children.flat) == {1, 2}
    # Half of the pairs are two different parents, and only their crosses show.
    assert np.mean(children[:, 0] != children[:, -1]) == pytest.approx(0.3, abs=0.05)
    assert np.ptp(children[:-1:2] + children[1::2], axis=1).max() == 0


def test_cloning_shares_the_places_and_keeps_one_clone_exact(stream):
    children = np.empty((10, 6))
    clone_best(stream, numbered(10), np.array([7, 3]), children, 1, SLIGHT)
    assert children.round()[:, 0].tolist() == [7, 3] * 5
    assert (children == children.round()).all(axis=1).tolist() == [True] * 2 + [False] * 8


def test_crossing_the_best_pairs_each_with_another(stream):
    children = np.empty((30, 6))
    cross_best(stream, numbered(30), np.array([7, 3, 9]), children, NONE)
    assert children[:, 0].tolist() == [7, 3, 9] * 10
    assert set(children[:, -1]) == {7, 3, 9}
    assert (children[:, 0] != children[:, -1]).all()


@pytest.mark.parametrize("transfers", [0, 2])
def test_offspring_of_the_best_replace_the_worst(stream, transfers):
    pool, donors = numbered(10), np.full((3, 6), -1.0)
    replace_worst(stream, pool, np.arange(10)[::-1], 3, 5, donors, transfers, NONE)
    assert (pool[5:] == numbered(10)[5:]).all()
    assert set(pool[:5].flat) <= {7, 8, 9, -1}
    assert np.count_nonzero(pool[:, -1] == -1) == transfers


@pytest.mark.parametrize(
    ("inheritance", "expected"), [(NO_LEARNING, [1, 2]), (BALDWINIAN, [1, 2]), (LAMARCKIAN, [4, 1])]
)
def test_only_a_lamarckian_legacy_is_the_mean_of_what_was_learned(inheritance, expected):
    born = np.array([1.0, 2.0])
    legacy = born.copy()
    for learned in ([3.0, 0.0], [5.0, 2.0]):
        bequeath(inheritance, born, learned, legacy, 0.5)
    assert legacy.tolist() == expected
