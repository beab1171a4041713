"""Finding plugins, and asking each for what it offers."""

import hashlib
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from ecology.errors import EcologyError, PluginError, unknown
from ecology.plugins.hooks import HOOKS, Hooks
from ecology.plugins.parts import Part
from ecology.plugins.studies import ExperimentFile

_importing = threading.RLock()


@dataclass(frozen=True)
class Plugin:
    """A loaded plugin. A file's `version` is the digest of its text."""

    name: str
    version: str
    offers: tuple[Any, ...]
    path: Path | None = None


def installed() -> dict[str, metadata.EntryPoint]:
    """Return the installed plugins by name, without importing them."""
    points = metadata.entry_points(group="ecology")
    return {point.name.casefold(): point for point in sorted(points, key=lambda p: p.name)}


def load_installed(name: str, hooks: Iterable[str] = HOOKS) -> Plugin:
    """Load a plugin of the entry-point group `ecology`, with what it offers to these hooks."""
    point = installed()[name]
    with _explaining(name, "could not be imported"):
        module = point.load()
    return Plugin(name, point.dist.version if point.dist else "", _ask(name, module, hooks))


def load_extras(sources: Iterable[Any]) -> list[Plugin]:
    """Load plugins that are given as paths, as objects with hooks, or as bare parts."""
    plugins, parts = [], []
    for source in sources:
        if isinstance(source, Plugin):
            plugins.append(source)
        elif isinstance(source, Part):
            parts.append(source)
        elif isinstance(source, str | os.PathLike):
            plugins.append(load_file(Path(source)))
        else:
            name = getattr(source, "__name__", type(source).__name__).casefold()
            plugins.append(Plugin(name, "", _ask(name, source)))
    return plugins + ([Plugin("script", "", tuple(parts))] if parts else [])


def load_file(path: Path) -> Plugin:
    """Run a plugin file afresh, and the helpers beside it too, so that every edit takes effect."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise PluginError(f"{path}: cannot read this plugin file: {error.strerror}.") from None
    path, name = path.resolve(), path.stem.casefold()
    module = ModuleType(f"ecology_plugin_{name}")
    module.__file__ = str(path)
    with _importing_from(path.parent), _explaining(name, "could not be imported"):
        sys.modules[module.__name__] = module
        exec(compile(text, path, "exec"), vars(module))
    offers = _ask(name, module)
    if not offers:
        raise PluginError(
            f'plugin "{name}": {path} offers nothing.\n'
            f"  Mark a function with @hookimpl and name it after a hook: {', '.join(HOOKS)}"
        )
    return Plugin(name, version_of(text), offers, path)


def version_of(text: bytes) -> str:
    """Return the version of a plugin file."""
    return hashlib.sha256(text).hexdigest()[:16]


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    with _importing:
        known, was_writing = set(sys.modules), sys.dont_write_bytecode
        # Cached bytecode misses an edit that keeps the file's size and second.
        sys.dont_write_bytecode = True
        sys.path.insert(0, str(folder))
        try:
            yield
        finally:
            sys.path.remove(str(folder))
            sys.dont_write_bytecode = was_writing
            for name in set(sys.modules) - known:
                top, file = name.split(".")[0], getattr(sys.modules[name], "__file__", None)
                if file and (
                    Path(file).parent == folder or Path(file).is_relative_to(folder / top)
                ):
                    del sys.modules[name]


def _ask(name: str, source: object, hooks: Iterable[str] = HOOKS) -> tuple[Any, ...]:
    manager = pluggy.PluginManager("ecology")
    manager.add_hookspecs(Hooks)
    try:
        manager.register(source, name)
    except pluggy.PluginValidationError as error:
        raise PluginError(f'plugin "{name}": a hook takes no arguments.\n{error}') from None
    for caller in manager.get_hookcallers(source) or ():
        if caller.name not in HOOKS:
            where = _place_of(caller.get_hookimpls()[0].function)
            raise PluginError(f'plugin "{name}": {where}: {unknown("hook", caller.name, HOOKS)}')
    offers: list[Any] = []
    for hook in hooks:
        kind, caller = HOOKS[hook], getattr(manager.hook, hook)
        with _explaining(name, f"failed in {hook}"):
            answers = [list(a) if isinstance(a, Iterator) else a for a in caller()]
        for implementation in caller.get_hookimpls():
            answer = answers[0] if answers else None
            if not isinstance(answer, Sequence) or not all(isinstance(a, kind) for a in answer):
                where = _place_of(implementation.function)
                raise PluginError(
                    f'plugin "{name}": {where}: {hook} must return a list of {kind.__name__}.'
                )
            offers += map(ExperimentFile, answer) if hook == "ecology_experiments" else answer
    return tuple(offers)


def _place_of(function: Callable[..., Any]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


@contextmanager
def _explaining(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise failure(name, what, error) from error


def failure(name: str, what: str, error: Exception) -> EcologyError:
    """Return a short error for an exception raised by a plugin's ordinary Python."""
    package = str(Path(__file__).parents[1]) + os.sep
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((package, "<frozen", "<string", "<ecology"))
    ]
    own = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    lines = [f'plugin "{name}" {what}:']
    if isinstance(error, SyntaxError):
        lines += [f"{error.filename}, line {error.lineno}:", f"    {(error.text or '').strip()}"]
    elif own:
        lines += [f"{own[-1].filename}, line {own[-1].lineno}:", f"    {own[-1].line}"]
    return PluginError("\n".join([*lines, f"  {type(error).__name__}: {error}"]))
