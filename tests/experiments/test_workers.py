"""The same experiment in real processes, some of which are killed."""

import os
import re
import subprocess
import sys
import time

import psutil
import pytest
import tomli_w

import ecology
from ecology_standard.landscape import TARMAC

PLUGIN = """
import os
from pathlib import Path

import psutil

from ecology import Measure, hookimpl
from helper import eastness


def east(sample):
    trap = Path(os.environ.get("TRAP", "none"))
    if sample.model.tick == 40 and trap.is_file():
        try:
            trap.with_name("sprung").touch(exist_ok=False)
        except FileExistsError:
            pass
        else:
            psutil.Process().kill()
    return eastness(sample.animals)


@hookimpl
def ecology_measures():
    return [Measure("east", east)]
"""
TABLES = ("results.csv", "curves.csv", "summary.csv", "comparisons.csv")


@pytest.fixture(scope="module")
def project(tmp_path_factory, small_scenario):
    """Return a folder with an experiment that needs a map, a plugin and its helper."""
    from PIL import Image

    folder = tmp_path_factory.mktemp("project")
    (folder / "east.py").write_text(PLUGIN)
    (folder / "helper.py").write_text("def eastness(animals):\n    return animals.x.mean()\n")
    Image.new("RGB", (30, 30), TARMAC.colour).save(folder / "road.png")
    tables = {
        "scenario": small_scenario(),
        "replicates": 3,
        "seed": 5,
        "treatments": {"plain": {}, "road": {"set": {"world.map": "road.png"}}},
        "measures": {"east": {"curve": True}, "generation_time": {}},
    }
    (folder / "test.toml").write_text(tomli_w.dumps(tables))
    return folder


def run(project, out, **options):
    plugins = [project / "east.py"]
    return ecology.run_experiment(project / "test.toml", out, plugins=plugins, **options)


def tables(folder):
    return {name: (folder / name).read_text() for name in TABLES}


@pytest.fixture(scope="module")
def alone(project):
    results = run(project, project / "alone", workers=1, report=False)
    assert results.failures.empty
    assert results.table["state_hash"].nunique() == 6
    return tables(results.folder)


@pytest.fixture
def trap(tmp_path, monkeypatch):
    """Return a file. While it exists, the first worker to reach tick 40 is killed."""
    monkeypatch.setenv("TRAP", str(tmp_path / "trap"))
    return tmp_path / "trap"


@pytest.mark.parametrize("is_killed", [False, True])
def test_two_workers_give_what_one_does(project, alone, trap, tmp_path, is_killed):
    if is_killed:
        trap.touch()
    results = run(project, tmp_path / "out", workers=2, report=False)
    assert tables(results.folder) == alone
    assert trap.with_name("sprung").exists() == is_killed
    assert not any(outcome.compiled for outcome in results.outcomes.values())


@pytest.fixture
def cluster(trap, tmp_path):
    """Return the address of a Dask scheduler on loopback that has two worker processes."""
    from distributed import Client

    started, file = [], tmp_path / "scheduler.json"

    def start(*words):
        common = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
        common += ["--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *common]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with Client(scheduler_file=file, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_same_even_if_a_worker_is_killed(
    project, alone, cluster, trap, tmp_path
):
    hidden = project.with_name("hidden")

    def hide_the_files():
        """The parent has read them by the time that it compiles or starts; workers cannot."""
        if project.exists():
            project.rename(hidden)

    try:
        options = {"scheduler": cluster, "report": False}
        results = run(project, tmp_path / "whole", watch=lambda _: hide_the_files(), **options)
    finally:
        hidden.rename(project)
    assert tables(results.folder) == alone
    trap.touch()
    assert tables(run(project, tmp_path / "killed", **options).folder) == alone
    assert trap.with_name("sprung").exists()


def test_the_same_command_goes_on_after_a_kill(project, start_cli, quick_cli, tmp_path):
    words = ["experiment", project / "test.toml", "--plugin", project / "east.py"]
    words += ["--set", "replicates=12", "--set", "ticks=400", "--set", "measures={}"]
    process = start_cli(*words, "--workers", "2")
    deadline = time.monotonic() + 300
    while not (saved := list(tmp_path.glob("runs/*/replicates/[!.]*.json"))):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.005)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=60)  # the workers hold these pipes until they end too
    assert len(workers) >= 2
    folder, stamp = saved[0].parents[1], saved[0].stat().st_mtime_ns
    assert 0 < ecology.load_results(folder).pending < 24

    errors = quick_cli(*words, "--workers", "1").stderr
    assert re.search(r"\d+ replicates are done already", errors)
    assert saved[0].stat().st_mtime_ns == stamp
    overrides = {"replicates": 12, "ticks": 400, "measures": {}}
    unbroken = run(project, tmp_path / "unbroken", workers=1, overrides=overrides, report=False)
    assert tables(folder) == tables(unbroken.folder)


def test_a_replicate_that_always_kills_its_worker_is_reported(run_with_crash):
    results = run_with_crash()
    assert results.failures["treatment"].tolist() == ["fatal"]
    assert "worker died" in results.failures["error"].item()
    assert results.table["ended"].tolist() == ["failed", "finished"]


@pytest.fixture
def run_with_crash(small_experiment, tmp_path):
    def crash(sample):
        if sample.model.setup.world.torus and sample.model.tick:
            os._exit(1)
        return 0

    treatments = {"fatal": {"set": {"world.torus": True}}, "safe": {}}
    tables = small_experiment(replicates=1, treatments=treatments, measures=["crash"])
    options = {"plugins": [ecology.Measure("crash", crash)], "workers": 2, "report": False}
    return lambda: ecology.run_experiment(tables, tmp_path, **options)
