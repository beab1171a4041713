"""Carrying plugins to workers that may not see this machine's files."""

from collections.abc import Iterable
from dataclasses import dataclass
from modulefinder import ModuleFinder
from pathlib import Path

from ecology.experiments.design import digest
from ecology.folders import cache_folder, replacing
from ecology.plugins import loading

_opened: dict[str, loading.Plugin] = {}


@dataclass(frozen=True)
class Parcel:
    """A plugin file, and the modules beside it that it imports, by their paths from its folder."""

    folder: str
    main: str
    files: dict[str, bytes]
    version: str

    def open(self) -> loading.Plugin:
        """Load the plugin: where it was written if it is still there, or else from a copy."""
        if self.version not in _opened:
            folder = Path(self.folder)
            if not all(_holds(folder / name, text) for name, text in self.files.items()):
                folder = cache_folder("shipped-plugins") / self.version
                for name, text in self.files.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with replacing(folder / name) as draft:
                        draft.write_bytes(text)
            _opened[self.version] = loading.load_file(folder / self.main)
        return _opened[self.version]


Shipment = list[Parcel | loading.Plugin]


def pack(plugins: Iterable[loading.Plugin]) -> Shipment:
    """Return plugins ready to send. Those made in a script travel as they are."""
    return [_parcel(plugin.path) if plugin.path else plugin for plugin in plugins]


def unpack(shipment: Shipment) -> list[loading.Plugin]:
    """Return the plugins of a shipment."""
    return [item.open() if isinstance(item, Parcel) else item for item in shipment]


def _parcel(path: Path) -> Parcel:
    finder = ModuleFinder([str(path.parent)])
    finder.run_script(str(path))
    sources = [getattr(module, "__file__", None) for module in finder.modules.values()]
    beside = [Path(s) for s in sources if s and Path(s).is_relative_to(path.parent)]
    files = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in beside}
    return Parcel(str(path.parent), path.name, files, digest([path.name, files])[:16])


def _holds(path: Path, text: bytes) -> bool:
    return path.is_file() and path.read_bytes() == text
