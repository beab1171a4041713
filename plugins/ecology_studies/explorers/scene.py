"""The group's latest flight."""

from collections.abc import Callable

import numpy as np

from ecology import Picture, Scene
from ecology_studies.drawing import BLUE, GREEN, GREY, INK, ORANGE, PINK, dots, square_map
from ecology_studies.explorers.model import ROLES, ExplorersModel

ROLE_COLOURS = (BLUE, GREEN, ORANGE, PINK, GREY)


def scene(model: ExplorersModel) -> Scene:
    flight, size = model.replay(), model.settings.size
    steps, found = flight["step"], flight["found"].sum(axis=1)

    def stage(picture: Picture) -> Callable[[int], None]:
        key = [*dots(ROLES, ROLE_COLOURS), *dots(["lander"], [INK], "*")]
        axes = square_map(picture, -0.5, size - 0.5, key)
        first = flight["rocks"][0]
        rocks = axes.imshow(first.T, "Reds", vmin=0, vmax=1.3 * first.max(), origin="lower")
        axes.plot(size // 2, size // 2, "*", color=INK, markersize=14)
        explorers = axes.scatter([], [], 26, edgecolors="white", linewidths=0.6, zorder=3)

        def show(frame: int) -> None:
            rocks.set_data(flight["rocks"][frame].T)
            explorers.set_offsets(np.column_stack([flight["x"][frame], flight["y"][frame]]))
            explorers.set_facecolor([ROLE_COLOURS[role] for role in flight["role"][frame]])
            axes.set_title(f"Step {steps[frame]:,}: {found[frame]:,} rocks found")

        return show

    def overview(picture: Picture) -> None:
        rocks, battery, roles = picture.subplots(3, sharex=True)
        rocks.plot(steps, found, color=INK)
        battery.plot(steps, flight["battery"].mean(axis=1), color=INK)
        shares = [(flight["role"] == role).mean(axis=1) for role in range(len(ROLES))]
        roles.stackplot(steps, shares, colors=ROLE_COLOURS)
        rocks.set_ylabel("rocks found")
        battery.set(ylabel="mean battery", ylim=(0, None))
        roles.set(ylabel="roles", xlabel="step", ylim=(0, 1), xlim=(0, max(steps[-1], 1)))

    caption = "The group's latest flight. The ground is redder where more rocks are left."
    return Scene(caption, len(steps), stage, overview)
