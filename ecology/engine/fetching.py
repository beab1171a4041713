"""Fetching the next tile into the processor's cache, a little in each turn of the present one.

In a large world, an animal would otherwise spend most of its turn waiting for memory.
"""

from ecology.engine.cell import on_map
from ecology.engine.world import World

_CELLS_IN_CACHE = 40_000
_MARGIN = 3  # cells round a tile that its animals commonly see
Ahead = tuple[int, int, int, int, int, int]


def look_ahead(world: World, tile: int) -> Ahead:
    """Return a tile's first turn and count of animals, then its area with a margin."""
    if world.width * world.height <= _CELLS_IN_CACHE or tile >= len(world._nest_ends):
        return 0, 0, 0, 0, 0, 0
    first = world._tile_starts[tile]
    left, bottom, across, up = world._tile_area(tile // world._tiles_up, tile % world._tiles_up)
    left, bottom = (left - _MARGIN) % world.width, (bottom - _MARGIN) % world.height
    animals = world._tile_starts[tile + 1] - first
    return first, animals, left, bottom, across + 2 * _MARGIN, up + 2 * _MARGIN


def fetch(world: World, ahead: Ahead, step: int) -> None:
    """Fetch one animal's head, and one column of cells."""
    first, animals, left, bottom, across, up = ahead
    if step < animals:
        animal = world._animals[world._turns[first + step]]
        animal._whole.prefetch(0, animal._head)
    if step < across:
        index = on_map(left + step, world.width) * world.height + bottom
        world._occupants.prefetch(index, up)
        world._cell_items.prefetch(index, up)
        world._cell_terrains.prefetch(index, up)
        world._cells.prefetch(index, up)
