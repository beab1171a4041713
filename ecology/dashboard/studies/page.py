"""A study's page: start a replicate, see its curves grow, and watch its best act."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import solara

from ecology.dashboard.sheets import Sheet, card, controls, error_box, text
from ecology.dashboard.studies.claims import Claims
from ecology.dashboard.studies.form import Choice, SettingsForm
from ecology.dashboard.studies.projector import Projector, View
from ecology.dashboard.studies.replicate import Replicate
from ecology.errors import EcologyError
from ecology.plugins.papers import FULL, PublishedStudy
from ecology.studies.running import published_studies

_MOST_EARLIER = 2  # replicates whose curves stay in the chart
_POLL = 0.02  # seconds


def study_routes(plugins: Sequence[Path]) -> list[solara.Route]:
    """Return a route for each published study."""

    def page_of(study: PublishedStudy) -> Any:
        @solara.component
        def Page() -> None:
            StudyPage(study, plugins).key(study.name)

        return Page

    return [
        solara.Route(f"study-{name}", component=page_of(study), label=name.capitalize())
        for name, study in published_studies(plugins).items()
    ]


@solara.component
def StudyPage(study: PublishedStudy, plugins: Sequence[Path]) -> None:
    """All that there is on one study."""
    with Sheet(study.title):
        text("p", study.help)
        text("p", f"After {study.source}.", "hint")
        Watching(study)
        Claims(study, plugins)


@solara.component
def Watching(study: PublishedStudy) -> None:
    """The controls of a replicate, and what it shows."""
    choice, set_choice = solara.use_state(solara.use_memo(lambda: Choice.first(study), []))
    runs, set_runs = solara.use_state(list[Replicate]())
    mistake, set_mistake = solara.use_state("")
    is_editing, set_editing = solara.use_state(False)

    def start() -> None:
        try:
            run = Replicate(study, choice.settings(), choice.checked_seed(), choice.label)
        except EcologyError as error:
            set_mistake(str(error))
        else:
            set_mistake("")
            set_runs([run, *runs[:_MOST_EARLIER]])

    with card():
        with controls():
            solara.v.Autocomplete(
                label="Treatment",
                items=list(study.presets[FULL]["treatments"]),
                v_model=choice.treatment,
                on_v_model=lambda name: name and set_choice(replace(choice, treatment=name)),
                hide_details=True,
            )
            solara.v.TextField(
                label="Seed",
                v_model=choice.seed,
                on_v_model=lambda seed: set_choice(replace(choice, seed=seed)),
                hide_details=True,
            )
            solara.Button("Start again" if runs else "Start", start, classes=["sheet-start"])
            edited = f" ({len(choice.edits)} changed)" if choice.edits else ""
            solara.Button(f"Settings{edited}", lambda: set_editing(not is_editing), text=True)
        if is_editing:
            SettingsForm(choice, lambda edits: set_choice(replace(choice, edits=edits)))
        error_box(mistake)
    if runs:
        Screen(runs[0], runs[1:]).key(str(id(runs[0])))


@solara.component
def Screen(run: Replicate, earlier: Sequence[Replicate]) -> None:
    """A replicate's chart and film. It runs for as long as this is on the page."""
    projector = solara.use_memo(lambda: Projector(run, earlier), [])
    view, set_view = solara.use_state(View(is_running=True))
    is_playing, set_playing = solara.use_state(True)
    projector.is_playing = is_playing

    def project(cancel: threading.Event) -> None:
        run.runner.play()
        try:
            while not cancel.wait(_POLL):
                set_view(projector.view())
        finally:
            run.runner.pause()

    def seek(frame: int) -> None:
        if frame != view.frame:
            projector.is_playing, projector.frame = False, frame
            set_playing(False)

    solara.use_thread(project, dependencies=[], intrusive_cancel=False)
    error_box(view.error)
    step = run.study.step
    with solara.Div(classes=["sheet-screens"]):
        with card():
            progress = f"{step.capitalize()} {view.steps:,} of {run.total_steps:,}"
            text("h2", progress if view.steps else "Starting. The first time, this compiles.")
            _picture(view.chart, "chart")
            if not run.is_over:
                action = run.runner.pause if view.is_running else run.runner.play
                solara.Button("Pause" if view.is_running else "Go on", action, outlined=True)
        if view.film:
            with card():
                text("h2", f"Replay of {step} {view.shown:,}")
                _picture(view.film, "replay")
                with controls():
                    label = "Hold" if is_playing else "Play"
                    solara.Button(label, lambda: set_playing(not is_playing), outlined=True)
                    solara.v.Slider(
                        v_model=view.frame, max=view.frames - 1, hide_details=True, on_v_model=seek
                    )
                text("p", view.caption, "hint")
            with card():
                text("h2", "At a glance")
                _picture(view.overview, "overview")


def _picture(uri: str, alt: str) -> None:
    if uri:
        solara.v.Html(tag="img", attributes={"src": uri, "alt": alt})
