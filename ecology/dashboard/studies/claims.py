"""The part of a study's page that lists its claims, and runs the study to check them."""

import threading
from collections.abc import Sequence
from pathlib import Path

import solara

from ecology.errors import EcologyError
from ecology.experiments.runner import Progress
from ecology.plugins.papers import PublishedStudy
from ecology.studies.running import run_study


@solara.component
def Claims(study: PublishedStudy, plugins: Sequence[Path]) -> None:
    """The published figures at first, and the whole report once the study has been run."""
    (is_quick, presses), set_request = solara.use_state((None, 0))
    status, set_status = solara.use_state("")

    def set_quick(quick: bool | None) -> None:
        set_request((quick, presses + 1))

    def check(cancel: threading.Event) -> str:
        def watch(progress: Progress) -> bool:
            if not cancel.is_set():
                set_status(
                    f"{progress.done:,} of {progress.total:,} replicates in {progress.folder}"
                )
            return cancel.is_set()

        if is_quick is None:
            return ""
        set_status("Starting…")
        try:
            found = run_study(study.name, quick=is_quick, plugins=plugins, watch=watch)
        except EcologyError as error:
            set_status(str(error))
            return ""
        if cancel.is_set():
            return ""
        reports = (part.report_path for part in found.parts if found.is_whole or len(part.failures))
        return next(reports).read_text(encoding="utf-8")

    job = solara.use_thread(check, dependencies=[presses], intrusive_cancel=False)
    is_busy = is_quick is not None and job.state.name not in ("FINISHED", "ERROR")
    with solara.Div(classes=["study-card"]):
        solara.HTML("h2", "Claims")
        with solara.Div(classes=["study-controls"]):
            if is_busy:
                solara.Button("Stop", lambda: set_quick(None), outlined=True)
            else:
                solara.Button("Run the full study", lambda: set_quick(False), outlined=True)
                solara.Button("Quick run", lambda: set_quick(True), outlined=True)
            idle = "Either uses all cores, is kept under runs/, and goes on where it was stopped."
            solara.Text(
                str(job.error or "") or (idle if is_quick is None else status), classes=["hint"]
            )
        if job.value and not is_busy:
            page = {"srcdoc": job.value, "sandbox": "", "title": "The study's report"}
            solara.v.Html(tag="iframe", attributes=page, class_="study-report")
        else:
            _Published(study)


@solara.component
def _Published(study: PublishedStudy) -> None:
    rows = [("", "Claim", "Published", "Check")]
    rows += [(str(n), c.text, c.published, c.rule) for n, c in enumerate(study.claims, 1)]
    with solara.v.Html(tag="table", class_="study-claims"):
        for row in rows:
            cells = [solara.v.Html(tag="td" if row[0] else "th", children=[text]) for text in row]
            solara.v.Html(tag="tr", children=cells)
