"""Taking a model's censuses, under one species analysis or several."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from ecology.engine.state import NO_ORIGIN, State
from ecology.errors import EcologyError, ScenarioError, unknown
from ecology.lineage.history import History
from ecology.lineage.population import Population
from ecology.lineage.survey import Survey
from ecology.lineage.tracker import Tracker
from ecology.plugins.loading import failure
from ecology.scenario.schema import Species


class Recorder:
    """Keeps a history for the scenario's analysis, which comes first, and for each of `others`."""

    def __init__(
        self, state: State, settings: Mapping[str, Any], rules: Species, others: Iterable[str]
    ) -> None:
        self._state, self._settings = state, MappingProxyType(settings)
        self.histories: dict[str, History] = {}
        for name in (str(rules.analysis), *(other.casefold() for other in others)):
            if name not in state.catalogue.analyses:
                raise ScenarioError(unknown("analysis", name, state.catalogue.analyses))
            self.histories[name] = History(Tracker(rules.min_size, rules.confirm))
        self._surveys: dict[str, Survey] = {}
        self._just_counted: Population | None = None

    @property
    def main(self) -> History:
        """The history under the scenario's analysis."""
        return next(iter(self.histories.values()))

    def take_census(self) -> None:
        """Take a scheduled census."""
        population = Population(self._state, self._settings)
        self._state.check()
        for name, history in self.histories.items():
            history.record(self._state, population, self._groups(name, population), scheduled=True)
        self._state.origins[population.rows] = np.arange(len(population))
        self._surveys, self._just_counted = {}, population

    def start_again(self) -> None:
        """Forget every census, and take a first one, to which all the animals are founders."""
        self._state.origins[self._state.rows] = NO_ORIGIN
        for name, history in self.histories.items():
            self.histories[name] = History(
                Tracker(history.tracker.min_size, history.tracker.confirm)
            )
        self.take_census()

    def species_count(self) -> int:
        """Return the number of species now, without copying a history if none is needed."""
        if self._just_counted is not None:
            return len(set(self.main.censuses[-1].species))
        return len(self.survey(None).living)

    def survey(self, analysis: str | None) -> Survey:
        """Return a history that ends now. Between censuses, one more is taken on a copy."""
        name = self._followed(analysis)
        if name not in self._surveys:
            history, population = self.histories[name].copy(), self._just_counted
            if population is None:
                population = Population(self._state, self._settings)
                history.record(
                    self._state, population, self._groups(name, population), scheduled=False
                )
            self._surveys[name] = Survey(self._state, population, history)
        return self._surveys[name]

    def species_by_descent(self, analysis: str | None) -> np.ndarray:
        """Return each living animal's species as of the last census, or 0 for a new founder."""
        history, state = self.histories[self._followed(analysis)], self._state
        return history.tracker.species_of(history.lines_by_descent(state.origins[state.rows]))

    def forget_surveys(self) -> None:
        """Note that the world has changed."""
        self._surveys, self._just_counted = {}, None

    def _followed(self, analysis: str | None) -> str:
        name = (analysis or next(iter(self.histories))).casefold()
        if name not in self.histories:
            advice = "\n  Name it in `analyses` when you make the model."
            raise ScenarioError(unknown("followed analysis", name, self.histories) + advice)
        return name

    def _groups(self, name: str, population: Population) -> np.ndarray:
        if len(population) < 2:
            return np.zeros(len(population), np.int64)
        catalogue = self._state.catalogue
        analysis = catalogue.analyses[name]
        try:
            groups = np.asarray(analysis.group(population))
        except EcologyError:
            raise
        except Exception as error:
            what = f'failed in analysis "{name}" at tick {population.tick}'
            raise failure(catalogue.owner(analysis), what, error) from error
        if groups.shape != (len(population),):
            raise catalogue.error(analysis, "it must return one group for each animal.")
        return np.unique(groups, return_inverse=True)[1]
