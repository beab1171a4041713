"""The plugin `neuro`: nets as brains, and a world and an experiment in which to compare them."""

from pathlib import Path

from ecology import Brain, Process, hookimpl
from ecology_neuro.brains.net_brains import EVOLVED_NET, SELF_TEACHING_NET
from ecology_neuro.brains.winters import WINTERS

_HERE = Path(__file__).parent


@hookimpl
def ecology_brains() -> list[Brain]:
    return [EVOLVED_NET, SELF_TEACHING_NET]


@hookimpl
def ecology_processes() -> list[Process]:
    return [WINTERS]


@hookimpl
def ecology_scenarios() -> list[Path]:
    return [_HERE / "scenarios" / "brains.toml"]


@hookimpl
def ecology_experiments() -> list[Path]:
    return [_HERE / "experiments" / "brains.toml"]
