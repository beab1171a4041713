"""The record of a run: its censuses, its species, and the map at the moments that matter."""

import copy
from dataclasses import dataclass, field, replace

import numpy as np

from ecology.engine.state import State
from ecology.lineage.census import Census, Frame, count, take_frame
from ecology.lineage.population import Population
from ecology.lineage.tracker import NEW, Change, Tracker

MOST_FRAMES = 40


@dataclass
class History:
    """What one analysis has made of a run. `lines` belongs to the animals of the last census."""

    tracker: Tracker
    censuses: list[Census] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    lines: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    def copy(self) -> "History":
        """Return a history that can go on without changing this one."""
        tracker = copy.deepcopy(self.tracker)
        return History(tracker, list(self.censuses), list(self.frames), self.lines)

    def lines_by_descent(self, origins: np.ndarray) -> np.ndarray:
        """Return the lines of animals with these origins. `NO_ORIGIN`, being -1, gives `NEW`."""
        return np.append(self.lines, NEW)[origins]

    def record(
        self, state: State, population: Population, groups: np.ndarray, *, scheduled: bool
    ) -> None:
        """Add a census. One that is not `scheduled` confirms nothing."""
        tracker = self.tracker
        by_descent = self.lines_by_descent(state.origins[population.rows])
        self.lines = tracker.sort(state.tick, groups, by_descent)
        if self.censuses and self.censuses[-1].tick == state.tick:
            self.censuses.pop()  # a stroke has changed the world since
        self.censuses.append(count(state, population, self.lines, tracker.species_of(self.lines)))
        changes = tracker.settle(self.lines) if scheduled else []
        for change in changes:
            self._backdate(change)
        has_split = any(change.is_split for change in changes)
        if not self.frames or (has_split and len(self.frames) < MOST_FRAMES):
            self.frames.append(take_frame(state, population, tracker.species_of(self.lines)))

    def _backdate(self, change: Change) -> None:
        """Rewrite the censuses since a change began, so that the tables agree with the tree."""
        for index in range(max(len(self.censuses) - self.tracker.confirm, 0), len(self.censuses)):
            census = self.censuses[index]
            if census.tick >= change.since:
                species = [
                    change.species_of(line) if number == change.old else number
                    for line, number in zip(census.lines, census.species, strict=True)
                ]
                self.censuses[index] = replace(census, species=species)
