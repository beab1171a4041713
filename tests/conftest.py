"""Fixtures that all tests share: small worlds, and the `ecology` command."""

import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import ecology

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

SHRUBS = {"item": "shrub", "density": 0.3, "regrows": True}
FORAGERS = {"animals": "forager", "density": 0.1}


@pytest.fixture(scope="session")
def small_scenario():
    """Return a maker of scenarios as tables: by default, a meadow with a census every 20 ticks.

    `paint` replaces the shrubs and foragers, and `then` adds strokes after them.
    """

    def make(width=30, height=30, *, paint=(SHRUBS, FORAGERS), then=(), torus=False, **keys):
        world = {"width": width, "height": height, "torus": torus}
        usual = {"ticks": 100, "world": world, "species": {"every": 20}}
        return usual | {"paint": [*paint, *then]} | keys

    return make


@pytest.fixture(scope="session")
def small_model(small_scenario):
    """Return a maker of models. `options` go to `EcologyModel`, the rest to `small_scenario`."""

    def make(*sides, seed=1, options=None, **keys):
        return ecology.EcologyModel(small_scenario(*sides, **keys), seed, **options or {})

    return make


@pytest.fixture
def scenario_file(small_scenario, tmp_path):
    """Return the path of a small scenario."""
    path = tmp_path / "small.toml"
    ecology.save_scenario(ecology.load_scenario(small_scenario()), path)
    return path


@pytest.fixture
def start_cli(tmp_path):
    """Return a function that starts `ecology ARGUMENTS` in `tmp_path`, and returns the process."""
    started = []

    def start(*arguments, env=None, cwd=tmp_path, **options):
        process = subprocess.Popen(
            [sys.executable, "-m", "ecology", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **options,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def cli(start_cli):
    """Return a function that runs `ecology ARGUMENTS`, and checks its status and for a traceback.

    A new process costs some seconds. The result has `stdout` and `stderr`.
    """

    def run(*arguments, status=0, **options):
        process = start_cli(*arguments, **options)
        output, errors = process.communicate(timeout=600)
        assert "Traceback" not in errors, errors
        assert process.returncode == status, errors
        return subprocess.CompletedProcess(process.args, status, output, errors)

    return run


@pytest.fixture
def quick_cli(tmp_path, monkeypatch, capsys):
    """Return a function like `cli` that runs in this process, and so costs next to nothing."""
    from ecology.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["ecology", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        output, errors = capsys.readouterr()
        assert (ending.value.code or 0) == status, errors
        return subprocess.CompletedProcess(sys.argv, status, output, errors)

    return run
