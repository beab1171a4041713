"""Feed-forward sigmoid nets and backpropagation, on flat vectors.

**Weights** start at an offset `at`. Each hidden neuron has one run of them: its input weights,
its bias, and its weights to the outputs. The output biases follow. So a stack of neuron genomes
is a net as it stands. With no hidden layer each output has one run: input weights, then bias.

**Units** are a net's working memory, from index 0: inputs, hidden neurons, outputs, targets.
They may share a vector with the weights, if `at` is at least `unit_count(net)`.

Where most inputs are 0, pass the positions of the others as the first `count` entries of
`active`. Only those inputs are then read, and only their weights are touched.
"""

from typing import NamedTuple

import numpy as np

from ecology_neuro.arrays import Vector

# Interpolating in a table is several times as fast as `exp`, and within 3e-6 of it.
SATURATION = 32
STEPS_PER_UNIT = 64
_STEPS = np.arange(2 * SATURATION * STEPS_PER_UNIT + 2)
SIGMOID = 1 / (1 + np.exp(SATURATION - _STEPS / STEPS_PER_UNIT))
SIGMOID.flags.writeable = False

# `index & NOT_NEGATIVE` changes no real index. It lets the compiler drop its handling of
# negative ones from the inner loops.
NOT_NEGATIVE = 2**30 - 1


class Net(NamedTuple):
    """The shape of a net. With `hidden` 0 the inputs feed the outputs directly."""

    inputs: int
    hidden: int
    outputs: int
    hidden_bias: bool = True
    output_bias: bool = True


def neuron_length(net: Net) -> int:
    """Count the weights of one hidden neuron."""
    return net.inputs + int(net.hidden_bias) + net.outputs


def weight_count(net: Net) -> int:
    if net.hidden == 0:
        return net.outputs * (net.inputs + int(net.output_bias))
    return net.hidden * neuron_length(net) + net.outputs * int(net.output_bias)


def outputs_at(net: Net) -> int:
    """Return the position of the first output among the units."""
    return net.inputs + net.hidden


def targets_at(net: Net) -> int:
    """Return the position of the first target among the units."""
    return outputs_at(net) + net.outputs


def unit_count(net: Net) -> int:
    return targets_at(net) + net.outputs


def sigmoid(total: float) -> float:
    place = (min(max(total, -SATURATION), SATURATION) + SATURATION) * STEPS_PER_UNIT
    step = int(place) & NOT_NEGATIVE
    return SIGMOID[step] + (place - step) * (SIGMOID[step + 1] - SIGMOID[step])


def _first_layer(net: Net) -> tuple[int, int, bool]:
    """Return the width of the layer that the inputs feed, its stride, and if it has biases."""
    if net.hidden == 0:
        return net.outputs, net.inputs + int(net.output_bias), net.output_bias
    return net.hidden, neuron_length(net), net.hidden_bias


def _nth_input(active: Vector, nth: int) -> int:
    if active is None:
        return nth
    return active[nth] & NOT_NEGATIVE


def _sum_inputs(
    net: Net, weights: Vector, at: int, units: Vector, active: Vector, count: int
) -> None:
    width, stride, biased = _first_layer(net)
    stride &= NOT_NEGATIVE
    # Four units at a time: their sums stay in registers and share each input.
    whole = width - (width & 3)
    for unit in range(0, whole, 4):
        run = (at + unit * stride) & NOT_NEGATIVE
        a = b = c = d = 0.0
        for nth in range(count):
            source = _nth_input(active, nth)
            value, link = units[source], run + source
            d += value * weights[link + 3 * stride]
            c += value * weights[link + 2 * stride]
            b += value * weights[link + stride]
            a += value * weights[link]
        first = (net.inputs + unit) & NOT_NEGATIVE
        units[first + 3], units[first + 2], units[first + 1], units[first] = d, c, b, a
    for unit in range(whole, width):
        run = (at + unit * stride) & NOT_NEGATIVE
        total = 0.0
        for nth in range(count):
            source = _nth_input(active, nth)
            total += units[source] * weights[run + source]
        units[net.inputs + unit] = total
    if biased:
        for unit in range(width):
            units[net.inputs + unit] += weights[(at + unit * stride + net.inputs) & NOT_NEGATIVE]


