"""A thing that an animal perceives, as plugin functions see it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ecology.compiler.layout import Row

if TYPE_CHECKING:
    from ecology.engine.animal import Animal
    from ecology.engine.cell import Cell


class Target(Row):
    """An animal, an item, something unknown, or the bare ground underfoot.

    Every condition can be read here too, as `is_NAME`.
    """

    dx: int
    dy: int
    """The offset from where the animal looked, the short way round."""
    distance: int
    """In steps, diagonal ones included."""
    item: Any
    """The item perceived, or 0. An animal hides the item that it stands on."""
    is_adjacent: bool
    """Underfoot, or next to the animal with no barrier between."""
    is_unknown: bool
    note: int
    """A whole number for the brain's own use during this turn."""
    _index: int
    _row: int

    @property
    def is_animal(self) -> bool:
        """Whether an animal is perceived."""
        return self._row > 0

    @property
    def is_ground(self) -> bool:
        """Whether this is the animal's own cell, with no item on it."""
        return (self.distance == 0) & (self.item == 0)

    @property
    def animal(self) -> Animal:
        """The animal perceived."""
        if self._row <= 0:
            raise ValueError("this target is not an animal; ask target.is_animal first")
        return self._world._animals[self._row]

    @property
    def cell(self) -> Cell:
        """The cell where it is."""
        return self._world._cells[self._index]

    def blur(self, when: bool = True) -> None:
        """In `on_notice`: the onlooker perceives only that something is there, if `when` holds."""
        self._row *= not when
        self._item *= not when
        self._is_unknown |= when

    def miss(self) -> None:
        """In `on_notice`: the onlooker perceives nothing there."""
        self._is_missed = True

    def _copy(self, other: Target) -> None:
        """Copy slot by slot: a wide read of slots that were only just written stalls."""
        self._index, self._row, self._item = other._index, other._row, other.item
        self._dx, self._dy, self._distance = other.dx, other.dy, other.distance
        self._is_adjacent, self._is_unknown = other.is_adjacent, other.is_unknown
        self.note = other.note
