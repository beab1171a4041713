"""Finding what an animal has in view.

Noticing an animal is dear, and most turns need none. So items and animals are found separately.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ecology.compiler.layout import LANES, RUNS
from ecology.engine.cell import on_map

if TYPE_CHECKING:
    from ecology.engine.animal import Animal
    from ecology.engine.world import World

_EACH_COLUMN = sum(1 << column * LANES for column in range(RUNS))


def glance(me: Animal, radius: int, world: World) -> None:
    """List the animal's own cell, then the items that it notices."""
    own = world._all_targets[0]
    own._index = me.x * world.height + me.y
    own._dx = own._dy = own._distance = own._row = 0
    own._item = world._cell_items[own._index]
    own._is_adjacent = True
    own._is_unknown = False
    world._targets_length = 1
    world._eye_x, world._eye_y, world._glanced_radius = me.x, me.y, radius
    _scan(me, radius, False, world)


def look_closer(me: Animal, world: World) -> None:
    """Add the animals that the last glance left out, unless that has been done."""
    radius, world._glanced_radius = world._glanced_radius, 0
    if radius > 0:
        _scan(me, radius, True, world)


def _scan(me: Animal, radius: int, for_animals: bool, world: World) -> None:
    """Most cells hold nothing, so the view is read in blocks, as one bit a cell."""
    width, height, x, y = world.width, world.height, world._eye_x, world._eye_y
    west, east = _span(x, radius, width, world.torus)
    dy, north = _span(y, radius, height, world.torus)
    while dy < north:
        bottom = on_map(y + dy, height)
        rows = _least(_least(north - dy, LANES), height - bottom)
        dx = west
        while dx < east:
            left = on_map(x + dx, width)
            columns = _least(_least(east - dx, RUNS), width - left)
            if for_animals:
                held = world._occupants.positive_bits(left * height + bottom, height)
            else:
                held = world._cell_items.positive_bits(left * height + bottom, height)
            held &= ((1 << rows) - 1) * (_EACH_COLUMN >> (RUNS - columns) * LANES)
            if (dx <= 0) & (dx + columns > 0) & (dy <= 0) & (dy + rows > 0):
                held &= ~(1 << (-dx * LANES - dy))
            while held:
                bit = (~held & (held - 1)).bit_count()
                held &= held - 1
                column, row = bit >> 3, bit & (LANES - 1)
                _add(me, left + column, bottom + row, dx + column, dy + row, for_animals, world)
            dx += columns
        dy += rows


def _add(me: Animal, x: int, y: int, dx: int, dy: int, is_animal: bool, world: World) -> None:
    """Describe a cell as a target, and list it if the animal notices it."""
    place, index = len(world.targets), x * world.height + y
    occupant = world._occupants[index]
    if occupant == me._row if is_animal else occupant > 0:  # an animal hides an item
        return
    target, distance = world._all_targets[place], abs(dx) if abs(dx) > abs(dy) else abs(dy)
    target._index = index
    target._dx = dx
    target._dy = dy
    target._distance = distance
    target._row = occupant * is_animal
    target._item = world._cell_items[index] * (not is_animal)
    is_walled_off = world._is_walled_off(world._eye_x, world._eye_y, x, y)
    target._is_adjacent = (distance == 1) & (not is_walled_off)
    target._is_unknown = target._is_missed = False
    world._notice(me, target)
    world._targets_length = place + (not target._is_missed)


def _span(centre: int, radius: int, side: int, torus: bool) -> tuple[int, int]:
    """Return the range of offsets in view: on the map, and each cell once, the short way round."""
    if torus:
        return -_least(radius, (side - 1) >> 1), _least(radius, side >> 1) + 1
    return -_least(radius, centre), _least(radius + 1, side - centre)


def _least(a: int, b: int) -> int:
    return a if a < b else b
