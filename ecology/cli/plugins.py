"""The commands for plugin authors."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer, echo

import ecology
from ecology.cli import options

app = Typer(help="Start, list and check plugins.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def new(folder: Annotated[Path, Argument(metavar="NAME", help="A folder to make.")]) -> None:
    """Write an installable plugin with a working example, a scenario and a test."""
    code, scenario, *others = ecology.new_plugin(folder)
    echo("\n".join(f"Wrote {path}" for path in (code, scenario, *others)))
    echo(f'\nEdit {code}, and then:\n  ecology plugins check "{folder}"')
    echo(f'  ecology run "{scenario}" --plugin "{folder}"')


@app.command("list")
def list_parts(plugins: options.Plugins = None) -> None:
    """Show every part, the plugin that it comes from, and its settings."""
    echo(ecology.describe_plugins(plugins or []))


@app.command()
def check(paths: Annotated[list[Path], Argument(metavar="FILE_OR_FOLDER")]) -> None:
    """Load a plugin, compile it, and compare a compiled run with an interpreted one."""
    from ecology.testing import check_plugin

    for step in check_plugin(*paths):
        echo(step)
    echo("All is well.")
