"""A seasonal world."""

from ecology import Cell, Process, Setting, World


def wither(cell: Cell, world: World) -> None:
    year = world.winters
    is_winter = world.tick % (year.summer + year.winter) >= year.summer
    if is_winter and cell.item == cell.seed and not cell.is_barrier:
        cell.item = 0


WINTERS = Process(
    "winters",
    help="Plants that regrow wither in winter.",
    on_cell=wither,
    rate="withering",
    settings=[
        Setting("summer", 150, "The length of a summer.", unit="ticks", low=1, high=10**8),
        Setting("winter", 150, "The length of a winter.", unit="ticks", low=0, high=10**8),
        Setting("withering", 0.03, "How quickly they wither.", unit="a cell a tick", low=0, high=1),
    ],
    optional=True,
)
