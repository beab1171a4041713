"""Which code a path stands for: a plugin file, a package, or a project with an entry point."""

import tomllib
from pathlib import Path

from ecology.errors import PluginError

_INIT = "__init__.py"


def locate(path: Path) -> tuple[str, Path, str]:
    """Return the plugin's name, the file to run, and the name of its package if it is one."""
    if path.is_dir() and (path / _INIT).is_file():
        path /= _INIT
    if path.name == _INIT:
        package = path.resolve().parent
        # The project's own name for it, as when it is installed.
        names = (n for up in package.parents[:2] for n, m in _entries(up) if m == package.name)
        return next(names, package.name.removeprefix("ecology_")).casefold(), path, package.name
    if not path.is_dir():
        return path.stem.casefold(), path, ""
    for name, module in _entries(path):
        for source in (path / module, path / "src" / module):
            if (source / _INIT).is_file():
                return name.casefold(), source / _INIT, module
            if source.with_suffix(".py").is_file():
                return locate(source.with_suffix(".py"))
    raise PluginError(
        f"{path}: this folder holds no plugin.\n"
        '  Give a .py file, a package, or a project with an "ecology" entry point.'
    )


def _entries(folder: Path) -> list[tuple[str, str]]:
    """Return the plugins that a folder's pyproject.toml declares, each with its module."""
    file = folder / "pyproject.toml"
    if not file.is_file():
        return []
    try:
        project = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("project", {})
    except (OSError, ValueError) as error:
        raise PluginError(f"{file}: {error}") from None
    return list(project.get("entry-points", {}).get("ecology", {}).items())
