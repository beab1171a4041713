"""Snapshots of one run, within a memory budget. The ticks between them are replayed."""

import bisect
import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from operator import attrgetter

from ecology.model.model import EcologyModel
from ecology.model.snapshot import Snapshot
from ecology.plugins.loading import Plugin
from ecology.scenario.schema import Scenario

MEMORY = 256 * 2**20  # bytes
_SPACING = 200  # ticks; a snapshot takes as long as three to five
_MOST_SNAPSHOTS = 200
_tick_of = attrgetter("tick")


@dataclass(frozen=True)
class Design:
    """All that decides a run. The first `planned` strokes came with the scenario."""

    scenario: Scenario
    plugins: tuple[Plugin, ...]
    planned: int

    def has_parts_of(self, other: "Design") -> bool:
        """Tell whether two designs differ at most in strokes that cannot bring in other parts."""

        def kinds(design: Design) -> set[tuple[str | None, str | None]]:
            return {(s.animals, s.brain) for s in design.scenario.paint if s.animals}

        return self._has_rules_of(other) and kinds(self) == kinds(other)

    def first_difference(self, other: "Design") -> float:
        """Return the first tick at which two designs may give different worlds or species."""
        if not self._has_rules_of(other):
            return 0
        pairs = zip_longest(self.scenario.paint, other.scenario.paint)
        changed = [stroke for pair in pairs if pair[0] != pair[1] for stroke in pair if stroke]
        return min((stroke.tick or 0 for stroke in changed), default=math.inf)

    def _has_rules_of(self, other: "Design") -> bool:
        ours, theirs = (d.scenario.model_copy(update={"paint": []}) for d in (self, other))
        return ours == theirs and self.plugins == other.plugins


class Snapshots:
    """Each snapshot comes after every stroke of its tick. Recent ones are kept closest together."""

    def __init__(self, memory: int = MEMORY, snapshots: Iterable[Snapshot] = ()) -> None:
        self._memory, self._snapshots = memory, list(snapshots)
        self.bytes = sum(map(_bytes_of, self._snapshots))
        """The memory that the snapshots' arrays take."""

    def before(self, tick: float) -> "Snapshots":
        """Return the part that a change at this tick leaves true."""
        return Snapshots(self._memory, (s for s in self._snapshots if s.tick < tick))

    def latest(self, tick: int) -> Snapshot | None:
        """Return the last snapshot at or before a tick."""
        place = bisect.bisect_right(self._snapshots, tick, key=_tick_of)
        return self._snapshots[place - 1] if place else None

    def offer(self, model: EcologyModel) -> None:
        """Take a snapshot, if there is no recent one."""
        latest = self.latest(model.tick)
        if model.tick - (latest.tick if latest else 0) >= _SPACING:
            self.keep(model.snapshot())

    def keep(self, snapshot: Snapshot) -> None:
        """Add a snapshot, and drop those that will be missed least."""
        snapshots = self._snapshots
        bisect.insort(snapshots, snapshot, key=_tick_of)
        self.bytes += _bytes_of(snapshot)
        while len(snapshots) > 1 and (
            len(snapshots) > _MOST_SNAPSHOTS or self.bytes > self._memory
        ):
            ticks = [0, *map(_tick_of, snapshots)]
            losses = [
                (after - before) / math.sqrt(abs(snapshot.tick - tick) or 1e-9)
                for before, tick, after in zip(ticks, ticks[1:], ticks[2:], strict=False)
            ]
            self.bytes -= _bytes_of(snapshots.pop(losses.index(min(losses))))


def _bytes_of(snapshot: Snapshot) -> int:
    return sum(array.nbytes for array in snapshot.arrays.values())
