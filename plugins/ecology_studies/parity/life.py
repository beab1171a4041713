"""The life of a parity agent: grow a net, train on the 16 patterns, take the test."""

from typing import NamedTuple

import numpy as np

from ecology import compiled
from ecology_neuro import (
    Array,
    Net,
    backpropagate,
    copy_genes,
    decode_markers,
    forward,
    outputs_at,
    shuffle,
    targets_at,
    unit_count,
    weight_count,
)

BITS, PATTERNS = 4, 16


class Lives(NamedTuple):
    """What became of each agent of a generation."""

    hidden: Array  # [agent]
    weights: Array  # [agent, link], after any learning
    mask: Array  # [agent, link]
    born_outputs: Array  # [agent, pattern]
    outputs: Array  # [agent, pattern], after any learning
    units: Array
    order: Array


def new_lives(population: int, most_hidden: int) -> Lives:
    largest = Net(BITS, most_hidden, 1)
    return Lives(
        hidden=np.zeros(population, np.int64),
        weights=np.zeros((population, weight_count(largest))),
        mask=np.zeros((population, weight_count(largest))),
        born_outputs=np.zeros((population, PATTERNS)),
        outputs=np.zeros((population, PATTERNS)),
        units=np.zeros(unit_count(largest)),
        order=np.arange(PATTERNS),
    )


def _show(net: Net, weights: Array, units: Array, pattern: int) -> float:
    for bit in range(BITS):
        units[bit] = 2 * ((pattern >> (BITS - 1 - bit)) & 1) - 1
    forward(net, weights, 0, units)
    return units[outputs_at(net)]


def _test(net: Net, weights: Array, units: Array, outputs: Array) -> None:
    for pattern in range(PATTERNS):
        outputs[pattern] = _show(net, weights, units, pattern)


@compiled
def live(
    stream: Array,
    genomes: Array,
    labels: Array,
    most_hidden: int,
    epochs: int,
    rate: float,
    lives: Lives,
) -> None:
    units = lives.units
    for agent in range(len(genomes)):
        weights, mask = lives.weights[agent], lives.mask[agent]
        net = decode_markers(genomes[agent], BITS, most_hidden, weights, mask)
        lives.hidden[agent] = net.hidden
        _test(net, weights, units, lives.born_outputs[agent])
        for _ in range(epochs):
            shuffle(stream, lives.order)
            for pattern in lives.order:
                _show(net, weights, units, pattern)
                units[targets_at(net)] = labels[pattern]
                backpropagate(net, weights, 0, units, rate, mask)
        if epochs:
            _test(net, weights, units, lives.outputs[agent])
        else:
            copy_genes(lives.born_outputs[agent], lives.outputs[agent])
