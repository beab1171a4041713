"""What the pages of experiments and studies are made of."""

from pathlib import Path
from typing import Any

import solara

from ecology.dashboard.widget import WEB


@solara.component
def Sheet(title: str, children: Any = ()) -> None:
    """A page of cards under a title."""
    with solara.v.ThemeProvider(light=True), solara.Div(classes=["sheet"]):
        solara.Style((WEB / "sheet.css").read_text(encoding="utf-8"))
        text("h1", title)
        solara.Div(children=list(children))


def card() -> Any:
    """Return a box, to fill in a `with`."""
    return solara.Div(classes=["sheet-card"])


def controls() -> Any:
    """Return a row for buttons and fields, to fill in a `with`."""
    return solara.Div(classes=["sheet-controls"])


def text(tag: str, words: str, kind: str = "") -> None:
    """Show words, which are never read as markup."""
    solara.v.Html(tag=tag, children=[words], class_=kind)


def error_box(message: str) -> None:
    """Show what went wrong, if anything did."""
    if message:
        attributes = {"role": "alert"}
        solara.v.Html(tag="pre", children=[message], class_="sheet-error", attributes=attributes)


def report_frame(path: Path) -> None:
    """Show a report, in a frame that can run no script."""
    page = {"srcdoc": path.read_text(encoding="utf-8"), "sandbox": "", "title": "The report"}
    solara.v.Html(tag="iframe", attributes=page, class_="sheet-report")
