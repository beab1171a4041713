"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ecology import limits

RunFolder = Annotated[Path, Argument(metavar="DIR", help="A run folder.")]
Seed = Annotated[
    int | None, Option(min=0, max=limits.SEED, metavar="N", help="The seed; else one is picked.")
]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a key, such as world.width=200. Repeatable."),
]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Add a plugin file. Repeatable.")
]
Threads = Annotated[
    int | None,
    Option(min=1, max=limits.THREADS, metavar="N", help="Threads; by default, those that help."),
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="A new or empty folder; by default, one under runs/.")
]
Json = Annotated[bool, Option("--json", help="Print a summary as one JSON object.")]
Interpret = Annotated[
    bool, Option("--interpret", help="Run without compiling: slow, but fit for a debugger.")
]
