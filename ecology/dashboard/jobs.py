"""Running many replicates from a page, which shows how far they are and can stop them."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import solara

from ecology.dashboard.faults import fault_text
from ecology.dashboard.session import COMPILING
from ecology.dashboard.sheets import controls, error_box
from ecology.experiments.runner import Progress

_IDLE = "It uses all cores, is kept under runs/, and goes on where it was stopped."
_CALM = 0.2  # seconds between updates of the count


@dataclass(frozen=True)
class JobState:
    """What a page shows of a job. It has a way to `stop` for as long as it is busy."""

    status: str = _IDLE
    share: float | None = None
    stop: Callable[[], None] | None = None
    error: str = ""
    result: Any = None


class Job:
    """Work in a thread. Give `watch` and `say_compiling` to `run_experiment` or `run_study`."""

    def __init__(self, show: Callable[[JobState], None]) -> None:
        self.is_abandoned = False
        """Whether its page has gone."""
        self._show, self._is_stopped = show, False
        self._state = JobState(stop=self.stop)
        self._count, self._due = _IDLE, 0.0
        self._beginnings: dict[Path, float] = {}  # a study runs its pilots in a second folder

    @property
    def is_busy(self) -> bool:
        """Whether the work has yet to end."""
        return self._state.stop is not None

    def say(self, status: str) -> None:
        """Tell the page what is being done."""
        self._update(status=f"{status}…", share=None)

    def say_compiling(self) -> None:
        """Explain the wait before the first replicate."""
        self.say(COMPILING)

    def watch(self, progress: Progress) -> bool:
        """Show the progress, and return whether to stop."""
        self._beginnings.setdefault(progress.folder, time.monotonic())
        failed = f", of which {progress.failed:,} failed," if progress.failed else ""
        done = f"{progress.done:,} of {progress.total:,} replicates"
        self._count = f"{done}{failed} in {progress.folder}"
        if progress.done == progress.total:
            self.say("Writing the report")
        elif time.monotonic() > self._due and not self._is_stopped:
            self._due = time.monotonic() + _CALM
            status = self._count + self._time_left(progress)
            self._update(status=status, share=progress.done / progress.total)
        return self._is_stopped

    def stop(self) -> None:
        """Drop the replicates that are running. Those that have finished are kept."""
        self._is_stopped = True

    def abandon(self) -> None:
        """Stop, and show nothing more."""
        self.is_abandoned = self._is_stopped = True

    def run(self, work: Callable[..., Any], *arguments: Any) -> None:
        """Call `work(self, *arguments)`, and show what it returns or why it failed."""
        try:
            self._update(result=work(self, *arguments), status=self._count, stop=None)
        except Exception as error:  # the page must outlive any fault
            self._update(error=fault_text(error), status=self._count, stop=None)

    def _time_left(self, progress: Progress) -> str:
        if progress.done == progress.resumed:
            return ""
        taken = time.monotonic() - self._beginnings[progress.folder]
        each = taken / (progress.done - progress.resumed)
        return f", with about {math.ceil(each * (progress.total - progress.done) / 60):,} min to go"

    def _update(self, **changes: Any) -> None:
        self._state = replace(self._state, **changes)
        if not self.is_abandoned:
            self._show(self._state)


def use_job() -> tuple[JobState, Callable[..., None]]:
    """Return a job's state, and `start(work, *arguments)`. Leaving the page stops the job."""
    state, set_state = solara.use_state(JobState())
    latest = solara.use_ref(cast(Job | None, None))
    solara.use_effect(lambda: lambda: latest.current.abandon() if latest.current else None, [])

    def start(work: Callable[..., Any], *arguments: Any) -> None:
        if latest.current is None or not latest.current.is_busy:  # a double click starts one
            job = latest.current = Job(set_state)
            job.say("Starting")
            threading.Thread(target=job.run, args=(work, *arguments), daemon=True).start()

    return state, start


@solara.component
def JobControls(state: JobState, children: Any = ()) -> None:
    """The buttons in `children`, which give way to a Stop button and a bar while the job runs."""
    with controls():
        if state.stop:
            solara.Button("Stop", state.stop, outlined=True)
            bar = {"value": 100 * (state.share or 0), "indeterminate": state.share is None}
            solara.v.ProgressLinear(color="#17694f", height=8, rounded=True, **bar)
        else:
            solara.Div(children=list(children), classes=["sheet-controls"])
        solara.Text(state.status, classes=["hint"])
    error_box(state.error)
