"""Net evaluations per second: compiled, and as a plain NumPy forward pass of the same net.

An animal's next input depends on its last output, so both take one input at a time.
"""

import time

import numpy as np

from ecology import compiled
from ecology_neuro import Net, forward, neuron_length, outputs_at, unit_count, weight_count

NETS = {
    "seasons": Net(4, 0, 3),
    "parity": Net(4, 8, 1),
    "construction": Net(46, 8, 6, output_bias=False),
    "explorers": Net(56, 10, 4, output_bias=False),
}
INPUTS = 2000
REPEATS = 15


@compiled
def with_ecology(net, weights, units, inputs, outputs):
    for row in range(len(inputs)):
        for source in range(net.inputs):
            units[source] = inputs[row, source]
        forward(net, weights, 0, units)
        for output in range(net.outputs):
            outputs[row, output] = units[outputs_at(net) + output]


def with_numpy(layers, inputs, outputs):
    for row, values in enumerate(inputs):
        for matrix, bias in layers:
            values = 1 / (1 + np.exp(-(matrix @ values + bias)))
        outputs[row] = values


def layers_of(net, weights):
    if net.hidden == 0:
        runs = weights.reshape(net.outputs, -1)
        return [(runs[:, :-1].copy(), runs[:, -1].copy())]
    runs, biases = np.split(weights, [net.hidden * neuron_length(net)])
    first, bias, second = np.split(runs.reshape(net.hidden, -1), [net.inputs, net.inputs + 1], 1)
    return [(first.copy(), bias.ravel()), (second.T.copy(), biases if net.output_bias else 0.0)]


def rate(function, *arguments):
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        function(*arguments)
        seconds.append(time.perf_counter() - started)
    return INPUTS / min(seconds)


def main():
    rng = np.random.default_rng(1)
    print("| Net | Inputs, hidden, outputs | Ecology, per second | NumPy, per second | Ratio |")
    print("|---|---|--:|--:|--:|")
    for name, net in NETS.items():
        weights, inputs = rng.uniform(-1, 1, weight_count(net)), rng.random((INPUTS, net.inputs))
        ours, theirs = np.empty((2, INPUTS, net.outputs))
        fast = rate(with_ecology, net, weights, np.zeros(unit_count(net)), inputs, ours)
        slow = rate(with_numpy, layers_of(net, weights), inputs, theirs)
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
        shape = f"{net.inputs}, {net.hidden}, {net.outputs}"
        print(f"| {name} | {shape} | {fast / 1e6:.1f}M | {slow / 1e6:.2f}M | {fast / slow:.0f} |")


if __name__ == "__main__":
    main()