def excite(
    net: Net, weights: Vector, at: int, units: Vector, active: Vector = None, count: int = 0
) -> None:
    """Run the net up to its outputs' sums, which is enough to tell the strongest output."""
    _sum_inputs(net, weights, at, units, active, net.inputs if active is None else count)
    if net.hidden == 0:
        return
    for unit in range(net.hidden):
        units[net.inputs + unit] = sigmoid(units[net.inputs + unit])
    stride = neuron_length(net)
    for output in range(net.outputs):
        total = weights[at + net.hidden * stride + output] if net.output_bias else 0.0
        link = (at + stride - net.outputs + output) & NOT_NEGATIVE
        for unit in range(net.hidden):
            total += units[net.inputs + unit] * weights[link + unit * stride]
        units[(outputs_at(net) + output) & NOT_NEGATIVE] = total


def squash(net: Net, units: Vector) -> None:
    """Turn the sums that `excite` left into the outputs."""
    for output in range(net.outputs):
        unit = (outputs_at(net) + output) & NOT_NEGATIVE
        units[unit] = sigmoid(units[unit])


def forward(
    net: Net, weights: Vector, at: int, units: Vector, active: Vector = None, count: int = 0
) -> None:
    """Compute the outputs from the inputs."""
    excite(net, weights, at, units, active, count)
    squash(net, units)


def strongest(net: Net, units: Vector) -> int:
    """Return the number of the largest output; the first, in a tie."""
    first = outputs_at(net) & NOT_NEGATIVE
    best, largest = 0, units[first]
    for output in range(1, net.outputs):
        if units[first + output] > largest:
            best, largest = output, units[first + output]
    return best


def target_one(net: Net, units: Vector, wanted: int) -> None:
    """Set the targets to 1 for one output and 0 for the others."""
    first = targets_at(net) & NOT_NEGATIVE
    for output in range(net.outputs):
        units[first + output] = 1.0 if output == wanted else 0.0


def target_outputs(net: Net, units: Vector) -> None:
    """Keep the present outputs as the targets: call it after `forward` on a teaching net."""
    for output in range(net.outputs):
        units[targets_at(net) + output] = units[outputs_at(net) + output]


def _nudge(weights: Vector, link: int, change: float, mask: Vector) -> None:
    if mask is None:
        weights[link] += change
    else:
        weights[link] += change * mask[link]


def backpropagate(
    net: Net,
    weights: Vector,
    at: int,
    units: Vector,
    rate: float,
    mask: Vector = None,
    active: Vector = None,
    count: int = 0,
) -> None:
    """Take one step down the squared error between the outputs of `forward` and the targets.

    With no hidden layer this is the delta rule. `mask` runs beside `weights` and is 0 where a
    link is absent. The targets and hidden units are used up; inputs and outputs are kept.
    """
    errors = targets_at(net) & NOT_NEGATIVE
    for output in range(net.outputs):
        value = units[(outputs_at(net) + output) & NOT_NEGATIVE]
        units[errors + output] = rate * (units[errors + output] - value) * value * (1 - value)
    width, stride, biased = _first_layer(net)
    stride &= NOT_NEGATIVE
    if net.hidden > 0:
        for unit in range(net.hidden):
            value, blame = units[net.inputs + unit], 0.0
            link = (at + (unit + 1) * stride - net.outputs) & NOT_NEGATIVE
            for output in range(net.outputs):
                blame += units[errors + output] * weights[link + output]
                _nudge(weights, link + output, units[errors + output] * value, mask)
            units[net.inputs + unit] = blame * value * (1 - value)
        if net.output_bias:
            for output in range(net.outputs):
                _nudge(weights, at + net.hidden * stride + output, units[errors + output], mask)
        errors = net.inputs
    count = net.inputs if active is None else count
    whole = width - (width & 3)
    for unit in range(0, whole, 4):
        run, first = (at + unit * stride) & NOT_NEGATIVE, (errors + unit) & NOT_NEGATIVE
        d, c, b, a = units[first + 3], units[first + 2], units[first + 1], units[first]
        for nth in range(count):
            source = _nth_input(active, nth)
            value, link = units[source], run + source
            _nudge(weights, link + 3 * stride, value * d, mask)
            _nudge(weights, link + 2 * stride, value * c, mask)
            _nudge(weights, link + stride, value * b, mask)
            _nudge(weights, link, value * a, mask)
    for unit in range(whole, width):
        run, error = (at + unit * stride) & NOT_NEGATIVE, units[errors + unit]
        for nth in range(count):
            source = _nth_input(active, nth)
            _nudge(weights, run + source, units[source] * error, mask)
    if biased:
        for unit in range(width):
            link = (at + unit * stride + net.inputs) & NOT_NEGATIVE
            _nudge(weights, link, units[errors + unit], mask)
