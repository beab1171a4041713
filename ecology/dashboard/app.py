"""The Solara application. To add a page, add a route: tabs appear when there are two."""

from typing import Any

import solara

from ecology.dashboard.launch import launch
from ecology.dashboard.session import Session
from ecology.dashboard.studies.page import study_routes
from ecology.dashboard.tabs import Tabs
from ecology.dashboard.widget import WEB, Dashboard

_tabs = Tabs(lambda: Session(plugins=launch.plugins))
_NAVIGATION_HEIGHT = 36  # pixels


@solara.component
def World() -> None:
    """Watch, steer and design a world."""
    height = f"calc(100vh - {_NAVIGATION_HEIGHT * (len(routes) > 1)}px)"
    Dashboard.element(scenario=launch.scenario, tabs=_tabs, height=height)


@solara.component
def Layout(children: Any = ()) -> None:
    """The frame round every page."""
    current, _ = solara.use_route()
    with solara.Div(classes=["eco-page"]):
        solara.Title("Ecology")
        solara.Style((WEB / "page.css").read_text(encoding="utf-8"))
        if len(routes) > 1:
            with solara.Div(classes=["eco-pages"], style={"height": f"{_NAVIGATION_HEIGHT}px"}):
                for route in routes:
                    with solara.Link(route, classes=["current"] if route == current else []):
                        solara.Text(route.label or route.path)
        solara.Div(children=list(children))


routes = [
    solara.Route("/", component=World, label="World", layout=Layout),
    *study_routes(launch.plugins),
]
