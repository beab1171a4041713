"""Errors that point at a line of a plugin."""

import linecache
import traceback
from collections.abc import Container
from pathlib import Path
from types import CodeType

from ecology.errors import PluginError

GENERATED = "<ecology "
_PACKAGE = Path(__file__).parents[1]


def is_ours(code: CodeType) -> bool:
    """Tell whether `code` belongs to the framework, not to a plugin."""
    return code.co_filename.startswith(GENERATED) or Path(code.co_filename).is_relative_to(_PACKAGE)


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


def innermost(error: Exception, among: Container[CodeType]) -> tuple[CodeType, int] | None:
    """Return the last of these functions that an exception passed through, and the line."""
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if place[0] in among), None)
