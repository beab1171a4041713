"""The part of a study's page that lists its claims, and runs the study to check them."""

from collections.abc import Sequence
from pathlib import Path

import solara

from ecology.dashboard.jobs import Job, JobControls, use_job
from ecology.dashboard.sheets import card, report_frame, text
from ecology.plugins.papers import PublishedStudy
from ecology.studies.running import run_study


@solara.component
def Claims(study: PublishedStudy, plugins: Sequence[Path]) -> None:
    """The published figures at first, and the whole report once the study has been run."""
    state, start = use_job()

    def check(job: Job, quick: bool) -> Path | None:
        found = run_study(
            study.name, quick=quick, plugins=plugins, watch=job.watch, on_compile=job.say_compiling
        )
        reported = (part for part in found.parts if found.is_whole or len(part.failures))
        return next((part.report_path for part in reported), None)

    with card():
        text("h2", "Claims")
        with JobControls(state):
            solara.Button("Run the full study", lambda: start(check, False), outlined=True)
            solara.Button("Quick run", lambda: start(check, True), outlined=True)
        if state.result:
            report_frame(state.result)
        else:
            _Published(study)


@solara.component
def _Published(study: PublishedStudy) -> None:
    rows = [("", "Claim", "Published", "Check")]
    rows += [(str(n), c.text, c.published, c.rule) for n, c in enumerate(study.claims, 1)]
    with solara.v.Html(tag="table", class_="sheet-table"):
        for row in rows:
            cells = [solara.v.Html(tag="td" if row[0] else "th", children=[cell]) for cell in row]
            solara.v.Html(tag="tr", children=cells)
