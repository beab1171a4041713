"""What the studies' pictures have in common."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ecology import Evidence, Picture

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PINK, SKY, GREY, INK, PALE = "#cc79a7", "#56b4e9", "#8a949e", "#1f2933", "#eef1f3"
BAND = "Lines are means over the replicates, and bands their 95% intervals."


def draw_curve(
    axes: Axes, data: Evidence, treatment: str, measure: str, colour: str, **style: Any
) -> Line2D:
    """Draw a measure's mean over the replicates, with its interval."""
    band = data.band(treatment, measure)
    axes.fill_between(band["tick"], band["low"], band["high"], color=colour, alpha=0.18, lw=0)
    axes.margins(x=0)
    style.setdefault("lw", 1.4)
    return axes.plot(band["tick"], band["mean"], color=colour, **style)[0]


def dots(names: Iterable[str], colours: Iterable[str], marker: str = "o") -> list[Line2D]:
    """Return the entries of a legend."""
    pairs = zip(names, colours, strict=True)
    return [Line2D([], [], ls="", marker=marker, color=c, label=name) for name, c in pairs]


def square_map(picture: Picture, low: float, high: float, key: list[Line2D]) -> Axes:
    """Return bare axes for a square world, with a legend under them."""
    axes = picture.add_axes((0.09, 0.125, 0.82, 0.82), xticks=[], yticks=[], aspect="equal")
    axes.set(xlim=(low, high), ylim=(low, high))
    axes.spines[:].set_visible(True)
    picture.legend(handles=key, loc="lower center", ncols=3, handletextpad=0, columnspacing=0.8)
    return axes
