"""What made a run, and finding its plugin files again."""

import hashlib
import os
import shlex
import subprocess
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from ecology.errors import RunFolderError
from ecology.folders import cache_folder
from ecology.model.model import EcologyModel
from ecology.plugins import loading
from ecology.results.checkpoint import FORMAT


def provenance(model: EcologyModel) -> dict[str, Any]:
    """Return the contents of `run.json`."""
    plugins = model.catalogue.plugins
    files = {plugin.name: str(plugin.path) for plugin in plugins if plugin.path}
    for plugin in plugins:
        if plugin.path:
            with suppress(OSError):  # without a receipt, resuming needs --plugin
                receipt = _receipt(plugin.path, plugin.version)
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()
    return {
        "format": FORMAT,
        "name": model.setup.name,
        "seed": model.seed,
        "ticks": model.tick,
        "state_hash": model.state_hash(),
        "versions": versions(),
        "plugins": {plugin.name: plugin.version for plugin in plugins},
        "plugin_files": files,
        "scenario": model.setup.to_data(),
    }


def versions() -> dict[str, str]:
    """Return the versions of Ecology and of the libraries that a result can depend on."""
    libraries = {name: metadata.version(name) for name in ("mesa", "numba", "numpy")}
    return {"ecology": metadata.version("ecology-sim"), **libraries}


def command_line(words: Sequence[str]) -> str:
    """Return a command that is quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def plugins_of(folder: Path, notes: dict[str, Any], given: Iterable[Any]) -> list[loading.Plugin]:
    """Return `given`, and the run's other plugin files if this user has run those very files.

    A run folder may come from anyone, so the paths in it are not enough reason to run code.
    """
    plugins = loading.load_extras(given)
    for name, file in notes["plugin_files"].items():
        if name in (plugin.name for plugin in plugins):
            continue
        path, version = Path(file), notes["plugins"][name]
        if not (all(map(os.path.isfile, (_receipt(path, version), path)))):
            problem = f'needs the plugin file "{path.name}". Give it with --plugin'
        elif loading.version_of(path.read_bytes()) != version:
            problem = (
                f"used {path}, which has changed since. To use it anyway, give it with --plugin"
            )
        else:
            plugins.append(loading.load_file(path))
            continue
        raise RunFolderError(f"{folder}: this run {problem}.")
    return plugins


def warn_of_changes(folder: Path, notes: dict[str, Any], plugins: Sequence[loading.Plugin]) -> None:
    """Say which plugins are not the versions that made the run."""
    for plugin in plugins:
        if (then := notes["plugins"].get(plugin.name, plugin.version)) != plugin.version:
            change = f'plugin "{plugin.name}" was version {then} and is now {plugin.version}'
            warnings.warn(f"{folder}: {change}, so the run may go on differently.", stacklevel=3)


def _receipt(path: Path, version: str) -> Path:
    return cache_folder("plugin-receipts") / hashlib.sha256(f"{version}{path}".encode()).hexdigest()
