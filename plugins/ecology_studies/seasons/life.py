"""The life of an animat whose net may change as it goes."""

from typing import NamedTuple

import numpy as np

from ecology import compiled
from ecology_neuro import (
    Array,
    Net,
    backpropagate,
    copy_genes,
    forward,
    gaussians,
    outputs_at,
    target_outputs,
    weight_count,
)
from ecology_studies.base import records
from ecology_studies.seasons.world import (
    World,
    act,
    begin_life,
    is_alive,
    is_growing,
    pass_time,
    sense,
)

FIXED, TEACHING, NOISE = range(3)
OUTPUTS = 3
EMPTY, GROWING, STORED = range(3)


class Brain(NamedTuple):
    kind: int
    inputs: int
    learning_rate: float
    weight_noise: float
    weights: Array  # the action weights, then any teaching weights
    units: Array


class Log(NamedTuple):
    """Lives as they stood after each step's action. With no lives, nothing is logged."""

    steps: Array  # [life, step]
    weights: Array  # [life, step, link]
    plants: Array  # [life, step, cell]


def new_log(lives: int, mapped: int, lifespan: int, links: int, cells: int) -> Log:
    """Make room to log `lives`, and the plants of the first `mapped` of them."""
    fields = dict.fromkeys(("cell", "heading", "energy", "stored", "event", "summer"), np.int64)
    return Log(
        records(lives * lifespan, **fields).reshape(lives, lifespan),
        np.zeros((lives, lifespan, links)),
        np.zeros((mapped, lifespan, cells), np.uint8),
    )


def _note(log: Log, life: int, world: World, brain: Brain, event: int) -> None:
    state = world.state[0]
    row = log.steps[life, state.step]
    row.cell, row.heading, row.energy = state.cell, state.heading, state.energy
    row.stored, row.event, row.summer = state.stored, event, state.summer
    copy_genes(brain.weights[: log.weights.shape[2]], log.weights[life, state.step])
    if life < len(log.plants):
        for cell in range(len(world.buried)):
            plant = GROWING if is_growing(world, cell) else STORED if world.buried[cell] else EMPTY
            log.plants[life, state.step, cell] = plant


def _jitter(stream: Array, weights: Array, deviation: float) -> None:
    for link in range(0, len(weights), 2):
        first, second = gaussians(stream)
        weights[link] += deviation * first
        if link + 1 < len(weights):
            weights[link + 1] += deviation * second


@compiled
def live(
    streams: Array, genomes: Array, world: World, brain: Brain, fitness: Array, log: Log
) -> None:
    """Give each genome one life in a fresh world, drawn from its own stream."""
    net = Net(max(brain.inputs, 1), 0, OUTPUTS, True, True)
    weights, units, state = brain.weights, brain.units, world.state[0]
    first = outputs_at(net)
    for life in range(len(genomes)):
        stream = streams[life]
        copy_genes(genomes[life], weights)
        begin_life(stream, world)
        while is_alive(world):
            sense(world, units, net.inputs)
            if brain.kind == TEACHING:
                forward(net, weights, weight_count(net), units)
                target_outputs(net, units)
            forward(net, weights, 0, units)
            move = 2 * int(units[first] >= 0.5) + int(units[first + 1] >= 0.5)
            event = act(world, move, units[first + 2] >= 0.5)
            if brain.kind == TEACHING:
                backpropagate(net, weights, 0, units, brain.learning_rate)
            elif brain.kind == NOISE:
                _jitter(stream, weights, brain.weight_noise)
            if life < len(log.steps):
                _note(log, life, world, brain, event)
            pass_time(stream, world)
        fitness[life] = state.eaten if world.rules.exploring else state.step
