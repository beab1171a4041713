"""The parity report's figures."""

from matplotlib.axes import Axes

from ecology import Evidence, Exhibit, Picture
from ecology_studies.drawing import BAND, BLUE, GREEN, GREY, RED, draw_curve

CHANGES = ("gradual", "sudden")


def _panels(data: Evidence, label: str) -> tuple[Picture, dict[str, Axes]]:
    picture = Picture()
    panels = dict(zip(CHANGES, picture.subplots(1, 2, sharey=True), strict=True))
    for change, axes in panels.items():
        settings = data.settings(f"{change}-fixed")
        every, last = settings["flip_interval"], settings["generations"]
        flips = (
            range(every, last + 1, every)[:16] if change == "gradual" else [settings["reversal"]]
        )
        for generation in flips:
            axes.axvline(generation, color=GREY, ls=":", lw=0.7)
        axes.set(title=f"{change.capitalize()} change", xlabel="generation", ylim=(0, 1.02))
    panels["gradual"].set_ylabel(label)
    return picture, panels


def exhibits(data: Evidence) -> list[Exhibit]:
    fitness, panels = _panels(data, "mean fitness")
    for change, axes in panels.items():
        lines = [
            draw_curve(axes, data, f"{change}-{kind}", "mean_fitness", colour, label=label)
            for kind, colour, label in (("learning", RED, "learners"), ("fixed", BLUE, "others"))
        ]
    fitness.key(lines)
    accuracy, panels = _panels(data, "share of patterns right")
    for change, axes in panels.items():
        lines = [
            draw_curve(axes, data, f"{change}-learning", measure, colour, label=label)
            for measure, colour, label in (
                ("accuracy", RED, "after learning"),
                ("born_accuracy", GREEN, "at birth"),
            )
        ]
    accuracy.key(lines)
    return [
        Exhibit(
            "Fitness, with and without learning",
            f"{BAND} Dotted lines mark changes. In the claims, F(a..b) is a replicate's mean "
            "fitness over those generations.",
            fitness,
        ),
        Exhibit(
            "What learners are born with, and what they learn",
            "The gap between the lines is what a life's training adds.",
            accuracy,
        ),
    ]
