"""The three genomes, and how each becomes a net's weights.

- A **weight vector** is the weights themselves.
- In **neuron pools** a genome is one hidden neuron, and a net is a few of them side by side.
  Pools are the leading axes of an array: none for one shared pool, or agent, or hidden position.
- A **marker string** is bytes, in which marked segments describe the hidden neurons.
"""

import numpy as np

from ecology_neuro.arrays import Array, Vector
from ecology_neuro.nets import Net, neuron_length

LARGEST_BYTE = 255
MARKER_PERIOD, OPENER, CLOSER = 16, 1, 2
SHORTEST_SEGMENT = 4


def random_weights(rng: np.random.Generator, *shape: int) -> Array:
    """Return weight vectors or neurons along the last axis, uniform in [-1, 1]."""
    return rng.uniform(-1, 1, shape)


def random_markers(rng: np.random.Generator, *shape: int) -> Array:
    return rng.integers(0, LARGEST_BYTE, shape, dtype=np.uint8, endpoint=True)


def install_neuron(net: Net, neuron: Array, position: int, weights: Vector) -> None:
    """Make a neuron genome the net's hidden neuron at `position`. Further genes are left out."""
    length = neuron_length(net)
    for gene in range(length):
        weights[position * length + gene] = neuron[gene]


def next_segment(genome: Array, start: int) -> tuple[int, int]:
    """Find the first segment from `start` on that is long enough to be a neuron.

    Returns its first gene and its closing marker, or (0, 0) if there is none.
    """
    first = 0
    for gene in range(start, len(genome)):
        marker = genome[gene] % MARKER_PERIOD
        if first == 0 and marker == OPENER:
            first = gene + 1
        elif first > 0 and marker == CLOSER:
            if gene - first >= SHORTEST_SEGMENT:
                return first, gene
            first = 0
    return 0, 0


def _as_weight(byte: int) -> float:
    return (byte - LARGEST_BYTE / 2) / 32


def decode_markers(genome: Array, inputs: int, most: int, weights: Array, mask: Array) -> Net:
    """Fill in the weights and link mask of the one-output net that a marker string describes.

    Gene 0 is the output's bias. A segment is a hidden neuron: its bias, its weight to the output,
    then pairs of an input and a weight. Only the first `most` segments count.
    """
    for link in range(len(weights)):
        weights[link] = mask[link] = 0.0
    hidden, end = 0, 0
    while hidden < most:
        first, end = next_segment(genome, end + 1)
        if end == 0:
            break
        run = hidden * (inputs + 2)
        for gene in range(2):
            weights[run + inputs + gene] = _as_weight(genome[first + gene])
            mask[run + inputs + gene] = 1.0
        for gene in range(first + 2, end - 1, 2):
            link = run + int(genome[gene]) % inputs
            weights[link] += _as_weight(genome[gene + 1])
            mask[link] = 1.0
        hidden += 1
    bias = hidden * (inputs + 2) if hidden else inputs
    weights[bias], mask[bias] = _as_weight(genome[0]), 1.0
    return Net(inputs, hidden, 1, True, True)
