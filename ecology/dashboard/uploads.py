"""Opening a file from anyone. It can name no other file, and cannot choose code to run."""

import io
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from ecology import limits
from ecology.dashboard.session import Session
from ecology.errors import EcologyError, RunFolderError
from ecology.plugins.loading import load_extras
from ecology.results.checkpoint import read_checkpoint
from ecology.results.folder import CHECKPOINT
from ecology.scenario.files import parse_scenario, stored_scenario
from ecology.scenario.images import data_uri

UPLOAD_BYTES = limits.SCENARIO_BYTES
UNPACKED_BYTES = 2**30
ENDINGS = (".toml", ".png", ".zip", ".npz")


def open_upload(session: Session, name: str, content: bytes) -> None:
    """Open a scenario (.toml), a map (.png), a zipped run folder (.zip) or a checkpoint (.npz)."""
    file = PurePosixPath(PurePosixPath(name.replace("\\", "/")).name)
    if len(content) > UPLOAD_BYTES:
        raise EcologyError(f"{file}: the limit for an upload is {UPLOAD_BYTES // 2**20} MB.")
    match file.suffix.casefold():
        case ".toml":
            session.open(parse_scenario(content, file.name))
        case ".png":
            tables = {"title": file.stem, "world": {"map": data_uri(content)}}
            session.open(stored_scenario(tables, file.name))
        case ".zip" | ".npz":
            _open_run(session, file.name, content)
        case _:
            raise EcologyError(f"{file}: choose a file that ends in {', '.join(ENDINGS)}.")


def _open_run(session: Session, name: str, content: bytes) -> None:
    try:
        with _archive(name, content) as archive:
            inside = [n for n in archive.namelist() if PurePosixPath(n).name == CHECKPOINT]
            content = archive.read(inside[0]) if inside else content
        _archive(name, content).close()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise RunFolderError(f"{name}: this is cut short, damaged, or not Ecology's.") from None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, CHECKPOINT)
        path.write_bytes(content)
        try:
            _, notes = read_checkpoint(path)
            # A run folder on this machine may find its plugin files again; an upload may not.
            given = {plugin.name for plugin in load_extras(session.plugins)}
            if missing := sorted(set(notes.get("plugin_files", ())) - given):
                raise RunFolderError(
                    f'{folder}: this run needs the plugin "{missing[0]}". Give it with --plugin.'
                )
            session.open(folder)
        except EcologyError as error:
            raise type(error)(str(error).replace(str(path), name).replace(folder, name)) from None


def _archive(name: str, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
        raise RunFolderError(f"{name}: unpacked, the limit is {UNPACKED_BYTES // 2**20:,} MB.")
    return archive
