"""The best animat's life."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Rectangle

from ecology import Picture, Scene
from ecology_neuro import Array
from ecology_studies.drawing import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, dots, square_map
from ecology_studies.seasons.model import SeasonsModel
from ecology_studies.seasons.world import NEAR

ARROWS = "^>v<"
SUMMER, WINTER = "#f6f3dc", "#e3eefa"


def scene(model: SeasonsModel) -> Scene:
    life, size = model.replay(), model.settings.size
    is_exploring = model.settings.task == "explore"

    def stage(picture: Picture) -> Callable[[int], None]:
        key = [*dots(["growing", "buried"], [GREEN, ORANGE], "s"), *dots(["animat"], [INK], "^")]
        axes = square_map(picture, -0.5, size - 0.5, key)
        colours = ListedColormap(["none", GREEN, ORANGE])
        plants = axes.imshow(life["plants"][0].T, colours, vmin=0, vmax=2, origin="lower")
        [animat] = axes.plot([], [], color=INK, markersize=220 / size)
        side = 2 * NEAR + 1
        view = Rectangle((0, 0), side, side, fill=False, color=GREY, visible=is_exploring)
        axes.add_patch(view)

        def show(frame: int) -> None:
            x, y, is_summer = life["x"][frame], life["y"][frame], life["summer"][frame]
            plants.set_data(life["plants"][frame].T)
            animat.set(data=([x], [y]), marker=ARROWS[life["heading"][frame]])
            view.set_xy((x - side / 2, y - side / 2))
            axes.set_facecolor(SUMMER if is_summer else WINTER)
            state = f", {'summer' if is_summer else 'winter'}, energy {life['energy'][frame]}"
            axes.set_title(f"Step {frame + 1}{'' if is_exploring else state}")

        return show

    caption = "The life of the generation's best animat."
    return Scene(caption, len(life["x"]), stage, lambda p: draw_life(p, life, is_exploring))


def draw_life(picture: Picture, life: dict[str, Array], is_exploring: bool = False) -> None:
    """Draw the body and the action weights over a life. Winters are shaded."""
    body, weights = picture.subplots(2, sharex=True)
    steps = np.arange(1, len(life["x"]) + 1)
    if is_exploring:
        body.plot(steps, np.cumsum(life["event"] > 0), color=GREEN, label="plants eaten")
    else:
        body.plot(steps, life["energy"], color=BLUE, lw=1.2, label="energy")
        body.plot(steps, life["stored"], color=ORANGE, label="plants in store")
    moving, eating = life["weights"][:, :2].reshape(len(steps), -1), life["weights"][:, 2]
    weights.plot(steps, moving, color=GREY, lw=0.9)[0].set_label("for moving")
    if not is_exploring:
        weights.plot(steps, eating, color=RED)[0].set_label("for eating rather than burying")
    weights.set(xlabel="step of life", ylabel="action weights")
    for axes in (body, weights):
        _shade_winters(axes, steps, life["summer"])


def _shade_winters(axes: Axes, steps: Array, summer: Array) -> None:
    axes.fill_between(steps, 0, 1, summer == 0, color=PALE, transform=axes.get_xaxis_transform())
    axes.margins(x=0)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
