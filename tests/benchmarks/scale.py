"""A million animals, and a million ticks. This takes about three minutes."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import psutil

import ecology

MILLION = 1_000_000
SIDE = 2650


def megabytes():
    return psutil.Process().memory_info().rss / 1e6


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6  # Linux counts KiB


def settled_cost(side):
    """Return the most animals, nanoseconds a step and peak memory of a continent."""
    # Seeds start bare, as they are in a grazed world, so that no boom doubles the population.
    overrides = {"world.width": side, "world.height": side, "paint.1.density": 0.08}
    model = ecology.EcologyModel("continent", 1, overrides=overrides | {"species.every": 60})
    model.layers["item"].data[:, ::2] = model.layers["item"].data[::2] = 0
    model.run(60)
    before, started = model.animal_steps, time.perf_counter()
    counts = []
    model.run(60, lambda model: counts.append(model.population))
    steps = model.animal_steps - before
    return max(counts), (time.perf_counter() - started) / steps * 1e9, peak_megabytes()


def main():
    print("| World | Most animals | ns an animal-step | Peak memory |\n|---|--:|--:|--:|")
    for side in (1000, SIDE):
        with ProcessPoolExecutor(1) as fresh:  # so that the peak is this world's alone
            animals, cost, peak = fresh.submit(settled_cost, side).result()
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
