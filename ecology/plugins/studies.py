"""What a plugin can offer to experiments, besides measures: other models, and experiment files."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel


@dataclass(frozen=True, eq=False)
class Study:
    """A Mesa model that experiments can run in place of a scenario.

    `model(settings, seed)` makes a replicate, given an instance of the pydantic class `settings`.
    It is stepped while it is `running`. Its `measures()` gives the numbers of the step just done
    by name, and its `results()` those that sum up the replicate. `step` is what a step is called.
    """

    name: str
    model: Callable[[Any, int], Any]
    settings: type[BaseModel]
    _: KW_ONLY
    help: str = ""
    step: str = "step"


@dataclass(frozen=True)
class ExperimentFile:
    """A path from `ecology_experiments`, marked so that it is not taken for a scenario."""

    path: Path
