"""The look that all pictures share, and their forms as files."""

import base64
import io
import os
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from ecology.errors import RunFolderError, unknown
from ecology.folders import writing_file

INK, MUTED, FAINT = "#1f2933", "#5f6b76", "#e4e7eb"
WIDTH = 10.0  # inches, as on a slide
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.color": INK,
    "text.parse_math": False,  # a name with dollar signs in it is only a name
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": FAINT,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text, to be searched and edited
    "svg.hashsalt": "ecology",
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_LOCK = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Draw in Ecology's style, one thread at a time: Matplotlib's settings are global.

    Use it as `with styled():`, or as the decorator `@styled()`.
    """
    with _LOCK, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"(?s)Glyph \d+ .*missing from")
        yield


class Picture(Figure):
    """A Matplotlib figure, sized in inches, that needs no pyplot. Fill it inside `styled()`."""

    def __init__(self, width: float = WIDTH, height: float = 3.6, *, fit: bool = True) -> None:
        margins = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06)
        super().__init__((width, height), layout=margins if fit else None)

    @styled()
    def render(self, kind: str = "svg") -> bytes:
        """Return the contents of an "svg", "png" or "pdf" file. Equal pictures give equal bytes."""
        file = io.BytesIO()
        self.savefig(file, format=kind, metadata=_UNDATED.get(kind))
        return _NOT_XML.sub(b" ", file.getvalue()) if kind == "svg" else file.getvalue()

    def data_uri(self, kind: str = "svg") -> str:
        """Return the picture as the `src` of an `img` that needs no other file."""
        return f"data:{MEDIA_TYPES[kind]};base64,{base64.b64encode(self.render(kind)).decode()}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture in the form that the file's ending names."""
        ending, endings = Path(path).suffix.casefold(), [f".{kind}" for kind in MEDIA_TYPES]
        if ending not in endings:
            raise RunFolderError(f"{path}: {unknown('ending', ending, endings)}")
        with writing_file(Path(path)) as draft:
            draft.write_bytes(self.render(ending[1:]))

    def key(self, handles: Sequence[Artist]) -> None:
        """Put a legend of these labelled artists under the picture, and make room for it."""
        if handles:
            longest = max(len(str(handle.get_label())) for handle in handles)
            columns = max(int(self.get_figwidth() / (0.7 + 0.085 * longest)), 1)
            self.set_figheight(self.get_figheight() + 0.23 * -(-len(handles) // columns))
            self.legend(handles=handles, loc="outside lower center", ncols=columns)

    def _repr_png_(self) -> bytes:
        return self.render("png")


def short(text: str, most: int = 24) -> str:
    """Return a name on one line, cut to fit in a picture."""
    line = " ".join(text.split())
    tail = most // 4  # long names often differ only at the end
    return line if len(line) <= most else f"{line[: most - tail - 1]}…{line[len(line) - tail :]}"


def whole_numbers(axis: Axis, most: int = 6) -> None:
    """Label an axis with round whole numbers, such as 20,000."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 2.5, 5, 10], min_n_ticks=1))
    axis.set_major_formatter("{x:,.0f}")


def time_axis(
    axes: Axes, end: int, marks: Mapping[int, str] | None = None, *, small: bool = False
) -> None:
    """Make x the ticks up to `end`, with a line at each of `marks`, named unless it is `small`."""
    span = max(end, 1)
    axes.set_xlim(-0.01 * span, 1.01 * span)
    whole_numbers(axes.xaxis, 3 if small else 8)
    if not small:
        axes.set_xlabel("tick")
    # A brush in the dashboard makes thousands of strokes: one line for each step of the axis.
    shown = {tick * 200 // span: tick for tick in sorted(marks or {}, reverse=True)}
    ticks, across = sorted(shown.values()), axes.get_xaxis_transform()
    if marks:
        axes.vlines(ticks, 0, 1, MUTED, ":", linewidth=1, transform=across, zorder=1)
    free_from = -1.0
    for tick in ticks if marks and not small else ():
        name = short((marks or {})[tick])
        half = 0.006 * (len(name) + 2)
        centre = min(max(tick / span, half), 1 - half)
        if centre - half >= free_from:
            axes.text(
                centre * span,
                1.01,
                name,
                transform=across,
                ha="center",
                va="bottom",
                color=MUTED,
                style="italic",
            )
            free_from = centre + half


def say_nothing_here(axes: Axes, words: str) -> None:
    """Explain why the axes are empty."""
    axes.text(0.5, 0.5, words, transform=axes.transAxes, ha="center", va="center", color=MUTED)


def draw_lines(
    axes: Axes, lines: list[np.ndarray], colours: list[str], width: float | None = None
) -> None:
    """Draw lines of (x, y) points, a single point as a dot. Thousands take no longer than a few."""
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=width, zorder=3))
    if dots := [place for place, line in enumerate(lines) if len(line) == 1]:
        x, y = np.concatenate([lines[place] for place in dots]).T
        axes.scatter(x, y, c=[colours[place] for place in dots], zorder=3)
