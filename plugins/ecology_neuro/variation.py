"""Crossover and mutation. Each works in place on one genome."""

from typing import NamedTuple

from ecology_neuro.arrays import Array, Vector
from ecology_neuro.streams import below, cauchy, gaussians, mean_wait, uniform, wait

GAUSSIAN, CAUCHY, REDRAW = range(3)


class Mutation(NamedTuple):
    """How a genome mutates: each gene changes with probability `chance`.

    `GAUSSIAN` and `CAUCHY` add noise of that `scale` and clip the gene to +/- `limit`. `REDRAW`
    replaces it with a whole number from 0 to `limit`.
    """

    kind: int
    chance: float
    scale: float
    limit: float


def copy_genes(source: Vector, copy: Vector) -> None:
    for gene in range(len(source)):
        copy[gene] = source[gene]


def cross(stream: Array, mother: Vector, father: Vector, child: Vector) -> int:
    """Give the child the mother's genes up to a random cut, and the father's from there.

    Both parents give at least one gene. They may come from different pools. Returns the cut.
    """
    cut = 1 + below(stream, len(child) - 1)
    splice(mother, father, cut, child)
    return cut


def splice(mother: Vector, father: Vector, cut: int, child: Vector) -> None:
    for gene in range(len(child)):
        child[gene] = mother[gene] if gene < cut else father[gene]


def mutate(stream: Array, genome: Vector, mutation: Mutation) -> None:
    spacing = mean_wait(mutation.chance)
    gene = wait(stream, spacing)
    while gene < len(genome):
        if mutation.kind == REDRAW:
            genome[gene] = int(uniform(stream) * (mutation.limit + 1))
        else:
            noise = cauchy(stream) if mutation.kind == CAUCHY else gaussians(stream)[0]
            value = genome[gene] + mutation.scale * noise
            genome[gene] = min(max(value, -mutation.limit), mutation.limit)
        gene += 1 + wait(stream, spacing)


def burst(stream: Array, pool: Array, best: Array, mutation: Mutation) -> None:
    """Refill a stagnant pool with mutated copies of one genome, which must lie outside it."""
    for member in range(len(pool)):
        copy_genes(best, pool[member])
        mutate(stream, pool[member], mutation)
