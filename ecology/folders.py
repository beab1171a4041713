"""Where Ecology keeps files of its own, and how it replaces a file safely."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from ecology.errors import RunFolderError

_DRAFT = ".draft-"


def cache_folder(name: str) -> Path:
    """Return a folder of the user's cache, which `ECOLOGY_CACHE` can move. It may not exist."""
    return Path(os.environ.get("ECOLOGY_CACHE") or platformdirs.user_cache_dir("ecology"), name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that becomes `path` in one step, so that nobody ever reads half a file."""
    draft = path.with_name(f"{_DRAFT}{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drafts_in(folder: Path) -> list[Path]:
    """Return the drafts that a killed process has left."""
    return list(folder.glob(f"{_DRAFT}*"))


@contextmanager
def writing_file(path: Path) -> Iterator[Path]:
    """As `replacing`, for a path that the user chose: a failure is explained."""
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise RunFolderError(f"{path}: cannot write this file: {error.strerror}.") from None
