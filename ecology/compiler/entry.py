"""Entry points: the compiled functions that Python calls, kept in a cache on disk."""

import hashlib
import inspect
import linecache
import shutil
import sys
import threading
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from ecology.compiler import lowering
from ecology.compiler.blame import blame
from ecology.compiler.calls import CalleeType
from ecology.compiler.freeze import Freezer
from ecology.compiler.layout import Layout
from ecology.compiler.linker import Linker
from ecology.compiler.row_types import root_at
from ecology.folders import cache_folder, replacing

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "boundscheck": True,
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
KEPT_ENTRIES = 200
_lock = threading.Lock()


class Entry:
    """The compiled form of a frozen function. With a `root`, its first argument is an address."""

    def __init__(self, freezer: Freezer, function: FunctionType, root: Layout | None = None):
        self._functions = freezer.functions
        key = hashlib.sha256(f"{_toolchain()} {freezer.digest()}".encode()).hexdigest()[:24]
        self._folder = cache_folder("compiled") / key
        with _lock:
            name = f"ecology_entry_{key}"
            if name not in sys.modules:
                sys.modules[name] = self._load(name, function, root)
        self.call = sys.modules[name].entry

    @property
    def is_cached(self) -> bool:
        """Whether calling it will need no compiling."""
        return bool(self.call.signatures) or any(self._folder.rglob("*.nbc"))

    def explain(self, error: Exception) -> Exception:
        """Return an error that points at the plugin's line where a call raised `error`."""
        number, line = divmod(lowering.fault_site.value, lowering.LINES_PER_FUNCTION)
        lowering.fault_site.value = 0
        if not 0 < number <= len(self._functions):
            return error
        code = self._functions[number - 1].__code__
        return blame(code, code.co_firstlineno + line, f"{type(error).__name__}: {error}")

    def _load(self, name: str, function: FunctionType, root: Layout | None) -> ModuleType:
        """Numba caches beside a source file, so write one, in a folder named by the digest."""
        names = list(inspect.signature(function).parameters)
        passed = [f"_root({names[0]})", *names[1:]] if root else names
        source = f"def entry({', '.join(names)}):\n    return _body({', '.join(passed)})\n"
        path = self._folder / "entry.py"
        self._folder.mkdir(exist_ok=True)
        self._folder.touch()
        if not path.exists():
            with replacing(path) as draft:
                draft.write_text(source, encoding="utf-8")
            _forget_least_used(self._folder.parent)
        for frozen in self._functions:
            frozen.__dict__["_numba_type_"] = CalleeType(frozen)
        module = ModuleType(name)
        vars(module).update(_body=function, _root=root_at(root) if root else None)
        exec(compile(source, path, "exec"), vars(module))
        linecache.checkcache(str(path))
        module.entry.__defaults__ = function.__defaults__
        dispatcher = _Dispatcher(module.entry, targetoptions=_OPTIONS, pipeline_class=Linker)
        dispatcher.enable_caching()
        vars(module)["entry"] = dispatcher
        return module


class _Dispatcher(CPUDispatcher):
    def enable_caching(self) -> None:
        super().enable_caching()
        load = self._cache.load_overload

        def load_unless_damaged(signature: Any, context: Any) -> Any:
            try:
                return load(signature, context)
            except Exception:  # unpickling a damaged file can raise anything
                self._cache.flush()
                return None

        self._cache.load_overload = load_unless_damaged


@cache
def _toolchain() -> str:
    """Return what the machine code depends on, besides the functions themselves."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    own = hashlib.sha256(b"".join(sources)).hexdigest()
    return f"{sys.version} {numba.__version__} {np.__version__} {own}"


def _forget_least_used(folder: Path) -> None:
    entries = sorted(folder.iterdir(), key=lambda entry: entry.stat().st_mtime, reverse=True)
    for entry in entries[KEPT_ENTRIES:]:
        shutil.rmtree(entry, ignore_errors=True)
