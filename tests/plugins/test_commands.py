"""`ecology plugins new`, `list` and `check`, and what a new gene gets without further code."""

import json
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

import ecology

# The example that the API was designed around, word for word.
SHELL = """
from ecology import Behaviour, Gene, hookimpl

def grow_shell(me):
    me.defence += 2 * me.shell
    me.upkeep += me.shell

def freeze(me, target, world):
    me.visibility = 0.2
    return 1 if target.is_stronger else -1

@hookimpl
def ecology_genes():
    return [Gene("shell", alleles=6, express=grow_shell)]

@hookimpl
def ecology_behaviours():
    return [Behaviour("freeze", freeze)]
"""
SMALL = ["--set", "world.width=10", "--set", "world.height=10", "--interpret", "--seed", 1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "Sea-Shells"
    ecology.new_plugin(folder)
    return folder


def test_a_new_plugin_passes_the_check(quick_cli):
    assert "Wrote" in quick_cli("plugins", "new", "armour").stdout
    output = quick_cli("plugins", "check", "armour").stdout
    assert "gene shell" in output and "same state" in output and " 0 births" not in output


def test_a_new_plugin_passes_its_own_tests(project):
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=project, capture_output=True)
    assert b"2 passed" in done.stdout, done.stdout


def test_a_run_of_a_plugin_folder_can_be_resumed(project, quick_cli):
    quick_cli("run", "meadow", "--plugin", project, *SMALL, "--ticks", 2, "--out", "run")
    resumed = quick_cli("resume", "run", "--ticks", 1, "--interpret", "--json")
    assert json.loads(resumed.stdout)["ticks"] == 3


def test_once_installed_it_is_listed_and_changes_no_other_scenario(
    project, quick_cli, tmp_path, monkeypatch
):
    def meadow():
        model = ecology.EcologyModel("meadow", 1)
        model.run(100)
        return model.state_hash()

    before = meadow()
    (wheel,) = WheelBuilder(str(project)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    listed = quick_cli("plugins", "list").stdout.partition("sea-shells (installed")[2]
    assert all(s in listed for s in ("gene shell", "shell.weight = 1.0", "scenario sea-shells"))
    assert "sea-shells" in quick_cli("scenarios").stdout
    assert meadow() == before


def test_the_list_has_every_part_and_setting(quick_cli):
    listed = quick_cli("plugins", "list").stdout
    catalogue = ecology.EcologyModel({}, interpret=True).catalogue
    assert all(f"{part.kind} {part.name}" in listed for part in catalogue.parts)
    assert all(f"{name} = " in listed for name in catalogue.settings)


@pytest.mark.parametrize(
    ("name", "words"), [("my plugin", "letters"), ("standard", "taken"), ("full", "not empty")]
)
def test_new_refuses_a_bad_name_and_overwrites_nothing(name, words, quick_cli, tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / "README.md").write_text("mine")
    assert words in quick_cli("plugins", "new", name, status=2).stderr
    assert (tmp_path / "full" / "README.md").read_text() == "mine"


def test_the_check_catches_a_process_that_does_not_repeat(quick_cli, tmp_path):
    (tmp_path / "tally.py").write_text(
        "from ecology import Process, hookimpl\ncalls = []\n"
        "def feed(model):\n    calls.append(1)\n    model.agents[0].gain(len(calls), 'gift')\n"
        "@hookimpl\ndef ecology_processes():\n    return [Process('p', run=feed, every=999)]\n"
    )
    assert "differ in animal.store" in quick_cli("plugins", "check", "tally.py", status=2).stderr


def test_a_new_gene_is_in_the_tables_the_report_and_the_analysis(quick_cli, tmp_path):
    (tmp_path / "shell.py").write_text(SHELL)
    strokes = [{"animals": "forager", "count": 8, "genes": {"shell": n}} for n in (0, 5)]
    scenario = ecology.load_scenario({"species": {"min_size": 3}, "paint": strokes})
    ecology.save_scenario(scenario, tmp_path / "two.toml")
    quick_cli("run", "two.toml", "--plugin", "shell.py", *SMALL, "--ticks", 10, "--out", "run")
    animals = pd.read_csv(tmp_path / "run" / "animals.csv")
    assert sorted(animals.groupby("species")["shell"].mean()) == [0, 5]
    assert "shell" in pd.read_csv(tmp_path / "run" / "species.csv")
    assert "shell" in set(pd.read_csv(tmp_path / "run" / "alleles.csv")["gene"])
    assert "shell" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
