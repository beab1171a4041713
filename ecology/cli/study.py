"""`ecology study`: the published studies."""

from typing import Annotated

from typer import Argument, Option, Typer, echo

import ecology
from ecology import limits
from ecology.cli import experiments, options
from ecology.cli.progress import say

app = Typer(
    help="Repeat published studies, and check their claims.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command("list")
def list_studies(plugins: options.Plugins = None) -> None:
    """List the studies."""
    studies = ecology.published_studies(plugins or [])
    for name, study in studies.items():
        echo(f"{name:<{max(map(len, studies))}}  {study.help}")


@app.command()
def run(
    name: Annotated[str, Argument(metavar="NAME", help="A name from `ecology study list`.")],
    quick: Annotated[bool, Option("--quick", help="A small run that gives no verdicts.")] = False,
    out: experiments.Out = None,
    workers: experiments.Workers = None,
    scheduler: experiments.Scheduler = None,
    seed: Annotated[
        int | None, Option(min=0, max=limits.SEED, metavar="N", help="Other random streams.")
    ] = None,
    replicates: Annotated[
        int | None, Option(min=1, metavar="N", help="Runs of each treatment.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a setting that the report lists."),
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Run a study, judge its claims and write a report. The same command resumes."""
    with experiments.counting(workers, scheduler, assignments, plugins) as common:
        found = ecology.run_study(
            name, out, quick=quick, seed=seed, replicates=replicates, **common
        )
    for part in found.parts:
        if len(part.failures):
            experiments.conclude(part)
    for verdict in found.verdicts:
        echo(f"{verdict.number:>2}  {verdict.word:<14}  {verdict.claim.text}")
    if not found.is_evaluated:
        say("Verdicts are given only at full scale, with the study's own settings.")
    echo(f"Report: {found.results.report_path}")
