"""The statistics of Maes and Brooks (1990), on 2 x 2 tables of decaying counts.

j: active, with feedback.  k: inactive, with feedback.  l: active, none.  m: inactive, none.
"""

import math

# Decaying every count by N / (N + 1) is the same, for any ratio of counts, as making each new
# event (N + 1) / N times as heavy as the last. That takes one multiplication, not hundreds.
HEAVIEST = 1e6  # past this weight, a table is scaled back


def heavier(weight: float, memory: float) -> float:
    """Return the weight of the next event."""
    return weight * ((memory + 1) / memory)


def correlation(j: float, k: float, l: float, m: float) -> float:  # noqa: E741
    """Return the correlation between being active and getting the feedback; 0 if undefined."""
    spread = (m + l) * (m + k) * (j + k) * (j + l)
    return (j * m - l * k) / math.sqrt(spread) if spread > 0 else 0.0


def association(hits: float, active: float, all_hits: float, total: float, prior: float) -> float:
    """Return `correlation` from running sums, where each count started at `prior`."""
    missed = all_hits - hits
    return correlation(
        prior + hits, prior + missed, prior + active - hits, prior + total - active - missed
    )


def reliability(good: float, bad: float, uses: float) -> float:
    """Return the smaller, over positive and negative feedback, of max(j, l) / (j + l)."""
    return min(max(good, uses - good), max(bad, uses - bad)) / uses
