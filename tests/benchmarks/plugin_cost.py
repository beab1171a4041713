"""What a simple gene and behaviour cost `meadow`, in animal-steps per CPU-second."""

import statistics
import time

from ecology import Behaviour, EcologyModel, Gene


def grow_shell(me):
    me.defence += 2 * me.shell
    me.upkeep += me.shell


def freeze(me, target, world):
    me.visibility = 0.2
    return 1 if target.is_stronger else -1


def speed(model):
    steps, start = model.animal_steps, time.process_time()
    model.run(400)
    return (model.animal_steps - steps) / (time.process_time() - start)


def main():
    added = [Gene("shell", alleles=6, express=grow_shell), Behaviour("freeze", freeze)]
    pairs = []
    for seed in (1, 2, 3):
        models = [EcologyModel("meadow", seed, plugins=parts, threads=1) for parts in ([], added)]
        for model in models:
            model.run(1000)
        # Turn about, so that a change in the machine's load falls on both.
        pairs += [[speed(model) for model in models] for _ in range(8)]
    plain, extended = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
    kept = statistics.median(extended / plain for plain, extended in pairs)
    print("| meadow | animal-steps/s | share |\n|---|---|---|")
    print(f"| as it is | {plain:,.0f} | 100% |")
    print(f"| with a gene and a behaviour | {extended:,.0f} | {kept:.0%} (target: 90%) |")


if __name__ == "__main__":
    main()
