"""A Chromium that the test driver can leave to itself.

While Playwright is connected, the browser copies every WebSocket message to it as text. For a large
map, that costs more than drawing it does.
"""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.dashboard.driving import PATIENCE, installed_chromium

SWITCHES = (
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--remote-debugging-port=0",
)
SETTLING = 0.5  # seconds


class Unattended:
    def __init__(self, playwright, address):
        self._connect = lambda: playwright.chromium.connect_over_cdp(address)
        self._browser = self._connect()

    @property
    def context(self):
        return self._browser.contexts[0]

    def resize(self, page, width, height):
        """Size the window itself: an emulated size would end with the connection."""
        inner = page.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        session = self.context.new_cdp_session(page)
        window = session.send("Browser.getWindowForTarget")["windowId"]
        bounds = {"width": width + inner[0], "height": height + inner[1]}
        session.send("Browser.setWindowBounds", {"windowId": window, "bounds": bounds})
        page.wait_for_function(f"innerWidth === {width} && innerHeight === {height}")

    def evaluate(self, tab, script, seconds):
        """Return what `script(seconds)` gives in a tab, with the driver away for that long."""
        address, later = tab.page.url, f"new Promise((go) => setTimeout(go, {1000 * SETTLING}))"
        tab.page.evaluate(f"void (window.answer = {later}.then(() => ({script})({seconds})))")
        self._browser.close()
        time.sleep(seconds + 2 * SETTLING)
        self._browser = self._connect()
        [tab.page] = (page for page in self.context.pages if page.url == address)
        tab.page.set_default_timeout(PATIENCE * 1000)
        return tab.page.evaluate("window.answer")


@contextmanager
def unattended_chromium():
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        program = installed_chromium() or playwright.chromium.executable_path
        command = [program, *SWITCHES, f"--user-data-dir={profile}", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                note = Path(profile, "DevToolsActivePort")
                while not (note.exists() and note.read_text()):
                    assert process.poll() is None, "Chromium did not start"
                    time.sleep(0.05)
                yield Unattended(playwright, f"http://127.0.0.1:{note.read_text().split()[0]}")
            finally:
                process.terminate()
