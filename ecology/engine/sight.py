"""Finding what an animal has in view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecology.compiler.layout import LANES

if TYPE_CHECKING:
    from ecology.engine.animal import Animal
    from ecology.engine.world import World

_COLUMNS = 7  # with LANES rows, a block that fits in the bits of one number


def fill_targets(me: Animal, radius: int, world: World) -> None:
    """List the animal's own cell, then the animals and items that it notices.

    Most cells hold nothing, so the view is read in blocks, as one bit a cell.
    """
    width, height, x, y = world.width, world.height, me.x, me.y
    occupants, items = world._occupants, world._cell_items
    own = world._all_targets[0]
    own._index = x * height + y
    own._dx = own._dy = own._distance = own._row = 0
    own._item = items[own._index]
    own._is_adjacent = True
    own._is_unknown = False
    count = 1
    west, east = _span(x, radius, width, world.torus)
    dy, north = _span(y, radius, height, world.torus)
    while dy < north:
        bottom = y + dy + height * ((y + dy < 0) - (y + dy >= height))
        rows = _least(_least(north - dy, LANES), height - bottom)
        dx = west
        while dx < east:
            left = x + dx + width * ((x + dx < 0) - (x + dx >= width))
            columns = _least(_least(east - dx, _COLUMNS), width - left)
            held = 0
            for column in range(columns):
                index = (left + column) * height + bottom
                bits = occupants.positive_bits(index) | items.positive_bits(index)
                held |= (bits & ((1 << rows) - 1)) << (column * LANES)
            if (dx <= 0) & (dx + columns > 0) & (dy <= 0) & (dy + rows > 0):
                held &= ~(1 << (-dx * LANES - dy))
            while held:
                bit = ((held & -held) - 1).bit_count()
                held &= held - 1
                column, row = bit >> 3, bit & (LANES - 1)
                count += _add(me, count, left + column, bottom + row, dx + column, dy + row, world)
            dx += columns
        dy += rows
    world._targets_length = count


def _add(me: Animal, place: int, x: int, y: int, dx: int, dy: int, world: World) -> bool:
    """Describe a cell as a target, and tell whether the animal notices it."""
    target, index = world._all_targets[place], x * world.height + y
    occupant = world._occupants[index]
    distance = abs(dx) if abs(dx) > abs(dy) else abs(dy)
    target._index = index
    target._dx = dx
    target._dy = dy
    target._distance = distance
    target._row = occupant * (occupant > 0)
    target._item = world._cell_items[index] * (occupant <= 0)
    target._is_adjacent = (distance == 1) & (not world._is_walled_off(me.x, me.y, x, y))
    target._is_unknown = target._is_missed = False
    world._notice(me, target)
    return not target._is_missed


def _span(centre: int, radius: int, side: int, torus: bool) -> tuple[int, int]:
    """Return the range of offsets in view: on the map, and each cell once, the short way round."""
    if torus:
        return -_least(radius, (side - 1) >> 1), _least(radius, side >> 1) + 1
    return -_least(radius, centre), _least(radius + 1, side - centre)


def _least(a: int, b: int) -> int:
    return a if a < b else b
