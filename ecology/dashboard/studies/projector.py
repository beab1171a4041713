"""Turning a running replicate into the pictures on its page."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ecology.dashboard.studies.replicate import Replicate
from ecology.results.pictures.style import Picture, short, styled, whole_numbers

_CHART_SECONDS = 0.6  # between drawings of a growing chart
_FILM_SECONDS = 12.0
_FRAME_SECONDS = (0.08, 0.4)  # the least and the most


@dataclass(frozen=True)
class View:
    """What a page shows. Pictures are data URIs, and `shown` is the step that the film is of."""

    steps: int = 0
    is_running: bool = False
    error: str = ""
    chart: str = ""
    film: str = ""
    overview: str = ""
    caption: str = ""
    shown: int = 0
    frame: int = 0
    frames: int = 0


class Projector:
    """Plays the best of the latest step, and moves on to a later one each time the film ends."""

    def __init__(self, replicate: Replicate, earlier: Sequence[Replicate]) -> None:
        self.is_playing, self.frame = True, 0
        self._replicate, self._earlier = replicate, earlier
        self._view, self._stage = View(), Picture()
        self._show: Callable[[int], None] = lambda frame: None
        self._charted, self._chart_due, self._frame_due = 0, 0.0, 0.0

    def view(self) -> View:
        """Draw what is due, and return all that there is to show."""
        replicate = self._replicate
        steps, is_running = len(replicate.history), replicate.runner.playing
        try:
            if steps > self._charted and time.monotonic() > self._chart_due:
                self._draw_chart(steps)
            if steps and not replicate.error:
                self._run_film(steps, is_running)
        except Exception as error:
            replicate.fail(error)
        return replace(self._view, steps=steps, is_running=is_running, error=replicate.error)

    def _run_film(self, steps: int, is_running: bool) -> None:
        view = self._view
        if self.is_playing and view.frames and time.monotonic() > self._frame_due:
            each = min(max(_FILM_SECONDS / view.frames, _FRAME_SECONDS[0]), _FRAME_SECONDS[1])
            self.frame += math.ceil(view.frames * each / _FILM_SECONDS / 2)
            self._frame_due = time.monotonic() + each
        has_ended = self.frame >= view.frames
        if has_ended:
            self.frame = 0
        if steps > view.shown and (has_ended or not is_running):
            self._load_scene()
        frame = min(self.frame, self._view.frames - 1)
        if frame != self._view.frame:
            with styled():
                self._show(frame)
            self._view = replace(self._view, frame=frame, film=self._stage.data_uri())

    def _load_scene(self) -> None:
        shown, scene = self._replicate.scene()
        with styled():
            self._stage, overview = Picture(4.6, 4.6, fit=False), Picture(5, 4.6)
            self._show, self.frame = scene.stage(self._stage), 0
            scene.overview(overview)
        self._view = replace(
            self._view,
            overview=overview.data_uri(),
            caption=scene.caption,
            shown=shown,
            frame=-1,
            frames=scene.frames,
        )

    @styled()
    def _draw_chart(self, steps: int) -> None:
        """Draw this replicate's curves, over the first curve of each earlier one."""
        now, picture = self._replicate, Picture(5, 4.6, fit=False)
        curves, axes = now.study.curves, picture.add_axes((0.18, 0.3, 0.78, 0.66))
        first = next(iter(curves))
        for run, measure in [
            *((now, name) for name in curves),
            *((r, first) for r in self._earlier),
        ]:
            values = run.curve(measure)
            label = curves[measure] if run is now else f"before: {short(run.label, 40)}"
            style = "-" if run is now else ":"
            axes.plot(range(1, len(values) + 1), values, style, lw=1.4, label=label)
        first_word, *words = (label.partition(" (")[0].split()[-1] for label in curves.values())
        shared = first_word if set(words) == {first_word} else "value"
        axes.set_ylabel(shared if words else curves[first])
        axes.set(xlabel=now.study.step, xlim=(0, now.total_steps), ylim=(0, None))
        axes.grid(axis="y")
        whole_numbers(axes.xaxis)
        axes.legend(loc="upper left", bbox_to_anchor=(-0.02, -0.15), labelspacing=0.2, fontsize=9)
        self._view = replace(self._view, chart=picture.data_uri())
        self._charted, self._chart_due = steps, time.monotonic() + _CHART_SECONDS
