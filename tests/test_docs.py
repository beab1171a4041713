"""Every ```python and ```toml example in the README and the manual is run, as is the notebook.

To write an example:
- A page's examples run in order, in one namespace and one empty folder. Keep them to a second or
  two; each new set of compiled parts costs a compile, so prefer `interpret=True` or `TinyWorld`.
- A ```toml example is checked as an experiment if it has a `scenario` key, and else as a scenario.
- A comment on the line before the fence changes this:
  <!-- example: skip -->              do not run it: a fragment, or too slow
  <!-- example: file shell.py -->     also save it under this name, for later examples to use;
                                      a saved plugin file is given to the page's later TOML
"""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbclient
import nbformat
import pytest

import ecology
from ecology.scenario.assembly import assemble

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(
    r"^(?:<!-- example: (?P<mark>.+?) -->\n+)?"
    r"```(?P<language>python|toml)\b[^\n]*\n(?P<code>(?s:.*?))^```",
    re.MULTILINE,
)


def run_examples(page):
    text, namespace, plugins = page.read_text(encoding="utf-8"), {"__name__": "__main__"}, []
    for example in EXAMPLE.finditer(text):
        mark, _, name = (example["mark"] or "").partition(" ")
        assert mark in ("", "skip", "file"), example["mark"]
        if mark == "skip":
            continue
        if name:
            Path(name).write_text(example["code"], encoding="utf-8")
            plugins += [name] * ("@hookimpl" in example["code"])
        # Padded, so that an error gives the line of the page.
        code = "\n" * text.count("\n", 0, example.start("code")) + example["code"]
        if example["language"] == "python":
            exec(compile(code, page, "exec"), namespace)
        elif "scenario" in (tables := tomllib.loads(code)):
            ecology.load_experiment(tables, plugins=plugins)
        else:
            assemble(ecology.parse_scenario(code.encode(), page.name), plugins)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


@pytest.mark.parametrize("example", ["python\nassert False", "toml\ntiks = 1"])
def test_a_broken_example_is_caught_unless_it_is_marked(tmp_path, example):
    page = tmp_path / "page.md"
    page.write_text(f"<!-- example: skip -->\n```{example}\n```\n")
    run_examples(page)
    page.write_text(f"{page.read_text()}\n```{example}\n```\n")
    with pytest.raises((AssertionError, ecology.ScenarioError)):
        run_examples(page)


def test_the_reference_tables_are_those_of_the_code():
    script = runpy.run_path(str(ROOT / "docs" / "tables.py"))
    text = script["PAGE"].read_text(encoding="utf-8")
    assert script["refreshed"](text) == text, "run `make docs-tables`"


def test_the_site_builds_with_every_page_and_every_public_name(tmp_path):
    for name in ("docs", "ecology"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("vendor"))
    settings = Path(shutil.copy(ROOT / "zensical.toml", tmp_path)).read_text(encoding="utf-8")
    command = [sys.executable, "-m", "zensical", "build", "--strict"]  # a broken link fails it
    assert subprocess.run(command, cwd=tmp_path).returncode == 0

    pages = {page.relative_to(ROOT / "docs").as_posix() for page in PAGES[1:]}
    assert set(re.findall(r'"(\S+\.md)"', settings)) == pages, "list each page in zensical.toml"
    site = "".join(page.read_text("utf-8") for page in (tmp_path / "site").rglob("*.html"))
    assert set(ecology.__all__) <= set(re.findall(r'id="ecology\.(\w+)"', site)), "see docs/api"
    assert not re.findall(r'<(?:script|link|img)\b[^>]*="(?:https?:)?//[^>]*', site)


def test_the_notebook_goes_from_a_run_to_a_figure(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "run-to-figure.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "store it without outputs"
    (parameters,) = (cell for cell in notebook.cells if "tags" in cell.metadata)
    parameters.source += "\nTICKS = 400"
    nbclient.execute(notebook, cwd=str(tmp_path))
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("image/png" in data for data in shown) == 2
    assert (tmp_path / "size-by-bank.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.validation
@pytest.mark.parametrize(("ground", "winner"), [("grass", "green"), ("tarmac", "grey")])
def test_the_seed_in_the_lesson_on_camouflage_does_what_it_says(ground, winner):
    model = ecology.EcologyModel("camouflage", 1)
    model.paint(terrain=ground)
    model.run_model()
    commonest = model.survey().animals["colour"].mode()[0]
    assert model.catalogue.genes["colour"].labels[commonest] == winner
    assert len(model.survey().living) == 2
