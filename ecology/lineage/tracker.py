"""Following species from census to census, by descent.

An analysis only sorts the animals of one census into groups. Here each group is matched to the
species that its members, or their mothers' line, had at the census before. Every animal carries a
*line*: its species' number, or a negative number while it is in a group that may be splitting off.

Each species has one *home*, the group that carries it on. So a group is one of these:

- home to one species: nothing has changed;
- home to several: they may be fusing;
- home to none, and mostly new founders: a new root;
- home to none, and large: it may be splitting off;
- home to none, and small: strays, who keep their species.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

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
    """A line that is apart from `species`, or a species that is mixed with it, and since when.

    A line may have come off others that are still pending: `stems` has them, the nearest first.
    """

    species: int
    since: int
    censuses: int = 1
    stems: list[int] = field(default_factory=list)

    def continued(self) -> "Pending":
        """Return this, seen at one more census."""
        return replace(self, censuses=self.censuses + 1)


@dataclass(frozen=True)
class Change:
    """A confirmed split or fusion: from `since` on, `old` was really `heir`, but for `lines`."""

    since: int
    old: int
    heir: int
    lines: dict[int, int]

    @property
    def is_split(self) -> bool:
        """Whether it is a split, and not a fusion."""
        return bool(self.lines)

    def species_of(self, line: int) -> int:
        """Return the species that takes over a line of `old`."""
        return self.lines.get(line, self.heir)


@dataclass(eq=False)
class _Group:
    """The animals that an analysis has put together, counted by their descent."""

    lines: Counter[int] = field(default_factory=Counter)
    species: Counter[int] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        return self.lines.total()


@dataclass
class Tracker:
    """Knows every species so far, and the splits (by line) and fusions that are not confirmed."""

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
        pairs = (groups.astype(np.int64) << 32) + lines
        _, first, pair, counts = np.unique(
            pairs, return_index=True, return_inverse=True, return_counts=True
        )
        cohorts = np.column_stack([groups[first], lines[first], self.species_of(lines[first])])
        found: dict[int, _Group] = defaultdict(_Group)
        for (group, line, species), count in zip(cohorts.tolist(), counts.tolist(), strict=True):
            found[group].lines[line] += count
            found[group].species[species] += count
        fates = self._match(tick, list(found.values()))
        new_lines = [fates[found[group]][species] for group, _, species in cohorts.tolist()]
        return np.array(new_lines, np.int64)[pair]

    def settle(self, lines: np.ndarray) -> list[Change]:
        """Confirm what has held for long enough, and rename `lines` in place to match."""
        changes = []
        ripe = {(p.species, p.since) for p in self.splitting.values() if self._is_ripe(p)}
        for old, since in sorted(ripe):
            changes.append(self._split(old, since))
            self._apply(changes[-1], lines)
        for old, pending in list(self.fusing.items()):
            if self._is_ripe(pending):
                self._end(old, pending.since, "fused", pending.species)
                changes.append(Change(pending.since, old, pending.species, {}))
                self._apply(changes[-1], lines)
        return changes

    def _match(self, tick: int, groups: list[_Group]) -> dict[_Group, dict[int, int]]:
        """Return for each group the line that its animals of each species now get."""
        homes = self._homes(groups)
        for number, species in self.species.items():
            if species.ended is None and number not in homes:
                self._end(number, tick, "extinct")
        were_splitting, self.splitting = self.splitting, {}
        were_fusing, self.fusing = self.fusing, {}
        fates = {}
        for group in sorted(groups, key=lambda group: -group.size):
            present = [number for number, _ in group.species.most_common()]
            commonest = present[0]
            unchanged = [number for number in present if homes.get(number) is group]
            if unchanged:
                line = self._mix(tick, unchanged, were_fusing)
            elif commonest == NEW:
                line = self._found(tick, None)
            elif min(group.size, homes[commonest].size) >= self.min_size:
                line = self._part(tick, group, commonest, were_splitting)
            else:
                line, unchanged = commonest, [number for number in present if number != NEW]
            fates[group] = {number: number if number in unchanged else line for number in present}
        return fates

    def _homes(self, groups: list[_Group]) -> dict[int, _Group]:
        """Return each species' home: where its main line is, or if that is too few, most of it."""
        homes: dict[int, _Group] = {}

        def claim(group: _Group, number: int) -> tuple[int, int]:
            main = group.lines[number]
            is_enough = group.size >= self.min_size and 2 * main >= self.min_size
            return main if is_enough else 0, group.species[number]

        for group in groups:
            for number in group.species.keys() - {NEW}:
                if number not in homes or claim(group, number) > claim(homes[number], number):
                    homes[number] = group
        return homes

    def _mix(self, tick: int, residents: list[int], were_fusing: dict[int, Pending]) -> int:
        """Return the host of species that share a home: the commonest when they first met."""
        guests = {n for n in residents if n in were_fusing and were_fusing[n].species in residents}
        host = next(number for number in residents if number not in guests)
        for guest in residents:
            if guest in guests and were_fusing[guest].species == host:
                self.fusing[guest] = were_fusing[guest].continued()
            elif guest != host:
                self.fusing[guest] = Pending(host, tick)
        return host

    def _part(self, tick: int, group: _Group, species: int, before: dict[int, Pending]) -> int:
        """Return the line of a group that is apart from its species. Larger groups ask first."""
        [(line, _)] = group.lines.most_common(1)
        was_apart = line in before and before[line].species == species
        if was_apart and line not in self.splitting:
            self.splitting[line] = before[line].continued()
            return line
        self.last_line -= 1
        stems = [line, *before[line].stems] if was_apart else []
        self.splitting[self.last_line] = Pending(species, tick, stems=stems)
        return self.last_line

    def _is_ripe(self, pending: Pending) -> bool:
        return pending.censuses >= self.confirm

    def _split(self, old: int, since: int) -> Change:
        """End a species. Its main line and each ripe line become daughters."""
        self._end(old, since, "split")
        heir = self._found(since, old)
        apart = {line: p for line, p in self.splitting.items() if p.species == old}
        daughters = {line: self._found(since, old) for line, p in apart.items() if self._is_ripe(p)}
        followers = {
            line: next((daughters[stem] for stem in pending.stems if stem in daughters), heir)
            for line, pending in apart.items()
        }
        return Change(since, old, heir, followers | daughters)

    def _apply(self, change: Change, lines: np.ndarray) -> None:
        lines[lines == change.old] = change.heir
        for line, pending in list(self.splitting.items()):
            if pending.species == change.old and self._is_ripe(pending):
                lines[lines == line] = change.species_of(line)
                del self.splitting[line]
            elif pending.species == change.old:
                self.splitting[line] = replace(pending, species=change.species_of(line))
        self.fusing = {n: p for n, p in self.fusing.items() if change.old not in (n, p.species)}

    def _found(self, tick: int, parent: int | None) -> int:
        self.species[len(self.species) + 1] = Species(tick, parent)
        return len(self.species)

    def _end(self, number: int, tick: int, fate: str, fused_into: int | None = None) -> None:
        species = self.species[number]
        species.ended, species.fate, species.fused_into = tick, fate, fused_into
