"""A new plugin project, written from the template."""

import os
import re
from pathlib import Path
from string import Template

from ecology.errors import PluginError
from ecology.plugins import loading

_TEMPLATE = Path(__file__).with_name("template")
_FILES = {
    "plugin.py": "$package/__init__.py",
    "scenario.toml": "$package/$name.toml",
    "test.py": "test_$package.py",
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
}


def new_plugin(folder: str | os.PathLike[str]) -> list[Path]:
    """Write an installable plugin, named after a new or empty folder, and return its files."""
    folder = Path(folder)
    name = folder.resolve().name.casefold()
    if not re.fullmatch("[a-z]([a-z0-9_-]*[a-z0-9])?", name):
        raise PluginError(f'"{name}" cannot name a plugin. Use letters, digits and hyphens.')
    if name in (*loading.installed(), "sim"):  # "ecology-sim" is Ecology itself
        raise PluginError(f'the name "{name}" is taken by what is installed. Choose another.')
    words = {"name": name, "package": f"ecology_{name.replace('-', '_')}"}
    files = {source: folder / Template(path).substitute(words) for source, path in _FILES.items()}
    try:
        if folder.exists() and any(folder.iterdir()):
            raise PluginError(f"{folder} is not empty, and nothing is ever overwritten.")
        for source, path in files.items():
            text = (_TEMPLATE / f"{source}.txt").read_text(encoding="utf-8")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(text).substitute(words), encoding="utf-8")
    except OSError as error:
        raise PluginError(f"{folder}: cannot write here: {error.strerror}.") from None
    return list(files.values())
