"""`checkpoint.npz`: a snapshot as plain arrays and one JSON text. Nothing is pickled."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ecology.errors import EcologyError, RunFolderError
from ecology.lineage.census import Census, Frame
from ecology.lineage.history import History
from ecology.lineage.tracker import Pending, Species, Tracker
from ecology.model.snapshot import Snapshot
from ecology.scenario.files import stored_scenario

FORMAT = 1
_PLAIN = ("settings", "memory", "deaths", "flows")
_FRAME_ARRAYS = ("terrain", "item", "shade", "animals")


def write_checkpoint(path: Path, snapshot: Snapshot, provenance: dict[str, Any]) -> None:
    """Write the file, and wait until it is on the disk."""
    arrays = {f"state.{name}": array for name, array in snapshot.arrays.items()}
    arrays["origins"] = snapshot.origins
    notes = provenance | {name: getattr(snapshot, name) for name in _PLAIN}
    notes["histories"] = {
        name: _pack_history(history, f"history{number}.", arrays)
        for number, (name, history) in enumerate(snapshot.histories.items())
    }
    arrays["notes"] = np.frombuffer(json.dumps(notes).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]
        file.flush()
        os.fsync(file.fileno())


def read_checkpoint(path: Path) -> tuple[Snapshot, dict[str, Any]]:
    """Return the snapshot, and the notes that were stored with it."""
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
            notes = json.loads(file["notes"].tobytes())
            check_format(path, notes)
            arrays = dict(file)
        histories = {
            name: _unpack_history(packed, f"history{number}.", arrays)
            for number, (name, packed) in enumerate(notes["histories"].items())
        }
        snapshot = Snapshot(
            setup=stored_scenario(notes["scenario"], f"{path.parent / notes['name']}.toml"),
            arrays={
                n.removeprefix("state."): a for n, a in arrays.items() if n.startswith("state.")
            },
            origins=arrays["origins"],
            histories=histories,
            **{name: notes[name] for name in _PLAIN},
        )
    except PermissionError as error:
        raise RunFolderError(f"{path}: cannot read the checkpoint: {error.strerror}.") from None
    except (EcologyError, MemoryError):
        raise
    except Exception:  # a damaged archive can raise almost anything
        raise RunFolderError(f"{path}: this is cut short, damaged, or not Ecology's.") from None
    return snapshot, notes


def notes_in(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """Return the gist of run.json. A damaged one is no loss: the checkpoint holds the same."""
    path = Path(folder, "run.json")
    with suppress(OSError, LookupError, TypeError, ValueError):
        notes = json.loads(path.read_bytes())
        check_format(path, notes)
        gist = {key: notes[key] for key in ("name", "seed", "state_hash")}
        return gist | {"ticks": int(notes["ticks"])}
    return {}


def check_format(path: Path, notes: dict[str, Any]) -> None:
    """Refuse a file that a later version wrote."""
    if notes["format"] > FORMAT:
        raise RunFolderError(
            f"{path}: this Ecology reads up to format {FORMAT}, not {notes['format']}. Upgrade it."
        )


def _pack_history(history: History, prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    arrays[f"{prefix}lines"] = history.lines
    arrays[f"{prefix}alleles"] = np.concatenate([census.alleles for census in history.censuses])
    for number, frame in enumerate(history.frames):
        arrays |= {f"{prefix}frame{number}.{name}": getattr(frame, name) for name in _FRAME_ARRAYS}
    return {
        "tracker": asdict(history.tracker),
        "censuses": [
            {name: value for name, value in vars(census).items() if name != "alleles"}
            for census in history.censuses
        ],
        "frames": [[frame.tick, frame.stride] for frame in history.frames],
    }


def _unpack_history(packed: dict[str, Any], prefix: str, arrays: dict[str, np.ndarray]) -> History:
    tracker = dict(packed["tracker"])
    for name, kind in (("species", Species), ("splitting", Pending), ("fusing", Pending)):
        tracker[name] = {int(key): kind(**value) for key, value in tracker[name].items()}
    ends = np.cumsum([len(census["lines"]) for census in packed["censuses"]])
    alleles = np.split(arrays[f"{prefix}alleles"], ends[:-1])
    censuses = [Census(**c, alleles=a) for c, a in zip(packed["censuses"], alleles, strict=True)]
    frames = [
        Frame(tick, stride, *(arrays[f"{prefix}frame{number}.{name}"] for name in _FRAME_ARRAYS))
        for number, (tick, stride) in enumerate(packed["frames"])
    ]
    return History(Tracker(**tracker), censuses, frames, arrays[f"{prefix}lines"])
