"""Errors that point at a line of a plugin."""

import inspect
import linecache
import traceback
from collections.abc import Container
from pathlib import Path
from types import CodeType

from ecology.errors import PluginError

GENERATED = "<ecology "
_PACKAGE = Path(__file__).parents[1]
_NO_ANSWER = "Ask first whether the function has an answer for this number."
_REMEDIES = (
    ("ZeroDivisionError", "Ask first whether the divisor is 0, as an allele often is."),
    ("index", "An index is a whole number from 0 to the length less one."),
    ("as an integer", "An index or a count is a whole number: use int() or //."),
    ("math ", _NO_ANSWER),
    ("ValueError: expected a", _NO_ANSWER),  # as newer Pythons put it
    ("UnboundLocalError", "Give it a value before the if or the loop."),
    ("None", "Ask first whether it is None."),
    ("not callable", "Only functions and methods take brackets."),
    ("'method'", "To call a function, put brackets after its name."),
    ("RecursionError", "Use a loop instead."),
)


def is_ours(code: CodeType) -> bool:
    """Tell whether `code` belongs to the framework, not to a plugin."""
    return code.co_filename.startswith(GENERATED) or Path(code.co_filename).is_relative_to(_PACKAGE)


def callers_place() -> str:
    """Return the file and line, outside the framework, that the current call comes from."""
    for frame, line in traceback.walk_stack(inspect.currentframe()):
        is_dataclass = frame.f_code.co_name == "__init__" or frame.f_code.co_name == "replace"
        if not (is_ours(frame.f_code) or is_dataclass):
            return f"{frame.f_code.co_filename}, line {line}"
    return ""


class CodeError(PluginError):
    """A fault at a line of a function. `plugin` is filled in by whoever knows the owner."""

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        # Numba rewrites `args` on an error's way out, so the message is kept apart.
        self.file, self.text, self.plugin = file, text, ""

    def __str__(self) -> str:
        return f'plugin "{self.plugin}": {self.text}' if self.plugin else self.text


def blame(code: CodeType, line: int | None, fault: str, remedy: str = "") -> CodeError:
    """Return an error that shows the file, the line and its text, the fault and the remedy."""
    line = line or code.co_firstlineno
    linecache.checkcache(code.co_filename)
    source = linecache.getline(code.co_filename, line).strip()
    lines = [f"{code.co_filename}, line {line}, in {code.co_name}:"]
    lines += [f"    {source}"] if source else []
    lines += [f"  {text}" for text in (fault, remedy) if text]
    return CodeError(code.co_filename, "\n".join(lines))


def remedy_for(error: Exception) -> str:
    """Return a line of advice for one of Python's own exceptions, which carry none."""
    advice = (text for sign, text in _REMEDIES if sign in f"{type(error).__name__}: {error}")
    return next((f"\n  {text}" for text in advice), "")


def innermost(error: Exception, among: Container[CodeType]) -> tuple[CodeType, int] | None:
    """Return the last of these functions that an exception passed through, and the line."""
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if place[0] in among), None)
