"""A million animals, and a million ticks. This takes about six minutes."""

import time

import psutil

import ecology

MILLION = 1_000_000
SIDE = 3600


def megabytes():
    return psutil.Process().memory_info().rss / 1e6


def settled_cost(side):
    """Return the animals, nanoseconds a step and peak memory of a continent past its first boom."""
    # Seeds start bare, as they are in a grazed world, so that no boom doubles the population.
    overrides = {"world.width": side, "world.height": side, "paint.1.density": 0.08}
    model = ecology.EcologyModel("continent", 1, overrides=overrides | {"species.every": 60})
    model.layers["item"].data[:, ::2] = model.layers["item"].data[::2] = 0
    peak = [0.0]
    model.run(60, lambda _: peak.append(megabytes()))
    before, started = model.animal_steps, time.perf_counter()
    model.run(60, lambda _: peak.append(megabytes()))
    steps = model.animal_steps - before
    return steps // 60, (time.perf_counter() - started) / steps * 1e9, max(peak)


def main():
    print("| World | Animals | ns an animal-step | Peak memory |\n|---|--:|--:|--:|")
    for side in (1000, SIDE):
        animals, cost, peak = settled_cost(side)
        print(f"| {side} x {side} | {animals:,} | {cost:.0f} | {peak:,.0f} MB |", flush=True)
    model = ecology.EcologyModel("meadow", 1)
    model.run(MILLION // 10)
    early = megabytes()
    model.run(MILLION - model.tick)
    growth, censuses = megabytes() - early, len(model.survey().history.censuses)
    print(
        f"\n`meadow` grew by {growth:.1f} MB from tick {MILLION // 10:,} to {model.tick:,}, "
        f"when it held {censuses:,} censuses."
    )
