"""The errors that Ecology explains to its users, and the wording that they share."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path


class EcologyError(Exception):
    """A problem that the user can mend. Its message is complete without a traceback."""


class ScenarioError(EcologyError):
    """A scenario, a setting or a stroke is not valid."""


class PluginError(EcologyError):
    """A plugin cannot be loaded or compiled, or it failed while running."""


class RunFolderError(EcologyError):
    """A run folder cannot be read or written."""


def did_you_mean(name: object, allowed: Iterable[str]) -> str:
    """Return a sentence that suggests the closest allowed name, or nothing if none is close.

    Of names that differ only in case, it suggests the first.
    """
    spellings = {option.casefold(): option for option in reversed(list(allowed))}
    close = get_close_matches(str(name).casefold(), spellings, n=1)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""


def cannot_read(path: Path, error: OSError) -> str:
    """Return the message for a file that would not open, with any of a like name beside it."""
    hint = ""
    if isinstance(error, FileNotFoundError):
        with suppress(OSError):
            others = path.parent.iterdir()
            alike = (o.name for o in others if o.suffix.casefold() == path.suffix.casefold())
            hint = did_you_mean(path.name, alike)
    return f"{path}: cannot read this file: {error.strerror}.{hint}"


def unknown(kind: str, name: object, allowed: Iterable[str]) -> str:
    """Return the message for a name that is not among those allowed."""
    names = list(allowed)
    listing = ", ".join(names) or "none"
    return f'unknown {kind} "{name}".{did_you_mean(name, names)}\n  allowed: {listing}'
