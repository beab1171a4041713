"""Following species from census to census, by descent.

An analysis only sorts the animals of one census into groups. Here each group is matched to the
species that its members, or their mothers' line, had at the census before. Every animal carries a
*line*: its species' number, or a negative number while it is in a group that may be splitting off.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

NEW = 0  # the line of a founder that no census has seen


@dataclass
class Species:
    """A node of the lineage. It lives from `born` up to, but not including, `ended`."""

    born: int
    parent: int | None = None
    ended: int | None = None
    fate: str = "living"
    fused_into: int | None = None


@dataclass(frozen=True)
class Pending:
    """A line that is apart from `species`, or a species that is mixed with it, and since when."""

    species: int
    since: int
    censuses: int = 0


@dataclass(frozen=True)
class Change:
    """A confirmed split or fusion: from `since` on, `old` was really `heir`, but for `lines`."""

    since: int
    old: int
    heir: int
    lines: dict[int, int]


@dataclass
class Tracker:
    """Knows every species so far, and the splits and fusions that are not yet confirmed."""

    min_size: int
    confirm: int
    species: dict[int, Species] = field(default_factory=dict)
    splitting: dict[int, Pending] = field(default_factory=dict)
    fusing: dict[int, Pending] = field(default_factory=dict)
    last_line: int = 0

    def species_of(self, lines: np.ndarray) -> np.ndarray:
        """Return the species of each line."""
        species = lines.copy()
        for line, pending in self.splitting.items():
            species[lines == line] = pending.species
        return species

    def sort(self, tick: int, groups: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """Return each animal's line, given its group now and its line by descent."""
        codes = (groups.astype(np.int64) << 32) + lines
        _, first, kind, counts = np.unique(codes, True, True, True)
        kinds = list(zip(groups[first].tolist(), lines[first].tolist(), strict=True))
        members: dict[int, Counter[int]] = defaultdict(Counter)
        for (group, line), count in zip(kinds, counts.tolist(), strict=True):
            members[group][line] = count
        renamed = self._match(tick, members)
        return np.array([renamed[kind] for kind in kinds], np.int64)[kind]

    def settle(self, lines: np.ndarray) -> list[Change]:
        """Confirm what has held for long enough, and rename `lines` in place to match."""
        changes = []
        ready = {line: p for line, p in self.splitting.items() if p.censuses >= self.confirm}
        for old, since in sorted({(p.species, p.since) for p in ready.values()}):
            heir = self._found(since, old)
            born = {line: self._found(since, old) for line, p in ready.items() if p.species == old}
            self._end(old, since, "split")
            changes.append(Change(since, old, heir, born))
            self._rename(changes[-1], lines)
        for old, pending in list(self.fusing.items()):
            if pending.censuses >= self.confirm:
                self._end(old, pending.since, "fused", pending.species)
                changes.append(Change(pending.since, old, pending.species, {}))
                self._rename(changes[-1], lines)
        return changes

    def _match(self, tick: int, members: dict[int, Counter[int]]) -> dict[tuple[int, int], int]:
        """Return the new line for each pair of group and old line."""
        was = {line: pending.species for line, pending in self.splitting.items()}
        by_species = {group: Counter[int]() for group in members}
        for group, lines in members.items():
            for line, count in lines.items():
                by_species[group][was.get(line, line)] += count
        homes = self._homes(members, by_species)
        for number, species in self.species.items():
            if species.ended is None and number not in homes:
                self._end(number, tick, "extinct")
        were_splitting, self.splitting = self.splitting, {}
        were_fusing, self.fusing = self.fusing, {}
        renamed = {}
        for group in sorted(members, key=lambda group: -members[group].total()):
            here = [number for number, _ in by_species[group].most_common()]
            residents = [number for number in here if homes.get(number) == group]
            owner, kept = (residents or here)[0], residents
            if residents:
                for guest in residents[1:]:
                    self.fusing[guest] = _continued(were_fusing.get(guest), owner, tick)
            elif owner == NEW:
                owner = self._found(tick, None)
            elif min(members[group].total(), members[homes[owner]].total()) >= self.min_size:
                line = members[group].most_common(1)[0][0]
                pending = _continued(were_splitting.pop(line, None), owner, tick)
                if pending.censuses == 1:
                    line = self.last_line = self.last_line - 1
                owner, self.splitting[line] = line, pending
            else:
                kept = [number for number in here if number != NEW]  # strays stay what they were
            for line in members[group]:
                number = was.get(line, line)
                renamed[group, line] = number if number in kept else owner
        return renamed

    def _homes(
        self, members: dict[int, Counter[int]], by_species: dict[int, Counter[int]]
    ) -> dict[int, int]:
        """Return for each species the group that carries it on: where its main line is, if big."""
        best: dict[int, tuple[int, int, int]] = {}
        for group, counts in by_species.items():
            is_big = members[group].total() >= self.min_size
            for number, count in counts.items():
                main = members[group][number] * is_big
                claim = (main * (2 * main >= self.min_size), count, group)
                best[number] = max(best.get(number, claim), claim)
        return {number: claim[-1] for number, claim in best.items() if number != NEW}

    def _found(self, tick: int, parent: int | None) -> int:
        self.species[len(self.species) + 1] = Species(tick, parent)
        return len(self.species)

    def _end(self, number: int, tick: int, fate: str, fused_into: int | None = None) -> None:
        species = self.species[number]
        species.ended, species.fate, species.fused_into = tick, fate, fused_into

    def _rename(self, change: Change, lines: np.ndarray) -> None:
        for line, pending in list(self.splitting.items()):
            if pending.species != change.old:
                continue
            del self.splitting[line]
            if change.lines and line not in change.lines:
                self.splitting[line] = Pending(change.heir, pending.since, pending.censuses)
            else:
                lines[lines == line] = change.lines.get(line, change.heir)
        lines[lines == change.old] = change.heir
        self.fusing = {n: p for n, p in self.fusing.items() if change.old not in (n, p.species)}


def _continued(pending: Pending | None, species: int, tick: int) -> Pending:
    if pending is None or pending.species != species:
        return Pending(species, tick, 1)
    return Pending(species, pending.since, pending.censuses + 1)
