from collections import Counter

import numpy as np
import pytest
from scipy import stats

from ecology import compiled
from ecology_neuro import below, cauchy, gaussians, mean_wait, shuffle, uniform, wait


def fill(stream, values):
    for place in range(len(values)):
        values[place] = uniform(stream)


def test_compiled_and_interpreted_code_draw_the_same(stream):
    fast, slow = np.empty((2, 1000))
    compiled(fill)(stream.copy(), fast)
    fill(stream, slow)
    assert (fast == slow).all()


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (uniform, "uniform"),
        (cauchy, "cauchy"),
        (lambda stream: sum(gaussians(stream)) / 2**0.5, "norm"),
    ],
)
def test_draws_follow_their_law(stream, draw, law):
    assert stats.kstest([draw(stream) for _ in range(5000)], law).pvalue > 0.001


def test_whole_numbers_are_equally_likely(stream):
    counts = np.bincount([below(stream, 7) for _ in range(3500)])
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.001


def test_waits_are_geometric(stream):
    waits = np.array([wait(stream, mean_wait(0.2)) for _ in range(5000)])
    assert np.mean(waits == 0) == pytest.approx(0.2, abs=0.02)
    assert waits.mean() == pytest.approx(4, abs=0.25)
    assert wait(stream, mean_wait(1)) == 0
    assert wait(stream, mean_wait(0)) > 10**12


def test_every_order_is_equally_likely(stream):
    def shuffled():
        values = np.arange(3)
        shuffle(stream, values)
        return tuple(values)

    counts = Counter(shuffled() for _ in range(3000))
    assert len(counts) == 6
    assert stats.chisquare(list(counts.values())).pvalue > 0.001
