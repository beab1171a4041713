"""Each browser tab's session, kept for a while after the tab has gone, in case it comes back."""

import secrets
import threading
from collections.abc import Callable

from ecology.dashboard.session import Session

MOST_LEFT = 4


class Tabs:
    """A page proves which session is its own with a token. A session has one page at a time."""

    def __init__(self, new_session: Callable[[], Session]) -> None:
        self._new_session = new_session
        self._sessions: dict[str, Session] = {}
        self._pages: dict[str, object] = {}
        self._lock = threading.Lock()

    def enter(self, token: str | None, page: object) -> tuple[str, Session]:
        """Return the token's session, or else a new token and a new session."""
        with self._lock:
            if token is None or token not in self._sessions:
                token = secrets.token_urlsafe()
                self._sessions[token] = self._new_session()
            self._pages[token] = page
            return token, self._sessions[token]

    def leave(self, token: str, page: object) -> None:
        """Stop a session's work, unless another page has taken it over."""
        with self._lock:
            if self._pages.get(token) is not page:
                return
            del self._pages[token]
            session = self._sessions.pop(token)
            if session.is_open:
                self._sessions[token] = session  # now the newest
            for old in [t for t in self._sessions if t not in self._pages][:-MOST_LEFT]:
                del self._sessions[old]
        session.cancel()
        session.pause()
