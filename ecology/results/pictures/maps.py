"""The map at one tick."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba_array

from ecology.lineage.census import Frame
from ecology.lineage.graph import species_colour
from ecology.model.model import EcologyModel
from ecology.plugins.catalogue import Catalogue
from ecology.results.pictures.style import Picture, styled

MOST_ASPECT = 10  # a thinner world is stretched, or nothing could be seen on it
_CROWD = 6000


def map_aspect(model: EcologyModel) -> float:
    """Return the width of the map as drawn, over its height."""
    return min(max(model.state.width / model.state.height, 1 / MOST_ASPECT), MOST_ASPECT)


def ground_colours(frame: Frame, catalogue: Catalogue) -> np.ndarray:
    """Return red, green and blue from 0 to 1, indexed [x, y]. Plants are faint; barriers solid."""
    items = catalogue.items.values()
    ground = to_rgba_array([terrain.colour for terrain in catalogue.terrains.values()])[:, :3]
    things = to_rgba_array(["white", *(item.colour for item in items)])[:, :3]
    cover = np.array([0, *(1 if item.blocks else 0.35 for item in items)])[frame.item, None]
    colours = ground[frame.terrain] * (1 - cover) + things[frame.item] * cover
    return colours * (1 - 0.45 * frame.shade[..., None] / 255)


@styled()
def draw_map(axes: Axes, model: EcologyModel, frame: Frame | None = None) -> None:
    """Draw one of `model.survey().history.frames`, or else the map now. North is up."""
    frame = frame or model.survey().frame
    width, height = model.state.width, model.state.height
    across, up = (side * frame.stride for side in frame.terrain.shape)
    colours = ground_colours(frame, model.catalogue).transpose(1, 0, 2)
    axes.imshow(colours, origin="lower", extent=(0, across, 0, up), interpolation="nearest")
    longest = max(width, height)
    dots_across = 140 if len(frame.animals) < _CROWD else 260  # a large map needs larger dots
    diameter = max(0.8 if longest < 40 else 1.3, longest / dots_across)
    numbers, species = np.unique(frame.animals[:, 2], return_inverse=True)
    dots = EllipseCollection(
        diameter,
        diameter,
        0,
        units="x" if width >= height else "y",
        offsets=frame.animals[:, :2] + 0.5,
        offset_transform=axes.transData,
        facecolors=to_rgba_array([species_colour(number) for number in numbers])[species],
        linewidths=0,
        rasterized=True,
    )
    axes.add_collection(dots, autolim=False)
    axes.set(xlim=(0, width), ylim=(0, height), aspect=width / height / map_aspect(model))
    axes.set_axis_off()


@styled()
def map_picture(model: EcologyModel, frame: Frame | None = None) -> Picture:
    """Return the map alone, with no margin."""
    shape = map_aspect(model) ** 0.5
    picture = Picture(3.5 * shape, 3.5 / shape, fit=False)
    draw_map(picture.add_axes((0, 0, 1, 1)), model, frame)
    return picture
