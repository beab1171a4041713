"""The command that opens the dashboard."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option, echo

from ecology.cli import options


def dashboard(
    scenario: Annotated[
        str | None,
        Argument(
            metavar="[SCENARIO | DIR]", help="A scenario or a run folder; by default, the gallery."
        ),
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port; by default, any free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Watch, steer and design worlds in the browser."""
    from ecology.dashboard.server import serve

    def announce(address: str) -> None:
        echo(f"The dashboard is at {address} (Ctrl-C stops it).")
        if not no_browser:  # a browser in a terminal does not return until it is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(scenario, port=port, plugins=plugins or [], on_ready=announce)
