"""A world of a few cells, drawn as text, whose animals can be put through their paces."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ecology import limits
from ecology.engine import tick
from ecology.engine.animal import Animal
from ecology.engine.target import Target
from ecology.errors import ScenarioError, unknown
from ecology.model.mesa_views import AnimalAgent
from ecology.model.model import EcologyModel
from ecology.plugins.catalogue import Catalogue
from ecology.plugins.loading import load_extras
from ecology.scenario.assembly import assemble
from ecology.scenario.files import load_scenario

LEGEND: dict[str, str | Sequence[str]] = {
    ".": (),
    "*": "shrub",
    "#": "rock",
    "~": "water",
    ":": "scrub",
    "=": "tarmac",
}
Who = str | AnimalAgent
Where = Who | tuple[int, int] | None


@dataclass(frozen=True)
class Sighting:
    """A target: its cell, what it was taken for, and the conditions that hold for it."""

    pos: tuple[int, int]
    what: str
    """"animal", "unknown", "ground" or an item's name."""
    conditions: frozenset[str]


class TinyWorld:
    """A map in text, with north at the top and (0, 0) at the bottom left. Spaces are ignored.

    A letter is an animal of the first preset, and `world["a"]` is that animal. `legend` adds to
    `LEGEND`: it gives a character the name of a terrain, an item or a preset, or several names.
    `animals` gives by letter the alleles to be born with, and anything else that `set` takes.
    The other arguments are those of `EcologyModel`.
    """

    def __init__(
        self,
        text: str,
        *,
        plugins: Iterable[Any] = (),
        legend: Mapping[str, str | Sequence[str]] | None = None,
        animals: Mapping[str, Mapping[str, Any]] | None = None,
        overrides: Mapping[str, Any] | None = None,
        rng: int = 0,
        interpret: bool = True,
    ) -> None:
        rows = ["".join(line.split()) for line in reversed(text.splitlines()) if line.strip()]
        if len({len(row) for row in rows}) != 1:
            raise ScenarioError("a map needs one line or more, each with the same number of cells.")
        loaded, animals = load_extras(plugins), animals or {}
        ground = {"world": {"width": len(rows[0]), "height": len(rows)}}
        scenario = load_scenario(ground, overrides)
        catalogue = assemble(scenario, loaded)[1]
        strokes, places = [], {}
        for y, row in enumerate(rows):
            for x, mark in enumerate(row):
                for stroke in _strokes(mark, {**LEGEND, **(legend or {})}, catalogue):
                    if "animals" in stroke:
                        places[mark], given = (x, y), animals.get(mark, {})
                        genes = {key: given[key] for key in given if key in catalogue.genes}
                        stroke |= {"count": 1, "genes": genes}
                    strokes.append(stroke | {"area": [x, y, x + 1, y + 1]})
        data = scenario.to_data()
        data["paint"] = strokes + data["paint"]
        self.model = EcologyModel(data, rng, plugins=loaded, interpret=interpret)
        self._named = {mark: self.model.agent_at(*place) for mark, place in places.items()}
        for mark, given in animals.items():
            self.set(mark, **{key: given[key] for key in given if key not in catalogue.genes})
        self._draws = self.model.rng.spawn(1)[0]

    def __getitem__(self, who: Who) -> AnimalAgent:
        animal = self._named.get(who) if isinstance(who, str) else who
        if animal is None:
            raise ScenarioError(unknown("animal", who, self._named))
        return animal

    def cell(self, x: int, y: int) -> Any:
        """Return a cell, as plugin functions see it."""
        state = self.model.state
        if not (0 <= x < state.width and 0 <= y < state.height):
            raise ScenarioError(f"({x}, {y}) is off the map.")
        return state.world._cells[x * state.height + y]

    def item_at(self, x: int, y: int) -> str | None:
        """Return the name of the item on a cell, if there is one."""
        return [None, *self.model.catalogue.items][self.cell(x, y).item]

    def set(self, who: Who, **values: Any) -> None:
        """Set an animal's `energy`, its `age`, or any trait or field."""
        animal = self[who]
        for name, value in values.items():
            if name == "energy":
                animal.spend(max(animal.energy - value, 0), "testing")
                animal.gain(max(value - animal.energy, 0), "testing")
            elif name == "age":
                animal._born = self.model.tick - value
            elif name in self.model.catalogue.genes:
                raise ScenarioError(f'genes are set at birth: animals={{"a": {{"{name}": ...}}}}')
            else:
                setattr(animal, name, value)

    def run(self, ticks: int = 1) -> None:
        """Run ticks, in which the animals choose for themselves."""
        for _ in range(ticks):
            self.model.step()

    def perform(self, who: Who, behaviour: str, at: Where = None) -> float:
        """Make an animal act on another, on the cell (x, y), or on its own; return the feedback.

        It recognises the target for what it is. No time passes, and a child is born at once.
        """
        behaviours = list(self.model.catalogue.behaviours)
        if behaviour not in behaviours:
            raise ScenarioError(unknown("behaviour", behaviour, behaviours))
        with self._turn(who) as (me, world):
            world._begin_turn(me)
            return world.perform(behaviours.index(behaviour), me, self._target(me, at))

    def conditions(self, who: Who, at: Where = None) -> frozenset[str]:
        """Return the conditions that hold for a target, which is given as for `perform`."""
        with self._turn(who) as (me, _):
            return self._sighting(me, self._target(me, at)).conditions

    def sees(self, who: Who, radius: int | None = None) -> list[Sighting]:
        """Return what an animal notices, its own cell first. `radius` defaults to its `vision`."""
        with self._turn(who) as (me, _):
            targets = me.look(max(me.vision, 1) if radius is None else radius)
            return [self._sighting(me, target) for target in targets]

    def mating_chance(self, one: Who, other: Who) -> float:
        """Return the chance that the barriers let a pair through."""
        with self._turn(one) as (me, world):
            return world.mating_chance(me, self[other]._me())

    @contextmanager
    def _turn(self, who: Who) -> Iterator[tuple[Animal, Any]]:
        state = self.model.state
        state.reserve(int(state.shared["_rows_used"]) + limits.LITTER)
        me, world = self[who]._me(), state.world
        world._stream = int(self._draws.integers(limits.SEED))
        world._actor, world._litter, world._next_nest = me._row, 0, 0
        world._centre_on(me.x, me.y)
        try:
            with state.kernel.interpreting():
                yield me, world
        finally:
            world._actor = world._targets_length = 0
            self.model.touch()
        if world._litter:
            self._deliver(world)

    def _deliver(self, world: Any) -> None:
        """Run the first and the last phase of a tick, with this turn's nests in the first tile."""
        state, start = self.model.state, self.model.tick * tick.PHASES
        worker, nests = state.workers[0], world._next_nest
        worker.call(tick.ADVANCE, start, start + 1)
        worker.tables["_nest_ends"][:] = worker.tables["_tile_starts"][:-2] * limits.LITTER
        worker.tables["_nest_ends"][0] = nests
        # With the model's own seed, all children born within one tick would get the same draws.
        worker.row["_seed"] = self._draws.integers(limits.SEED)
        worker.call(tick.ADVANCE, start + tick.DELIVER, start + tick.PHASES)
        worker.row["_seed"] = self.model.seed

    def _target(self, me: Animal, at: Where) -> Target:
        place = (me.x, me.y) if at is None else at if isinstance(at, tuple) else self[at].pos
        world = me._world
        vars(world)["_notice"] = lambda me, target: None
        try:
            targets = me.look(world.reach)
        finally:
            del vars(world)["_notice"]
        for target in targets:
            if (target.cell.x, target.cell.y) == place:
                return target
        raise ScenarioError(f"{place} is no target: it holds no animal or item within reach.")

    def _sighting(self, me: Animal, target: Target) -> Sighting:
        catalogue, bits = self.model.catalogue, me._world.conditions(me, target)
        what = "unknown" if target.is_unknown else ["ground", *catalogue.items][target.item]
        holding = frozenset(n for bit, n in enumerate(catalogue.conditions) if bits >> bit & 1)
        place = target.cell.x, target.cell.y
        return Sighting(place, "animal" if target.is_animal else what, holding)


def _strokes(
    mark: str, legend: Mapping[str, str | Sequence[str]], catalogue: Catalogue
) -> list[dict[str, Any]]:
    """Return what one character paints: terrain first, then an item, then an animal."""
    if mark not in legend and not mark.isalpha():
        raise ScenarioError(unknown("character", mark, legend) + ", or a letter")
    meaning = legend.get(mark, list(catalogue.presets)[:1])
    names = [meaning] if isinstance(meaning, str) else list(meaning)
    kinds: dict[str, Mapping[str, Any]] = {
        "terrain": catalogue.terrains,
        "item": catalogue.items,
        "animals": catalogue.presets,
    }
    known = [name for parts in kinds.values() for name in parts]
    for name in names:
        if name not in known:
            raise ScenarioError(unknown("terrain, item or preset", name, known))
    return [{key: name} for key, parts in kinds.items() for name in names if name in parts]
