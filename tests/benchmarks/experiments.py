"""What a second worker gains, and what the runner costs beside the ticks."""

import tempfile
import time

import ecology


def timed(workers, replicates, ticks):
    """Return the wall time of a whole experiment, the time in its ticks, and workers' compiles."""
    tables = {"scenario": "meadow", "replicates": replicates, "ticks": ticks, "seed": 1}
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        results = ecology.run_experiment(tables, folder, workers=workers, report=False)
        seconds = time.perf_counter() - started
    assert results.failures.empty
    outcomes = results.outcomes.values()
    return seconds, sum(o.seconds for o in outcomes), sum(o.compiled for o in outcomes)


def main():
    timed(1, 1, 1)  # compiles, if that is needed
    ticks = 200  # one census
    # One worker is this process, so its time is in proportion to the number of replicates.
    alone, _, _ = timed(1, 250, ticks)
    wall, in_ticks, compiles = timed(2, 1000, ticks)
    print(f"| Replicates of `meadow`, {ticks} ticks each | Measured | Target |\n|---|---|---|")
    print(f"| One worker, over 250 | {250 / alone:.1f} a second | |")
    print(f"| Two workers, over 1,000, start-up included | {1000 / wall:.1f} a second | |")
    print(f"| Two workers against one | {4 * alone / wall:.2f}x | 1.8x |")
    print(f"| Two workers' time outside the ticks | {1 - in_ticks / (2 * wall):.0%} | under 20% |")
    print(f"| The same, for each replicate | {2 * wall - in_ticks:.1f} ms | |")
    print(f"| Compiles in workers | {compiles} | 0 |")


if __name__ == "__main__":
    main()
