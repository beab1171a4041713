"""The fittest agent at its test, and its net and genome."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from ecology import Picture, Scene
from ecology_neuro import LARGEST_BYTE, Array
from ecology_studies.drawing import BLUE, GREEN, GREY, INK, PINK, RED, dots, square_map
from ecology_studies.parity.life import BITS, PATTERNS
from ecology_studies.parity.model import ParityModel

SIDE = 4


def scene(model: ParityModel) -> Scene:
    replay = model.replay()

    def stage(picture: Picture) -> Callable[[int], None]:
        axes = square_map(picture, 0, SIDE, dots(["food", "poison"], [GREEN, PINK], "s"))
        answers, right = [], (replay["outputs"] >= 0.5) == replay["labels"]
        for pattern in range(PATTERNS):
            x, y = pattern % SIDE, SIDE - 1 - pattern // SIDE
            colour = GREEN if replay["labels"][pattern] else PINK
            axes.bar(x + 0.5, 1, 1, y, color=colour, alpha=0.35, edgecolor="white", lw=2)
            axes.text(x + 0.5, y + 0.74, f"{pattern:04b}", ha="center", weight="bold")
            share = f"{replay['share_eating'][pattern]:.0%} eat"
            axes.text(x + 0.5, y + 0.1, share, ha="center", size=8)
            deed = "eats" if replay["outputs"][pattern] >= 0.5 else "refuses"
            deed += " ✓" if right[pattern] else " ✗"
            ink = INK if right[pattern] else RED
            answers.append(axes.text(x + 0.5, y + 0.42, deed, ha="center", color=ink))

        def show(frame: int) -> None:
            for pattern, answer in enumerate(answers):
                answer.set_visible(pattern <= frame)
            axes.set_title(f"{right[: frame + 1].sum()} right of {frame + 1}")

        return show

    def overview(picture: Picture) -> None:
        net, genome = picture.subplots(2, height_ratios=(3, 1))
        _draw_net(net, replay)
        colours = np.full(len(replay["genome"]), GREY, object)
        for unit, (first, end) in enumerate(replay["segments"]):
            colours[first:end] = f"C{unit}"
        places = np.arange(len(colours))
        genome.vlines(places, 0, replay["genome"], list(colours))
        genome.set(title="Its genome: each colour is a hidden unit", xlabel="gene", yticks=[])
        genome.set(xlim=(-1, len(colours)), ylim=(0, LARGEST_BYTE))

    caption = "The fittest agent takes its test. Each square also says how many of all agents eat."
    return Scene(caption, PATTERNS, stage, overview)


def _draw_net(axes: Axes, replay: dict[str, Array]) -> None:
    hidden = len(replay["segments"])
    bits, units = ((np.arange(count) + 0.5) / max(count, 1) for count in (BITS, hidden))
    # Each hidden unit has a weight for each bit, a bias, and a weight to the output.
    runs = replay["weights"][: hidden * (BITS + 2)].reshape(hidden, BITS + 2)
    for place, run in zip(units, runs, strict=True):
        links = [(bit, 0, weight) for bit, weight in zip(bits, run, strict=False)]
        for x, y, weight in [*links, (0.5, 2, run[-1])]:
            colour, width = BLUE if weight > 0 else RED, min(abs(weight) / 2, 4)
            axes.plot([place, x], [1, y], color=colour, lw=width, alpha=0.7, zorder=1)
    axes.scatter([*bits, 0.5], [0] * BITS + [2], 160, INK, zorder=2)
    axes.scatter(units, [1] * hidden, 160, [f"C{unit}" for unit in range(hidden)], zorder=2)
    axes.set(title="Its net: blue links excite, red ones inhibit", xticks=[], ylim=(-0.2, 2.2))
    axes.set_yticks(range(3), ["bits", "hidden", "eat"])
    axes.spines[:].set_visible(False)
