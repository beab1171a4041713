import numpy as np
import pytest
from scipy.special import expit

from ecology import compiled
from ecology_neuro import (
    Net,
    backpropagate,
    excite,
    forward,
    outputs_at,
    sigmoid,
    strongest,
    target_one,
    target_outputs,
    targets_at,
    unit_count,
    weight_count,
)

NETS = [
    Net(inputs, hidden, outputs, hidden_bias, output_bias)
    for inputs, hidden, outputs in [(2, 0, 3), (3, 0, 5), (4, 1, 1), (5, 4, 2), (7, 10, 6)]
    for hidden_bias, output_bias in [(True, True), (True, False), (False, True), (False, False)]
]


def by_matrices(net, weights, inputs):
    """The documented layout, read with NumPy."""
    first_bias = net.hidden_bias if net.hidden else net.output_bias
    inputs = np.append(inputs, [1] * first_bias)
    if net.hidden == 0:
        return expit(weights.reshape(net.outputs, -1) @ inputs)
    neurons, biases = np.split(weights, [net.hidden * (len(inputs) + net.outputs)])
    into, out_of = np.hsplit(neurons.reshape(net.hidden, -1), [len(inputs)])
    return expit(expit(into @ inputs) @ out_of + (biases if net.output_bias else 0))


def example(net):
    rng = np.random.default_rng(1)
    return rng.uniform(-1, 1, weight_count(net)), rng.random(unit_count(net))


def train(net, weights, at, units, rate, mask=None, active=None, count=0):
    forward(net, weights, at, units, active, count)
    backpropagate(net, weights, at, units, rate, mask, active, count)


compiled_train = compiled(train)


def outputs(net, units):
    return units[outputs_at(net) : targets_at(net)]


def test_the_sigmoid_is_close_to_the_true_one_and_never_falls():
    totals = np.concatenate([[-1e300], np.linspace(-40, 40, 5003), [1e300]])
    values = np.array([sigmoid(total) for total in totals])
    assert abs(values - expit(totals)).max() < 3e-6
    assert (np.diff(values) >= 0).all()


@pytest.mark.parametrize("net", NETS, ids=str)
def test_outputs_match_matrix_algebra(net):
    weights, units = example(net)
    expected = by_matrices(net, weights, units[: net.inputs])
    compiled_train(net, weights, 0, units, 0.0)
    assert outputs(net, units) == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("net", NETS, ids=str)
def test_the_gradient_matches_finite_differences(net):
    weights, units = example(net)
    inputs, targets = units[: net.inputs].copy(), units[targets_at(net) :].copy()

    def error(weights):
        return ((by_matrices(net, weights, inputs) - targets) ** 2).sum() / 2

    nudges = 1e-6 * np.eye(len(weights))
    gradient = np.array([error(weights + h) - error(weights - h) for h in nudges]) / 2e-6
    learned = weights.copy()
    compiled_train(net, learned, 0, units, 0.5)
    assert abs(gradient).max() > 1e-3
    assert (weights - learned) / 0.5 == pytest.approx(gradient, abs=5e-6)


@pytest.mark.parametrize("net", NETS[::4], ids=str)
def test_listing_the_active_inputs_changes_nothing(net):
    weights, units = example(net)
    active = np.arange(net.inputs)[::-2]
    units[np.setdiff1d(np.arange(net.inputs), active)] = 0
    sparse = weights.copy()
    train(net, sparse, 0, units.copy(), 0.5, None, active, len(active))
    train(net, weights, 0, units, 0.5)
    assert sparse == pytest.approx(weights, abs=1e-12)


@pytest.mark.parametrize("net", NETS[::4], ids=str)
def test_absent_links_stay_absent(net):
    weights, units = example(net)
    mask = np.arange(len(weights)) % 3 > 0
    weights *= mask
    unmasked = weights.copy()
    train(net, unmasked, 0, units.copy(), 0.5)
    train(net, weights, 0, units, 0.5, mask)
    assert unmasked[~mask].any()
    assert weights == pytest.approx(unmasked * mask)


class BareVector:
    """All that an animal's vector field offers."""

    def __init__(self, values):
        self.values = dict(enumerate(values))

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return self.values[index]

    def __setitem__(self, index, value):
        assert index in self.values
        self.values[index] = value


@pytest.mark.parametrize("net", NETS[::4], ids=str)
def test_units_and_weights_can_share_one_bare_vector(net):
    weights, units = example(net)
    brain = BareVector([*units, *weights])
    train(net, brain, len(units), brain, 0.5)
    compiled_train(net, weights, 0, units, 0.5)
    assert list(brain.values.values()) == [*units, *weights]


def test_a_net_learns_to_act_like_its_teaching_net():
    net = Net(2, 0, 3)
    pupil, units = example(net)
    teacher = -pupil
    weights = np.concatenate([pupil, teacher])
    for _ in range(300):
        forward(net, weights, len(pupil), units)
        target_outputs(net, units)
        train(net, weights, 0, units, 0.5)
    assert outputs(net, units) == pytest.approx(by_matrices(net, teacher, units[:2]), abs=1e-3)
    assert (weights[len(pupil) :] == teacher).all()


def test_a_net_learns_to_choose_the_output_it_is_taught():
    net = Net(5, 4, 3)
    for wanted in range(3):
        weights, units = example(net)
        for _ in range(50):
            target_one(net, units, wanted)
            train(net, weights, 0, units, 0.5)
        excite(net, weights, 0, units)
        assert strongest(net, units) == wanted


def test_too_few_weights_are_an_error():
    net = Net(5, 4, 2)
    weights, units = example(net)
    with pytest.raises(IndexError):
        compiled_train(net, weights[:-1].copy(), 0, units, 0.5)
