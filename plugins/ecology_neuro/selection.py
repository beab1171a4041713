"""Selection: ways to make the next population from this one and its scores.

A population is a 2-D array with a genome in each row. Nothing here allocates, so any of it can
be called between generations, or inside a kernel for one agent's pool.
"""

from ecology_neuro.arrays import Array, Vector
from ecology_neuro.streams import below, shuffle, uniform
from ecology_neuro.variation import Mutation, copy_genes, cross, mutate, splice


def rank(stream: Array, scores: Array, order: Array) -> None:
    """Fill `order` with the members from best to worst, ties in random order."""
    for member in range(len(order)):
        order[member] = member
    shuffle(stream, order)
    # Shell sort. How it orders equal scores depends on their places alone, which are random.
    gap = len(order)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for start in range(gap, len(order)):
            member, place = order[start], start
            while place >= gap and scores[order[place - gap]] < scores[member]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = member


def draw_in_proportion(stream: Array, shares: Vector, at: int, count: int) -> int:
    """Draw one of the `count` shares from `at` on, by its size; uniformly if all are 0."""
    total = 0.0
    for choice in range(count):
        total += shares[at + choice]
    if total <= 0:
        return below(stream, count)
    mark, passed, drawn = uniform(stream) * total, 0.0, 0
    for choice in range(count - 1):
        passed += shares[at + choice]
        drawn += passed < mark
    return drawn


def breed_in_proportion(
    stream: Array,
    parents: Array,
    scores: Array,
    children: Array,
    crossover: float,
    mutation: Mutation,
) -> None:
    """Fill `children` from pairs drawn by score, crossed with probability `crossover`."""
    for first in range(0, len(children), 2):
        mother = parents[draw_in_proportion(stream, scores, 0, len(scores))]
        father = parents[draw_in_proportion(stream, scores, 0, len(scores))]
        cut = len(mother)
        if uniform(stream) < crossover:
            cut = cross(stream, mother, father, children[first])
        else:
            copy_genes(mother, children[first])
        if first + 1 < len(children):
            splice(father, mother, cut, children[first + 1])
    for child in range(len(children)):
        mutate(stream, children[child], mutation)


def clone_best(
    stream: Array,
    parents: Array,
    best: Array,
    children: Array,
    unchanged: int,
    mutation: Mutation,
) -> None:
    """Truncate and clone: child i copies the parent `best[i % len(best)]`.

    Each parent's first `unchanged` clones are exact; the others are mutated.
    """
    for child in range(len(children)):
        copy_genes(parents[best[child % len(best)]], children[child])
        if child >= unchanged * len(best):
            mutate(stream, children[child], mutation)


def cross_best(
    stream: Array, parents: Array, best: Array, children: Array, mutation: Mutation
) -> None:
    """Truncate and cross: child i is of the parent `best[i % len(best)]` and another of them."""
    for child in range(len(children)):
        place = child % len(best)
        mate = best[_another(stream, place, len(best))]
        cross(stream, parents[best[place]], parents[mate], children[child])
        mutate(stream, children[child], mutation)


def replace_worst(
    stream: Array,
    pool: Array,
    order: Array,
    parents: int,
    offspring: int,
    donors: Array,
    transfers: int,
    mutation: Mutation,
) -> None:
    """Replace the worst `offspring` members with mutated crosses of the best `parents`.

    The first `transfers` of them take their second parent from `donors`, the best genomes of
    another pool. `order` comes from `rank`.
    """
    for nth in range(offspring):
        place = below(stream, parents)
        if nth < transfers:
            father = donors[below(stream, len(donors))]
        else:
            father = pool[order[_another(stream, place, parents)]]
        child = pool[order[len(order) - 1 - nth]]
        cross(stream, pool[order[place]], father, child)
        mutate(stream, child, mutation)


def _another(stream: Array, place: int, count: int) -> int:
    return (place + 1 + below(stream, count - 1)) % count
