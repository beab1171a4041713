"""A cell of the grid, as plugin functions see it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ecology.compiler.layout import Row

if TYPE_CHECKING:
    from ecology.engine.animal import Animal

EMPTY = 0
NEST = -1  # kept for an animal that is born at the end of the tick


class Cell(Row):
    """A place. Each layer that a part declares is here too."""

    x: int
    y: int
    terrain: Any
    """Compare it with a `Terrain`."""
    item: Any
    """Compare it with an `Item`; 0 is no item."""
    seed: Any
    """The item that regrows here, or 0."""

    @property
    def ground(self) -> Any:
        """The terrain's properties, and `passable`."""
        return self._world._terrains[self.terrain]

    @property
    def is_barrier(self) -> bool:
        """Whether the terrain or an item keeps animals out."""
        return self._world._blocking[self.item] | (not self.ground.passable)

    @property
    def has_animal(self) -> bool:
        """Whether an animal stands here."""
        return self._occupant > EMPTY

    @property
    def animal(self) -> Animal:
        """The animal that stands here."""
        if self._occupant <= EMPTY:
            raise ValueError("this cell holds no animal; ask cell.has_animal first")
        return self._world._animals[self._occupant]

    def at(self, dx: int, dy: int) -> Cell:
        """Return the cell at an offset. Past the edge of a walled world, that is the edge."""
        world = self._world
        x = world._wrapped(self.x + dx, world.width)
        y = world._wrapped(self.y + dy, world.height)
        world._check_reach(x, y, 0)
        return world._cells[x * world.height + y]

    def _is_open_towards(self, other: Cell) -> bool:
        """Tell whether there is a way to a neighbour: a diagonal needs an open cell beside it."""
        if self.x == other.x or self.y == other.y:
            return True
        cells, height = self._world._cells, self._world.height
        one, another = cells[self.x * height + other.y], cells[other.x * height + self.y]
        return not (one.is_barrier & another.is_barrier)

    def _leads_to(self, other: Cell) -> bool:
        """Tell whether an animal here could step onto a neighbour."""
        return other._occupant == EMPTY and not other.is_barrier and self._is_open_towards(other)
