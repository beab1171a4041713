"""Mesa's agents, cells and property layers, as views of the engine's arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import mesa
import numpy as np
from mesa.discrete_space import Cell, OrthogonalMooreGrid, PropertyLayer

from ecology.engine.cell import EMPTY
from ecology.plugins.declarations import Account, Cause
from ecology.plugins.parts import Rule

if TYPE_CHECKING:
    from ecology.model.model import EcologyModel


class AnimalAgent(mesa.Agent):
    """An animal as a Mesa agent. It has all that `me` has in a plugin, and fields can be set."""

    model: EcologyModel
    unique_id: int
    row: int

    def __init__(self, model: EcologyModel, unique_id: int, row: int) -> None:
        # Mesa's own constructor would register the agent, and keep it and the model for ever.
        self.__dict__.update(model=model, unique_id=unique_id, row=row)

    def __repr__(self) -> str:
        return f"<animal {self.unique_id}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._me(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._me(), name, value)
        self.model.touch()

    @property
    def alive(self) -> bool:
        """Whether it still lives. A dead animal has no other attribute but `unique_id`."""
        record = self.model.state.animals[self.row]
        return bool(record["alive"] and record["id"] == self.unique_id)

    @property
    def pos(self) -> tuple[int, int]:
        """Its x and y."""
        return self.x, self.y

    @property
    def cell(self) -> Cell:
        """Its cell in `model.grid`."""
        return self.model.grid[self.pos]

    @property
    def species(self) -> int:
        """Its species, as in the tables."""
        self._me()
        survey = self.model.survey()
        return int(survey.species_of_rows[np.searchsorted(survey.rows, self.row)])

    @property
    def rules(self) -> Sequence[Rule]:
        """What its brain has learned, in order, if the brain can say."""
        brains = list(self.model.catalogue.brains.values())
        explain = brains[self.brain].explain if brains else None
        return explain(self._me(), self.model.catalogue) if explain else ()

    def gain(self, amount: float, account: Account | str) -> None:
        """Give it energy, under a line of the ledger."""
        self._me().gain(amount, self._number(Account, account))

    def spend(self, amount: float, account: Account | str) -> None:
        """Take energy from it, under a line of the ledger."""
        self._me().spend(amount, self._number(Account, account))

    def die(self, cause: Cause | str) -> None:
        """Kill it, and record the cause."""
        self._me().die(self._number(Cause, cause))

    def remove(self) -> None:
        """Kill it, with the cause "removed"."""
        self.die("removed")

    def _number(self, kind: type[Account | Cause], name: Account | Cause | str) -> int:
        self.model.touch()
        return self.model.state.kernel.resolve(kind(name) if isinstance(name, str) else name)

    def _me(self) -> Any:
        if not self.alive:
            raise LookupError(f"animal {self.unique_id} has died")
        return self.model.state.world._animals[self.row]


class Layer(PropertyLayer):
    """A property layer whose data is always the engine's own memory, indexed [x, y]."""

    def __init__(self, name: str, values: np.ndarray) -> None:
        self.name, self.dimensions, self._values = name, values.shape, values

    @property
    def data(self) -> np.ndarray:
        """The values."""
        return self._values

    @data.setter
    def data(self, values: Any) -> None:
        self._values[...] = values

    _mesa_data = data  # where Mesa would swap in a new array, copy into ours


class _Vacancies(Layer):
    data = _mesa_data = property(lambda layer: layer._values == EMPTY)


class _Occupants(Sequence[AnimalAgent]):
    """Stands in for a cell's list of agents, which Mesa's neighbourhoods keep hold of."""

    def __init__(self, model: EcologyModel, coordinate: tuple[int, int]) -> None:
        self._model, self._coordinate = model, coordinate

    def copy(self) -> list[AnimalAgent]:
        agent = self._model.agent_at(*self._coordinate)
        return [agent] if agent else []

    def __iter__(self) -> Iterator[AnimalAgent]:
        return iter(self.copy())

    def __getitem__(self, index: Any) -> Any:
        return self.copy()[index]

    def __len__(self) -> int:
        return len(self.copy())


def build_grid(model: EcologyModel) -> OrthogonalMooreGrid:
    """Return a Mesa grid over the model's cells."""

    class LiveCell(Cell):
        _agents = property(lambda cell: _Occupants(model, cell.coordinate), lambda cell, _: None)

    class LiveGrid(OrthogonalMooreGrid):
        agents = property(lambda grid: model.agents)

    cells = model.state.cells
    torus = model.setup.world.torus
    grid = LiveGrid(cells.shape, torus, capacity=1, random=model.random, cell_klass=LiveCell)
    grid.remove_property_layer("empty")
    for layer in (*model.layers.values(), _Vacancies("empty", cells["_occupant"])):
        grid.add_property_layer(layer)
    return grid
