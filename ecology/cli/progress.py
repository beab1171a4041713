"""Progress on standard error, and stopping cleanly."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STOPS = (signal.SIGINT, signal.SIGTERM)
_ECHO_SECONDS = 1.0  # `timeout` and other wrappers pass one signal on twice


def say(message: str) -> None:
    """Print a line that is not part of the result."""
    print(message, file=sys.stderr, flush=True)


def say_compiling() -> None:
    """Explain the one long wait."""
    say("Compiling these plugins. This takes some seconds, and only the first time.")


class Watcher:
    """Moves the bar, and asks the run to stop once a signal has come."""

    def __init__(self, bar: Any, first: int, last: int) -> None:
        self._bar, self._first = bar, first
        self._task = bar.add_task("", total=last - first, tick=first, last=last, animals="")
        self.signal, self._heard_at = 0, 0.0

    def __call__(self, model: Any) -> bool:
        done, animals = model.tick - self._first, f"{model.population:,} animals"
        self._bar.update(self._task, completed=done, tick=model.tick, animals=animals)
        return bool(self.signal)

    def hear(self, number: int, frame: object) -> None:
        """Note a signal. A later one ends the program at once."""
        if not self.signal:
            self.signal, self._heard_at = number, time.monotonic()
        elif time.monotonic() > self._heard_at + _ECHO_SECONDS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)


@contextmanager
def watching(first: int, last: int) -> Iterator[Watcher]:
    """Show a bar for a run between two ticks."""
    from rich import console, progress

    columns = [
        progress.TextColumn("tick {task.fields[tick]:,} of {task.fields[last]:,}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[animals]}"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    ]
    errors = console.Console(stderr=True)
    with progress.Progress(*columns, console=errors, refresh_per_second=4) as bar:
        watcher = Watcher(bar, first, last)
        before = [signal.signal(number, watcher.hear) for number in _STOPS]
        try:
            yield watcher
        finally:
            for number, handler in zip(_STOPS, before, strict=True):
                signal.signal(number, handler)
