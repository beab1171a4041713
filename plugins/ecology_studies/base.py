"""What the studies have in common: settings that know their origin, presets, and the model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import mesa
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ecology_neuro import Array, new_stream

Origin = Literal["published", "our choice"]
Overrides = Mapping[str, Any]
Rules = TypeVar("Rules", bound=NamedTuple)

SEED = 1
CHANCE: dict[str, Any] = {"ge": 0, "le": 1}


class Repair(NamedTuple):
    """A first choice with which the task was not learned, and why."""

    was: Any
    reason: str


def _setting(default: Any, description: str, limits: dict[str, Any], **notes: Any) -> Any:
    return Field(default, description=description, json_schema_extra=notes, **limits)


def published(default: Any, description: str, **limits: Any) -> Any:
    """Declare a setting whose value the paper gives."""
    return _setting(default, description, limits, origin="published")


def our_choice(default: Any, description: str, **limits: Any) -> Any:
    """Declare a setting on which the paper is silent."""
    return _setting(default, description, limits, origin="our choice")


def repaired(default: Any, description: str, *, was: Any, reason: str, **limits: Any) -> Any:
    """Declare a choice of ours that replaced one which left the model broken."""
    return _setting(default, description, limits, origin="our choice", was=was, reason=reason)


class Settings(BaseModel):
    """A study's settings. The defaults are the full scale."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False
    )

    @classmethod
    def origins(cls) -> dict[str, Origin]:
        return {name: cls._notes(name)["origin"] for name in cls.model_fields}

    @classmethod
    def repairs(cls) -> dict[str, Repair]:
        notes = {name: cls._notes(name) for name in cls.model_fields}
        return {name: Repair(n["was"], n["reason"]) for name, n in notes.items() if "was" in n}

    @classmethod
    def _notes(cls, name: str) -> Any:
        return cls.model_fields[name].json_schema_extra

    def as_rules(self, kind: type[Rules], /, **derived: Any) -> Rules:
        """Copy the settings that a kernel reads into its named tuple."""
        values = dict(self) | derived
        return kind._make(values[name] for name in kind._fields)


@dataclass(frozen=True)
class Preset:
    """A scale at which to run a study.

    A replicate's settings are the defaults, then the preset's `overrides`, then its treatment's.
    """

    replicates: int
    overrides: Overrides
    treatments: Mapping[str, Overrides]

    def settings(self, treatment: str) -> dict[str, Any]:
        return {**self.overrides, **self.treatments[treatment]}

    def tables(self) -> dict[str, Any]:
        """Return the experiment that runs it."""
        treatments = {name: {"set": dict(changes)} for name, changes in self.treatments.items()}
        return {
            "replicates": self.replicates,
            "seed": SEED,
            "set": dict(self.overrides),
            "treatments": treatments,
        }


def experiments(presets: Mapping[str, Preset]) -> dict[str, dict[str, Any]]:
    return {name: preset.tables() for name, preset in presets.items()}


class StudyModel(mesa.Model, ABC):
    """One replicate of a study. Step it while `running`; looking at it changes nothing."""

    settings_type: ClassVar[type[Settings]]

    def __init__(self, total_steps: int, rng: int | None) -> None:
        super().__init__(rng=rng)
        self.total_steps = total_steps
        self.stream = new_stream(self.rng)
        self.history: list[dict[str, float]] = []

    def step(self) -> None:
        if self.running:
            measures = self.advance(len(self.history) + 1)
            self.history.append({name: float(value) for name, value in measures.items()})
            self.running: bool = len(self.history) < self.total_steps

    @abstractmethod
    def advance(self, step: int) -> Mapping[str, Any]:
        """Do the step of that number, counted from 1, and return its measures."""

    def measures(self) -> dict[str, float]:
        """Return the figures of the step just done; none before the first."""
        return dict(self.history[-1]) if self.history else {}

    def curve(self, measure: str) -> Array:
        """Return one measure over the steps so far."""
        return np.array([measures[measure] for measures in self.history])

    @abstractmethod
    def results(self) -> dict[str, float]:
        """Return the figures that sum up a finished replicate. An undefined one is NaN."""

    @abstractmethod
    def replay(self) -> dict[str, Array]:
        """Show the best animal or team of the step just done as it acts."""


def records(count: int, /, **fields: Any) -> Array:
    """Return zeroed rows whose fields are attributes, in compiled and interpreted code alike."""
    return np.zeros(count, np.dtype((np.record, list(fields.items())), align=True))


def mean_or_nan(values: Any) -> float:
    return float(np.mean(values)) if len(values) else np.nan
