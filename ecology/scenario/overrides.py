"""Changing a scenario by dotted keys, as `--set` does."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ecology.errors import ScenarioError, unknown
from ecology.names import fold_name
from ecology.scenario.schema import ALTERNATIVES
from ecology.scenario.source import Place, Source


def parse_assignments(texts: Iterable[str]) -> dict[str, Any]:
    """Return `KEY=VALUE` texts as overrides. A value is TOML, or else a bare name."""
    overrides = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise ScenarioError(f'--set {text}: write it as KEY=VALUE, like "world.width=200".')
        try:
            truth = value.casefold() in ("true", "false")
            overrides[key] = tomllib.loads(f"v = {value.casefold() if truth else value}")["v"]
        except (ValueError, RecursionError):
            overrides[key] = value
    return overrides


def override(data: dict[str, Any], overrides: Mapping[str, Any], source: Source) -> Source:
    """Change `data` in place, and return a source that knows which places were changed."""
    for key, value in overrides.items():
        *path, last = re.sub(r"\[(\w+)\]", r".\1", fold_name(key)).split(".")
        holder: Any = data
        place: Place = ()
        try:
            for step in path:
                place = (*place, _find(holder, step))
                is_table = isinstance(holder, dict)
                holder = holder.setdefault(step, {}) if is_table else holder[place[-1]]
            place = (*place, _find(holder, last))
        except LookupError as error:
            raise ScenarioError(f"{source.file}: override {key}: {error.args[0]}") from None
        holder[place[-1]] = source.fold(value)
        if place[0] == "paint" and len(place) == 3 and isinstance(holder, dict):
            for rival in (k for pair in ALTERNATIVES if last in pair for k in pair - {last}):
                holder.pop(rival, None)
        source = replace(source, overridden=(*source.overridden, place))
    return source


def _find(holder: Any, step: str) -> str | int:
    if isinstance(holder, dict):
        return step
    if not isinstance(holder, list):
        raise LookupError(f'{holder!r:.40} is a single value, so it has no "{step}".')
    places = {str(index): index for index in range(len(holder))}
    for index, entry in enumerate(holder):
        if isinstance(entry, dict) and "name" in entry:
            places[fold_name(entry["name"])] = index
    if step not in places:
        raise LookupError(unknown("entry", step, places))
    return places[step]
