"""Where a file's values came from, so that an error can point at the line."""

import bisect
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from ecology import limits
from ecology.errors import ScenarioError, cannot_read
from ecology.names import fold_name

Place = tuple[str | int, ...]
_LONGEST_VALUE = 40  # lines
_LONGEST_SEARCH = 500_000  # characters; in a longer file an error gives the key alone


@dataclass(frozen=True)
class Source:
    """A file's name and text, and the places that have been overridden."""

    file: str = "scenario"
    text: str = ""
    overridden: tuple[Place, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Source":
        """Read a TOML file."""
        try:
            with path.open("rb") as file:
                return cls.decode(str(path), file.read(limits.SCENARIO_BYTES + 1))
        except OSError as error:
            raise ScenarioError(cannot_read(path, error)) from None

    @classmethod
    def decode(cls, file: str, content: bytes) -> "Source":
        """Take the bytes of a TOML file."""
        if len(content) > limits.SCENARIO_BYTES:
            raise ScenarioError(f"{file}: the limit is {limits.SCENARIO_BYTES // 2**20} MB.")
        try:
            return cls(file, content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise ScenarioError(f"{file}, line {line}: not UTF-8. Save it as UTF-8.") from None

    @property
    def name(self) -> str:
        """The file's name without its folder or ending."""
        return PurePath(self.file).stem

    def parse(self) -> dict[str, Any]:
        """Return the file's tables, with their keys in lower case."""
        if not self.text.strip():
            raise ScenarioError(f"{self.file}: this file is empty.")
        try:
            return self.fold(tomllib.loads(self.text))
        except tomllib.TOMLDecodeError as error:
            raise ScenarioError(f"{self.file}: not valid TOML: {error}.") from None
        except (RecursionError, ValueError):
            raise ScenarioError(f"{self.file}: a value is too long or too nested.") from None

    def fold(self, value: Any, place: Place = ()) -> Any:
        """Return a copy of `value` with every key in lower case."""
        if hasattr(value, "tolist"):  # a NumPy number or array, from Python
            value = value.tolist()
        if isinstance(value, list | tuple):
            return [self.fold(item, (*place, index)) for index, item in enumerate(value)]
        if not isinstance(value, Mapping):
            return value
        folded = {}
        for key, item in value.items():
            if (lower := fold_name(key)) in folded:
                twice = "this key is given twice, in different letter case."
                raise Source(self.file).error((*place, key), twice)
            folded[lower] = self.fold(item, (*place, lower))
        return folded

    def error(self, place: Place, message: str) -> ScenarioError:
        """Return an error that names the file, the line and the key."""
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)[1:]
        if any(place[: len(o)] == o or (o[: len(place)] == place != ()) for o in self.overridden):
            return ScenarioError(f"{self.file}: override {key}: {message}")
        line = self._line_of(place)
        where = f"{self.file}, line {line}" if line else self.file
        return ScenarioError(f"{where}: {key}: {message}" if key else f"{where}: {message}")

    def _line_of(self, place: Place) -> int | None:
        """TOML parsers keep no line numbers, so find the shortest start that has the key."""
        if len(self.text) > _LONGEST_SEARCH:
            return None
        lines = [line + "\n" for line in self.text.split("\n")]

        def has_key(count: int) -> bool:
            for end in range(count, count + _LONGEST_VALUE):
                try:
                    value: Any = self.fold(tomllib.loads("".join(lines[:end])))
                    for key in place:
                        value = _inside(value, key)
                except tomllib.TOMLDecodeError:
                    continue  # cut in the middle of a value
                except (LookupError, TypeError):
                    return False
                break
            return True

        line = bisect.bisect_left(range(len(lines) + 1), True, key=has_key)
        return line if line <= len(lines) else None


def _inside(value: Any, key: Any) -> Any:
    """Return `value[key]`, allowing for dotted keys, lists of names, and a list of one table."""
    if isinstance(value, list) and key in value and isinstance(key, str):
        return key
    if isinstance(value, dict) and key not in value:
        if key == 0:
            return value
        for given in value:
            if str(key).startswith(f"{given}."):
                return _inside(value[given], key.removeprefix(f"{given}."))
    return value[key]
