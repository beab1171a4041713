"""The errors that Ecology explains to its users, and the wording that they share."""

from collections.abc import Iterable
from difflib import get_close_matches


class EcologyError(Exception):
    """A problem that the user can mend. Its message is complete without a traceback."""


class ScenarioError(EcologyError):
    """A scenario, a setting or a stroke is not valid."""


class PluginError(EcologyError):
    """A plugin cannot be loaded or compiled, or it failed while running."""


class RunFolderError(EcologyError):
    """A run folder cannot be read or written."""


def did_you_mean(name: object, allowed: Iterable[str]) -> str:
    """Return a sentence that suggests the closest allowed name, or nothing if none is close."""
    close = get_close_matches(str(name).casefold(), list(allowed), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def unknown(kind: str, name: object, allowed: Iterable[str]) -> str:
    """Return the message for a name that is not among those allowed."""
    names = list(allowed)
    listing = ", ".join(names) or "none"
    return f'unknown {kind} "{name}".{did_you_mean(name, names)}\n  allowed: {listing}'
