"""The generation's best trial."""

from collections.abc import Callable

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle

from ecology import Picture, Scene
from ecology_studies.construction.model import ConstructionModel
from ecology_studies.construction.site import DELIVERED, HILL, OBSTACLE, WALL, ZONE
from ecology_studies.drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PINK,
    SKY,
    dots,
    square_map,
)

ACTIONS = ("fetch 0", "fetch 1", "fetch 2", "haul", "assist", "explore")
COLOURS = np.array([BLUE, GREEN, ORANGE, INK, PINK, SKY])  # an object has that of its Fetch


def scene(model: ConstructionModel) -> Scene:
    trial, history = model.replay(), list(model.history)
    actions, types = trial["actions"], trial["object_types"]
    is_delivered = trial["object_states"] == DELIVERED
    in_order = np.argsort(-is_delivered.sum(axis=0), kind="stable")

    def stage(picture: Picture) -> Callable[[int], None]:
        axes = square_map(picture, 0, 2 * WALL, dots(ACTIONS, COLOURS))
        discs = [((WALL, WALL), HILL, "#eadfc8"), ((WALL, WALL), ZONE, "white")]
        for centre, radius, colour in discs + [(at, OBSTACLE, GREY) for at in trial["obstacles"]]:
            axes.add_patch(Circle(centre, radius, color=colour, zorder=0))
        axes.set_facecolor(PALE)
        robots = axes.scatter([], [], 110, edgecolors="white")
        x, y = trial["objects"][0].T
        objects = axes.scatter(x, y, 30, COLOURS[types], marker="s", edgecolors="white")

        def show(frame: int) -> None:
            built = in_order[: is_delivered[frame].sum()]
            objects.set_offsets(trial["objects"][frame])
            objects.set_sizes(30 * ~is_delivered[frame])
            robots.set_offsets(trial["robots"][frame])
            robots.set_facecolor(list(COLOURS[actions[frame]]))
            sequence = " ".join(map(str, types[built])) or "nothing"
            axes.set_title(f"Level {trial['level']}, step {frame}; built: {sequence}", size=9)

        return show

    def overview(picture: Picture) -> None:
        timeline, level, habits = picture.subplots(3, height_ratios=(3, 2, 2))
        colours = ListedColormap(list(COLOURS))
        timeline.imshow(actions[1:].T, colours, aspect="auto", vmin=0, vmax=5, interpolation="none")
        timeline.set(xlabel="step of this trial", ylabel="robot")
        generations = np.arange(1, len(history) + 1)
        curves = {
            name: np.array([measures[name] for measures in history])
            for name in ("level_score", "burst", "entropy", "specialisation")
        }
        level.plot(generations, curves["level_score"], color=INK, drawstyle="steps-post")
        level.vlines(generations[curves["burst"] > 0], 0, 4, GREY, ":", lw=1, label="burst")
        level.set(ylabel="levels done", ylim=(-0.1, 4.1), yticks=[0, 2, 4])
        for name, colour in (("entropy", PINK), ("specialisation", GREEN)):
            habits.plot(generations, curves[name], color=colour, lw=1.2, label=name)
        habits.set_xlabel("generation")
        level.sharex(habits)
        picture.legend(loc="outside lower center", ncols=3)

    caption = "The generation's best trial. Squares are objects; it takes two to climb the hill."
    return Scene(caption, len(actions), stage, overview)
