import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from ecology_neuro import (
    Net,
    decode_markers,
    forward,
    install_neuron,
    outputs_at,
    unit_count,
    weight_count,
)


def decode(genes, most=12):
    weights, mask = np.full((2, weight_count(Net(4, most, 1))), 9.0)
    net = decode_markers(np.array(genes, np.uint8), 4, most, weights, mask)
    return net, weights[: weight_count(net)], mask[: weight_count(net)]


def weight(byte):
    return (byte - 127.5) / 32


def test_a_written_genome_decodes_to_its_net():
    net, weights, mask = decode(
        [
            *[161, 5, 2],  # the output's bias is no opener, and a stray closer means nothing
            *[17, 200, 100, 6, 40, 10, 33, 7, 255, 99, 18],  # input 2 twice, an opener, an odd gene
            *[1, 9, 9, 9, 2],  # too short
            *[1, 0, 255, 4, 131, 34],
            *[1, 9, 9, 9, 9, 9],  # never closed
        ]
    )
    assert net == Net(4, 2, 1)
    first = [0, 0, weight(40) + weight(33), weight(255), weight(200), weight(100)]
    second = [weight(131), 0, 0, 0, weight(0), weight(255)]
    assert weights.tolist() == [*first, *second, weight(161)]
    assert mask.tolist() == (weights != 0).tolist()


def test_only_the_first_segments_count():
    assert decode([0, *[1, 9, 9, 9, 9, 2] * 5], most=3)[0].hidden == 3


def test_a_net_with_no_segment_answers_from_its_bias():
    net, weights, _ = decode([200, 0, 0])
    units = np.ones(unit_count(net))
    forward(net, weights, 0, units)
    assert units[outputs_at(net)] == pytest.approx(expit(weight(200)), abs=1e-5)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from([1, 2]) | st.integers(0, 255), min_size=1, max_size=256))
def test_any_genome_decodes(genes):
    net, weights, mask = decode(genes)
    assert 0 <= net.hidden <= 12
    assert not weights[mask == 0].any()
    assert weights[-1] == weight(genes[0])


def test_neurons_side_by_side_are_a_net():
    net = Net(2, 2, 1, output_bias=False)
    weights = np.zeros(weight_count(net))
    install_neuron(net, np.array([5.0, 6, 7, 8, 99]), 1, weights)
    install_neuron(net, np.array([1.0, 2, 3, 4, 99]), 0, weights)
    assert weights.tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
