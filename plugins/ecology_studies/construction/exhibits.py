"""The construction report's figures."""

import pandas as pd

from ecology import Evidence, Exhibit, Picture, estimate_mean
from ecology_neuro import Array
from ecology_studies.construction.claims import NAMES, SUCCESS, fitness
from ecology_studies.construction.settings import MODES
from ecology_studies.drawing import BAND, BLUE, GREEN, GREY, ORANGE, RED, dots, draw_curve

COLOURS = dict(zip(NAMES, (BLUE, GREEN, ORANGE, RED), strict=True))
TOPS = {"fitness": 1, "level_score": 4, "entropy": 1, "specialisation": 1, "neurons": 12}

# The paper's fitness in percent and its level score, each with half its 95% interval.
PUBLISHED = {
    "mono-reactive": ("10.7 ± 3.5", "0.6 ± 0.2"),
    "poly-reactive": ("8.8 ± 1.2", "0.3 ± 0.6"),
    "team-reactive": ("7.5 ± 1.0", "0.1 ± 0.1"),
    "cone-reactive": ("8.1 ± 0.7", "0.1 ± 0.1"),
    "mono-adaptive": ("14.9 ± 3.1", "1.0 ± 0.3"),
    "poly-adaptive": ("12.2 ± 1.0", "0.3 ± 0.2"),
    "team-adaptive": ("10.3 ± 2.0", "0.2 ± 0.1"),
    "cone-adaptive": ("13.0 ± 1.2", "0.6 ± 0.2"),
    "mono-lamarckian": ("42.6 ± 11.0", "1.3 ± 0.3"),
    "poly-lamarckian": ("32.3 ± 4.5", "2.6 ± 0.3"),
    "team-lamarckian": ("31.3 ± 2.8", "2.4 ± 0.4"),
    "cone-lamarckian": ("33.3 ± 4.8", "3.5 ± 0.3"),
    "random": ("3.4 ± 0.1", "1.0 ± 0.0"),
}


def _curves(data: Evidence) -> Picture:
    picture = Picture(height=9.5)
    grid = picture.subplots(len(TOPS), len(MODES), sharex=True, sharey="row")
    for measure, row in zip(TOPS, grid, strict=True):
        row[0].set(ylabel=measure.replace("_", " "), ylim=(0, 1.05 * TOPS[measure]))
        for mode, axes in zip(MODES, row, strict=True):
            if measure in SUCCESS:
                draw_curve(axes, data, "random", measure, GREY, lw=1)
            for method, colour in COLOURS.items():
                draw_curve(axes, data, f"{method}-{mode}", measure, colour, lw=1)
    for mode, top, bottom in zip(MODES, grid[0], grid[-1], strict=True):
        top.set_title(mode.capitalize())
        bottom.set_xlabel("generation")
    picture.key(dots([*NAMES.values(), "random"], [*COLOURS.values(), GREY]))
    return picture


def _plus_or_minus(values: Array) -> str:
    mean = estimate_mean(values)
    return f"{mean.mean:.1f} ± {mean.high - mean.mean:.1f}"


def exhibits(data: Evidence) -> list[Exhibit]:
    rows = []
    for treatment, (their_fitness, their_level) in PUBLISHED.items():
        method, _, mode = treatment.partition("-")
        fitnesses = _plus_or_minus(fitness(data, treatment)), their_fitness
        levels = _plus_or_minus(data.values(treatment, "level_score")), their_level
        rows.append((mode, NAMES.get(method, method), *fitnesses, *levels))
    columns = ["Learning", "Method", "Fitness, %", "Published", "Level", "Published"]
    return [
        Exhibit(
            "Evolution under each method and kind of learning",
            "Fitness, entropy and specialisation are those of a generation's best trial. "
            f"Fitness falls when a team moves up to a harder level. {BAND}",
            _curves(data),
        ),
        Exhibit(
            "At the end",
            "Means and 95% intervals. The paper gives no sizes for its world, so only the order "
            "of the figures can be compared.",
            pd.DataFrame(rows, columns=columns),
        ),
    ]
