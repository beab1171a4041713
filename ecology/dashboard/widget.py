"""`Dashboard`: the whole view as one widget, for Solara and Jupyter alike."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ecology.dashboard import gallery, uploads
from ecology.dashboard.commands import Commands
from ecology.dashboard.faults import fault_text
from ecology.dashboard.feed import Feed, View
from ecology.dashboard.session import Cancelled, Session
from ecology.dashboard.tabs import Tabs
from ecology.errors import EcologyError
from ecology.scenario.files import ScenarioLike

WEB, VENDOR = Path(__file__).with_name("web"), Path(__file__).with_name("vendor")
_STYLES = ("theme", "controls", "layout", "panels")
_MOST_UNSEEN = 12  # the page answers every sixth update
_POLL_PLAYING, _POLL_PAUSED = 0.008, 0.1  # seconds


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


class Dashboard(anywidget.AnyWidget):
    """Shows a session. In a notebook, make `Dashboard("river")` the last line of a cell.

    `scenario` may also be a run folder or a `Session`; with none, the gallery opens.
    """

    _esm = _read(WEB / "loader.js")
    _css = "\n".join(_read(WEB / f"{name}.css") for name in _STYLES)
    modules = traitlets.Dict().tag(sync=True)
    height = traitlets.Unicode("760px").tag(sync=True)
    is_page = traitlets.Bool(False).tag(sync=True)

    def __init__(
        self,
        scenario: ScenarioLike | Session | None = None,
        *,
        plugins: Iterable[Any] = (),
        tabs: Tabs | None = None,
        **traits: Any,
    ) -> None:
        sources = [*WEB.glob("*.js"), *VENDOR.glob("echarts*/*.js")]
        modules = {path.name: _read(path) for path in sources}
        super().__init__(modules=modules, is_page=tabs is not None, **traits)
        self.session = scenario if isinstance(scenario, Session) else Session(plugins=plugins)
        """What the buttons steer. Your own code can steer it too."""
        self._first = None if isinstance(scenario, Session) else scenario
        self._tabs, self._token = tabs, ""
        self._feed: Feed | None = None
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._stirred = threading.Event()
        self._sent = self._seen = 0
        self._is_closed = False
        self.on_msg(self._hear)
        if tabs is None and self._first is not None:
            self.session.open(self._first)

    def close(self) -> None:
        """Stop the world and the threads that serve the page."""
        if not getattr(self, "_is_closed", True):
            self._is_closed = True
            self._jobs.put(None)
            if self._tabs:
                self._tabs.leave(self._token, self)
            else:
                self.session.cancel()
                self.session.pause()
        super().close()

    def _hear(self, _: object, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        """This must not wait, so all work goes to other threads."""
        name, arguments = message["command"], message.get("arguments", {})
        if name == "hello":
            self._greet(arguments.get("token"))
        elif name == "seen":
            self._seen = max(self._seen, arguments["serial"])
            self._stirred.set()
        elif name == "cancel":
            self.session.cancel()
        elif name == "gallery":
            threading.Thread(target=self._show_gallery, daemon=True).start()
        elif name == "view" and self._feed:
            self._feed.view = View(**arguments)
            self._stirred.set()
        elif not name.startswith("_"):
            command = getattr(Commands(self.session, self._tell), name)
            content = {"content": bytes(buffers[0])} if buffers else {}
            self._jobs.put(lambda: command(**arguments, **content))

    def _greet(self, token: str | None) -> None:
        if self._feed is None:
            if self._tabs:
                self._token, self.session = self._tabs.enter(token, self)
            if (first := self._first) is not None and not self.session.is_open:
                self._jobs.put(lambda: self.session.open(first))
            self._feed = Feed(self.session)
            for work in (self._do_jobs, self._keep_page_fed):
                threading.Thread(target=work, name="ecology-page", daemon=True).start()
        self._feed.start_afresh()
        greeting = {
            "token": self._token,
            "needs_world": self._first is None and not self.session.is_open,
            "upload_bytes": uploads.UPLOAD_BYTES,
            "upload_endings": uploads.ENDINGS,
        }
        self._tell({"greeting": greeting})
        self._seen = self._sent
        self._stirred.set()

    def _do_jobs(self) -> None:
        while (job := self._jobs.get()) and not self._is_closed:
            with self._reporting():
                job()
            self._stirred.set()

    def _keep_page_fed(self) -> None:
        """Only a few updates may be unseen, so a slow page drops frames and builds no queue."""
        assert self._feed is not None
        while not self._is_closed:
            self._stirred.clear()
            is_ready = self._sent - self._seen < _MOST_UNSEEN
            with self._reporting():
                for news, buffers in self._feed.updates() if is_ready else ():
                    if "status" in news:
                        news["serial"] = self._sent = self._sent + 1
                    self._tell(news, buffers)
            while self.session.news:
                self._notify(self.session.news.popleft())
            wait = _POLL_PAUSED
            if is_ready and self.session.playing:
                early = self._feed.seconds_to_frame
                wait = min(early, wait) if early > 0 else _POLL_PLAYING
            self._stirred.wait(wait)

    def _show_gallery(self) -> None:
        with self._reporting():
            offered = gallery.gallery(self.session.plugins)
            cards = [
                {"name": name, "title": scenario.title or name, "text": scenario.description}
                for name, scenario in offered.items()
            ]
            self._tell({"gallery": cards})
            for name, scenario in offered.items():
                with suppress(EcologyError):  # opening it will say what is wrong
                    picture = gallery.png_uri(gallery.preview(scenario, self.session.plugins))
                    self._tell({"preview": {"name": name, "picture": picture}})

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the page must outlive any fault
            self._notify(error)

    def _notify(self, news: str | Exception) -> None:
        is_error = not isinstance(news, str | Cancelled)
        text = news if isinstance(news, str) else fault_text(news)
        self._tell({"notice": {"text": text, "is_error": is_error}})

    def _tell(self, news: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        if not self._is_closed:
            self.send(news, list(buffers))
