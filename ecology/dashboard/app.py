"""The Solara application. To add a page, add a route."""

from typing import Any

import solara

from ecology.dashboard.experiments.links import linked_scenario
from ecology.dashboard.experiments.page import ExperimentsPage
from ecology.dashboard.launch import launch
from ecology.dashboard.session import Session
from ecology.dashboard.sheets import Sheet, error_box
from ecology.dashboard.studies.page import study_routes
from ecology.dashboard.tabs import Tabs
from ecology.dashboard.widget import WEB, Dashboard
from ecology.errors import EcologyError

_tabs = Tabs(lambda: Session(plugins=launch.plugins))
_NAVIGATION_HEIGHT = 36  # pixels


@solara.component
def World() -> None:
    """Watch, steer and design a world."""
    query, height = solara.use_router().search or "", f"calc(100vh - {_NAVIGATION_HEIGHT}px)"
    try:
        scenario = linked_scenario(query) or launch.scenario
    except EcologyError as error:
        with Sheet("This replicate cannot be opened"):
            error_box(str(error))
    else:
        Dashboard.element(scenario=scenario, tabs=_tabs, height=height).key(f"world?{query}")


@solara.component
def Experiments() -> None:
    """Run an experiment, and read its report."""
    ExperimentsPage(launch.plugins)


@solara.component
def Layout(children: Any = ()) -> None:
    """The frame round every page."""
    current, _ = solara.use_route()
    with solara.Div(classes=["eco-page"]):
        solara.Title("Ecology")
        solara.Style((WEB / "page.css").read_text(encoding="utf-8"))
        with solara.Div(classes=["eco-pages"], style={"height": f"{_NAVIGATION_HEIGHT}px"}):
            for route in routes:
                with solara.Link(route, classes=["current"] if route == current else []):
                    solara.Text(route.label or route.path)
        solara.Div(children=list(children))


routes = [
    solara.Route("/", component=World, label="World", layout=Layout),
    solara.Route("experiments", component=Experiments, label="Experiments"),
    *study_routes(launch.plugins),
]
