"""What the plugins offer, as text."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ecology.errors import PluginError
from ecology.plugins import loading
from ecology.plugins.catalogue import Catalogue
from ecology.plugins.parts import Part


def describe_plugins(plugins: Iterable[Any] = ()) -> str:
    """Return every part of the installed plugins, and of `plugins`, with its settings."""
    found, sections = {}, []
    given = {plugin.name: plugin for plugin in loading.load_extras(plugins)}
    for name in sorted(loading.installed(), key=lambda name: name != "standard"):
        try:
            found[name] = given.get(name) or loading.load_installed(name)
        except PluginError as error:
            sections.append(str(error))
    found |= given
    catalogue = Catalogue(list(found.values()), [])
    return "\n\n".join([*("\n".join(_lines(p, catalogue)) for p in found.values()), *sections])


def _lines(plugin: loading.Plugin, catalogue: Catalogue) -> Iterator[str]:
    yield f"{plugin.name} ({plugin.path or f'installed, version {plugin.version}'})"
    for offer in plugin.offers:
        if isinstance(offer, Part):
            yield _entry(f"{offer.kind} {offer.name}{' (optional)' * offer.optional}", offer.help)
            for setting in catalogue.settings_of(offer):
                value = f"{setting.name} = {json.dumps(setting.default)}"
                unit = f" [{setting.unit}]" if setting.unit else ""
                yield _entry(f"    {value}", setting.help + unit)
        elif isinstance(offer, Path):
            yield f"  scenario {offer.stem}"
        elif hasattr(offer, "path"):
            yield f"  experiment {offer.path.stem}"
        else:
            yield _entry(f"study {offer.name}", getattr(offer, "help", ""))


def _entry(heading: str, about: str) -> str:
    return f"  {heading:<44}  {about}".rstrip()
