"""Machine code, kept on disk.

Numba's own cache would run damaged code, for it has no checksum, and its index can be mixed up by
two processes that compile at once. Here each signature has one file, which starts with its digest.
"""

import hashlib
import os
import pickle
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from ecology import limits
from ecology.folders import cache_folder, replacing

_DIGEST_BYTES = hashlib.sha256().digest_size


class CodeCache(NullCache):
    """Takes the place of a Numba dispatcher's cache. `key` stands for all that the code does."""

    def __init__(self, key: str) -> None:
        self._folder, self._key = cache_folder("code"), key

    def has_code(self) -> bool:
        """Tell whether there is sound code for any signature."""
        with suppress(OSError):
            return any(_read(path) for path in self._folder.glob(f"{self._key}-*"))
        return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the stored result of compiling, or None."""
        rtsys.initialize(context)  # all that stored code needs of the slow `context.refresh`
        path = self._path(signature, context.codegen())
        if not (content := _read(path)):
            return None
        with suppress(OSError):  # a read-only cache is still of use
            os.utime(path)
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store the result of compiling, if there is somewhere to put it."""
        if result.library.has_dynamic_globals:  # it holds this process's addresses
            return
        content = serialize.dumps(result._reduce())
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._forget_least_used(limits.CACHE_BYTES - len(content))
            with replacing(self._path(signature, result.codegen)) as draft:
                draft.write_bytes(hashlib.sha256(content).digest() + content)
        except OSError as error:
            warnings.warn(
                f"{self._folder}: cannot keep compiled code here: {error.strerror}. "
                "To compile only once, set ECOLOGY_CACHE to a folder that you can write to.",
                stacklevel=1,
            )

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(f"{signature} {codegen.magic_tuple()}".encode()).hexdigest()
        return self._folder / f"{self._key}-{variant[:16]}"

    def _forget_least_used(self, room: int) -> None:
        with suppress(FileNotFoundError):  # another process is doing the same
            files = {path: path.stat() for path in self._folder.iterdir()}
            for path in sorted(files, key=lambda path: -files[path].st_mtime):
                room -= files[path].st_size
                if room < 0:
                    path.unlink()


def _read(path: Path) -> bytes:
    """Return a file's content, or nothing if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return b""
    digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return content if hashlib.sha256(content).digest() == digest else b""
