"""What a page may ask for. Each public method is one message, and calls the Python API."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from ecology.dashboard import downloads, forms, gallery, inspector, uploads
from ecology.dashboard.session import Session
from ecology.errors import EcologyError, unknown
from ecology.scenario.files import stored_scenario
from ecology.scenario.images import data_uri

_CONFIGURABLE = (*forms.SCENARIO_KEYS, "species.analysis")
_BUTTONS = ("play", "pause", "step", "reset", "undo", "redo", "reload_plugins")
_FOLLOWING_SPEED = 5.0  # ticks a second


class Commands:
    """`tell(news, buffers)` answers the page. No command takes a path."""

    def __init__(self, session: Session, tell: Callable[..., None]) -> None:
        self._session, self._tell = session, tell

    def press(self, button: str) -> None:
        """Do one of the things that need nothing more said."""
        getattr(self._session, _one_of("button", button, _BUTTONS))()

    def speed(self, speed: float | None) -> None:
        """Set the ticks a second; none is flat out."""
        self._session.speed = speed or math.inf

    def open(self, name: str) -> None:
        """Open a bundled scenario."""
        offered = gallery.gallery(self._session.plugins)
        self._session.open(offered[_one_of("scenario", name, tuple(offered))])
        self._tell({"opened": name})

    def blank(self, width: int, height: int, torus: bool) -> None:
        """Open an empty world."""
        world = {"width": width, "height": height, "torus": torus}
        self._session.open(stored_scenario({"title": "My world", "world": world}, "my-world"))
        self._tell({"opened": "my-world"})

    def upload(self, name: str, content: bytes) -> None:
        """Open a scenario, a map or a saved run."""
        uploads.open_upload(self._session, name, content)
        self._tell({"opened": name})

    def paint(self, strokes: list[dict[str, Any]], content: bytes | None = None) -> None:
        """Paint what one gesture drew. `content` is a PNG for a layer."""
        image = None if content is None else data_uri(content)
        try:
            self._session.paint(*(stroke | {"image": image} for stroke in strokes))
        finally:
            self._tell({"painted": self._session.revision})

    def set(self, key: str, value: Any) -> None:
        """Change a plugin's setting, or a key of the scenario."""
        if key in _CONFIGURABLE:
            self._session.configure({key: value})
        else:
            self._session.set(key, value)

    def seed(self, seed: str) -> None:
        """Start again with another seed."""
        self._session.configure({"seed": int(seed) if seed.strip().isdecimal() else seed})

    def use(self, name: str, kind: str, used: bool) -> None:
        """Start again with an optional part or a barrier, or without it."""
        setup = self._session.model.setup
        key = "barriers" if kind == "barrier" else "enable"
        others = [other for other in getattr(setup, key) if other != name]
        self._session.configure({key: [*others, name] if used else others})

    def rewind(self, tick: int) -> None:
        """Go to a tick."""
        self._session.rewind(tick)

    def skip(self, events: list[int], skipped: bool) -> None:
        """Leave events out, or put them back."""
        self._session.skip(events, skipped)

    def return_to(self, outcome: int) -> None:
        """Go on with an earlier outcome."""
        self._session.return_to(self._session.outcomes[outcome])

    def pick(self, x: int, y: int, radius: int, is_second: bool) -> None:
        """Say which animal was clicked, and slow down so that it can be followed."""
        session = self._session
        with session.held() as model:
            agent = inspector.animal_near(model, x, y, radius)
            if agent and session.playing and session.speed > 2 * _FOLLOWING_SPEED:
                session.speed = _FOLLOWING_SPEED
                self._tell({"notice": {"text": "Slowed down, so that you can follow it."}})
        if agent:
            self._tell({"picked": {"id": agent.unique_id, "is_second": is_second}})

    def download(self, what: str, colour_by: str = "species") -> None:
        """Send a file."""
        makers: dict[str, Callable[[Session], downloads.Download]] = {
            "scenario": downloads.scenario_file,
            "run": downloads.run_archive,
            "map": lambda session: downloads.map_picture(session, colour_by),
            "animation": lambda session: downloads.map_animation(session, colour_by),
            **{name: partial(downloads.figure, name=name) for name in downloads.FIGURES},
        }
        name, content = makers[_one_of("download", what, tuple(makers))](self._session)
        self._tell({"download": {"name": name}}, [content])


def _one_of(kind: str, name: str, allowed: tuple[str, ...]) -> str:
    if name not in allowed:
        raise EcologyError(unknown(kind, name, allowed))
    return name
