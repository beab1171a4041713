"""`EcologyModel`: a scenario, running."""

import copy
import operator
import secrets
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import mesa
import networkx as nx
import numpy as np
from mesa.agent import AgentSet

from ecology import limits
from ecology.engine import painting
from ecology.engine.cell import EMPTY
from ecology.engine.driver import Driver, available_threads
from ecology.engine.kernel import Kernel
from ecology.engine.state import State
from ecology.errors import EcologyError, ScenarioError
from ecology.lineage.recorder import Recorder
from ecology.lineage.survey import Survey
from ecology.model.interrupts import deferred_interrupt
from ecology.model.mesa_views import AnimalAgent, Layer, build_grid
from ecology.model.snapshot import Snapshot
from ecology.plugins.loading import failure
from ecology.scenario.assembly import Complain, assemble, check_settings, check_stroke, within
from ecology.scenario.files import ScenarioLike, load_scenario, load_stroke
from ecology.scenario.schema import Stroke

_STROKES, _PROCESSES = range(2)  # these draw from separate streams
_STEPS_PER_BATCH = 200_000  # so that progress shows, and Ctrl-C is heard, many times a second


class EcologyModel(mesa.Model):
    """A world of animals that learn, breed and split into species.

    `scenario` is a bundled name, a path, a `Scenario` or its tables, and `rng` is the seed.
    `overrides` changes the scenario by dotted keys. `plugins` adds files, modules or bare parts.
    `analyses` names further species analyses to follow beside the scenario's own.
    `interpret` runs the same functions uncompiled. `on_compile` is called before a cold compile.
    """

    def __init__(
        self,
        scenario: ScenarioLike | Snapshot = "meadow",
        rng: int | None = None,
        *,
        overrides: Mapping[str, Any] | None = None,
        plugins: Iterable[Any] = (),
        analyses: Iterable[str] = (),
        threads: int | None = None,
        interpret: bool = False,
        on_compile: Callable[[], None] | None = None,
    ) -> None:
        plugins = list(plugins)
        given = scenario.setup if isinstance(scenario, Snapshot) else scenario
        setup, self.catalogue = assemble(load_scenario(given, overrides, plugins), plugins)
        self.seed = _choose_seed(setup.seed if rng is None else rng)
        super().__init__(rng=self.seed)
        self.setup = setup.model_copy(update={"seed": self.seed})
        """The scenario with every setting spelt out, and with the strokes painted since."""
        self.settings = {name: setup.settings[name] for name in self.catalogue.settings}
        """The settings now in force. Change them with `set`."""
        self.memory: dict[str, Any] = {}
        """For processes to keep JSON values in; it is saved with the run."""
        if threads is not None and not 1 <= threads <= 256:
            raise ScenarioError(f"threads must be from 1 to 256, not {threads}.")
        workers = threads or (1 if interpret else available_threads())
        kernel = Kernel(self.catalogue, interpret, on_compile)
        self.state = State(kernel, setup.world, self.seed, workers)
        self._driver = Driver(self.state, adaptive=threads is None)
        self._recorder = Recorder(self.state, self.settings, setup.species, analyses)
        self._processes = [p for p in self.catalogue.processes.values() if p.run]
        self._strokes: dict[int | None, list[int]] = defaultdict(list)
        for index, stroke in enumerate(setup.paint):
            self._strokes[stroke.tick].append(index)
        self._views: weakref.WeakValueDictionary[int, AnimalAgent] = weakref.WeakValueDictionary()
        self._living: list[AnimalAgent] = []
        self._in_process = self._is_broken = False
        reporters = {name: name for name in ("tick", "population")}
        self.datacollector = mesa.DataCollector(reporters | {"species": _count_species})
        """Collects at each census. Put your own here to collect more."""
        if isinstance(scenario, Snapshot):
            self._restore(scenario)
        else:
            self.state.apply(self.settings)
            painting.lay_ground(self.state, setup.world)
            self._apply_strokes(None)
            self._take_census()
            self._apply_strokes(0)

    @property
    def tick(self) -> int:
        """The number of ticks run so far."""
        return self.state.tick

    @property
    def population(self) -> int:
        """The number of living animals."""
        return self.state.population

    @property
    def animal_steps(self) -> int:
        """Living animals summed over the ticks that this object has run."""
        return int(self.state.shared["_animal_steps"])

    @property
    def lineage(self) -> nx.DiGraph:
        """The lineage graph up to now."""
        return self.survey().lineage

    def survey(self, analysis: str | None = None) -> Survey:
        """Return the tables and the lineage up to now. This changes nothing in the run."""
        self._check_whole()
        return self._recorder.survey(analysis)

    def species_by_descent(self, analysis: str | None = None) -> np.ndarray:
        """Return for each of `state.rows` its species as of the last census, or 0. It is quick."""
        return self._recorder.species_by_descent(analysis)

    def state_hash(self) -> str:
        """Return a digest of the clock, the cells and the animals, brains included."""
        return self.state.digest()

    def step(self) -> None:
        """Run one tick."""
        self._advance(1, self.population)

    def run(self, ticks: int, watch: Callable[[Self], object] | None = None) -> None:
        """Run this many ticks, or until a census finds all dead with no stroke to come.

        `watch` is called many times a second, between ticks. If it returns true, the run stops.
        """
        end = self.tick + operator.index(ticks)
        periods = [self.setup.species.every, *(process.every for process in self._processes)]
        while self.tick < end and self.running:
            tick, population = self.tick, self.population
            batch = _STEPS_PER_BATCH // (population + self.state.cells.size // 200 + 1) + 1
            batch = min(batch, end - tick, *(period - tick % period for period in periods))
            batch = next((n for n in range(1, batch) if tick + n in self._strokes), batch)
            self._advance(batch, population)
            if watch and watch(self):
                break

    def paint(self, stroke: Stroke | Mapping[str, Any] | None = None, **keys: Any) -> None:
        """Apply a stroke now, and add it to `setup`, so that the run can be repeated."""
        self._check_whole()
        stroke = load_stroke(stroke or keys, self.tick)
        check_stroke(stroke, self.setup, self.catalogue, _complain_of_stroke)
        if self._in_process:  # the process will do it again in a repeat
            self._apply(stroke, self.rng, _complain_of_stroke)
            return
        if len(self.setup.paint) >= limits.STROKES:
            raise ScenarioError(f"a scenario can have at most {limits.STROKES:,} strokes.")
        earlier = self._strokes[self.tick]
        self._apply(
            stroke, self._stream(_STROKES, self.tick + 1, len(earlier)), _complain_of_stroke
        )
        earlier.append(len(self.setup.paint))
        self.setup = self.setup.model_copy(update={"paint": [*self.setup.paint, stroke]})
        self.running = True

    def set(self, key: str, value: Any) -> None:
        """Change a plugin's setting from now on, as a stroke."""
        self.paint(set={key: value})

    def touch(self) -> None:
        """Note that the world has changed, so that `survey` counts again."""
        self._recorder.forget_surveys()

    def snapshot(self) -> Snapshot:
        """Return a copy from which `EcologyModel(snapshot)` goes on exactly."""
        self._check_whole()
        state = self.state
        return Snapshot(
            setup=self.setup,
            settings=dict(self.settings),
            memory=copy.deepcopy(self.memory),
            arrays=state.export(),
            origins=state.origins[state.rows],
            deaths=state.totals("_deaths"),
            flows=state.totals("_flows"),
            histories={name: h.copy() for name, h in self._recorder.histories.items()},
        )

    @property
    def agents(self) -> AgentSet:
        """The living animals as Mesa agents. Each call builds the set anew."""
        rows = self.state.rows
        ids = self.state.animals["id"][rows]
        order = np.argsort(ids)
        # An AgentSet holds its agents only weakly.
        self._living = list(map(self._view, ids[order].tolist(), rows[order].tolist()))
        return AgentSet(self._living, random=self.random)

    @property
    def agent_types(self) -> list[type]:
        """The one type of agent."""
        return [AnimalAgent]

    @property
    def agents_by_type(self) -> dict[type, AgentSet]:
        """The agents under their one type."""
        return {AnimalAgent: self.agents}

    def agent_at(self, x: int, y: int) -> AnimalAgent | None:
        """Return the animal on a cell, if there is one."""
        row = int(self.state.cells["_occupant"][x, y])
        return self.agent_in_row(row) if row > EMPTY else None

    def agent_in_row(self, row: int) -> AnimalAgent:
        """Return the animal in one of `state.rows`."""
        return self._view(int(self.state.animals["id"][row]), int(row))

    @cached_property
    def layers(self) -> dict[str, Layer]:
        """The cells' values as Mesa property layers, which need no grid."""
        flat = [name for name, layer in self.catalogue.layers.items() if not layer.shape]
        return {n: Layer(n, self.state.cells[n]) for n in ("terrain", "item", "seed", *flat)}

    @cached_property
    def grid(self) -> Any:
        """A Mesa grid with those layers. It is built at first use: Mesa takes 1 kB a cell."""
        return build_grid(self)

    def _view(self, unique_id: int, row: int) -> AnimalAgent:
        return self._views.get(unique_id) or self._views.setdefault(
            unique_id, AnimalAgent(self, unique_id, row)
        )

    def _advance(self, ticks: int, population: int) -> None:
        self._check_whole()
        with deferred_interrupt():
            self._is_broken = True
            self._driver.advance(ticks, population)
            self._is_broken = False
            try:
                self.steps = self.tick
                self.touch()
                self._run_processes()
                if self.tick % self.setup.species.every == 0:
                    self._take_census()
                self._apply_strokes(self.tick)
            except BaseException:
                self._is_broken = True
                raise

    def _check_whole(self) -> None:
        if self._is_broken:
            raise EcologyError("this model stopped in the middle of a tick, so it cannot go on.")

    def _run_processes(self) -> None:
        for number, process in enumerate(self._processes):
            if process.run and self.tick % process.every == 0:
                # Seeded afresh, so that no draw by an onlooker, and no resume, can change it.
                self.rng = self._stream(_PROCESSES, self.tick, number)
                self.random.seed(int(self.rng.integers(limits.SEED)))
                self._in_process = True
                try:
                    process.run(self)
                except Exception as error:
                    what = f'failed in process "{process.name}" at tick {self.tick}'
                    raise failure(self.catalogue.owner(process), what, error) from error
                finally:
                    self._in_process = False
                    self.touch()

    def _take_census(self) -> None:
        self._recorder.take_census()
        self.datacollector.collect(self)
        self._align_collector(self.setup.species.confirm)
        self._note_extinction()

    def _align_collector(self, latest: int) -> None:
        """A confirmed split is dated back, so the last few collected counts may have changed."""
        collector = self.datacollector
        if collector.model_reporters.get("species") is _count_species:
            counts = {c.tick: len(set(c.species)) for c in self._recorder.main.censuses[-latest:]}
            ticks, species = collector.model_vars["tick"], collector.model_vars["species"]
            for index in range(max(len(ticks) - latest, 0), len(ticks)):
                species[index] = counts.get(ticks[index], species[index])

    def _note_extinction(self) -> None:
        last = self._recorder.main.censuses[-1]
        strokes_to_come = (tick >= last.tick for tick in self._strokes if tick is not None)
        self.running = bool(last.counts) or any(strokes_to_come)

    def _apply_strokes(self, tick: int | None) -> None:
        for order, index in enumerate(self._strokes.get(tick, ())):
            stream = self._stream(_STROKES, 0 if tick is None else tick + 1, order)
            self._apply(self.setup.paint[index], stream, within(self.setup.error, "paint", index))

    def _apply(self, stroke: Stroke, rng: np.random.Generator, complain: Complain) -> None:
        if stroke.skip:
            return
        if stroke.set is None:
            painting.paint(self.state, stroke, rng, complain)
        else:
            changes = check_settings(stroke.set, self.catalogue, complain)
            self.settings.update(changes)
            self.state.apply(changes)
        self.touch()

    def _stream(self, *key: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))

    def _restore(self, snapshot: Snapshot) -> None:
        self.settings.update(check_settings(snapshot.settings, self.catalogue, self.setup.error))
        self.memory = copy.deepcopy(snapshot.memory)
        self.state.apply(self.settings)
        self.state.restore(snapshot.arrays, snapshot.origins, snapshot.deaths, snapshot.flows)
        self.steps = self.tick
        self._recorder.histories = {name: h.copy() for name, h in snapshot.histories.items()}
        for census in self._recorder.main.censuses:
            row = (census.tick, sum(census.counts), len(set(census.species)))
            for column, value in zip(self.datacollector.model_vars.values(), row, strict=True):
                column.append(value)
        self._note_extinction()


def _count_species(model: EcologyModel) -> int:
    return model._recorder.species_count()


def _complain_of_stroke(place: tuple[str | int, ...], message: str) -> ScenarioError:
    return ScenarioError(": ".join([".".join(map(str, place)) or "stroke", message]))


def _choose_seed(seed: Any) -> int:
    if seed is None:
        return secrets.randbelow(10**9)
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(limits.SEED))
    if not isinstance(seed, int | np.integer) or not 0 <= seed <= limits.SEED:
        raise ScenarioError(f"a seed is a whole number from 0 to {limits.SEED}, not {seed!r}.")
    return int(seed)
