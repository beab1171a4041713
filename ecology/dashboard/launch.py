"""What the server was started with, for its pages to read."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Launch:
    """The scenario or run folder that a new tab opens, if any, and the plugin files."""

    scenario: str | None = None
    plugins: list[Path] = field(default_factory=list)


launch = Launch()
