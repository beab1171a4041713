"""The plugin `studies`: four published studies of learning and evolution."""

from importlib import import_module

import ecology
from ecology import hookimpl

NAMES = ("parity", "seasons", "explorers", "construction")


@hookimpl
def ecology_studies() -> "list[ecology.Study]":
    # Imported here, so that looking for a scenario does not wait for them.
    return [import_module(f"{__name__}.{name}.study").STUDY for name in NAMES]
