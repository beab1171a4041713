import pytest

import ecology


@pytest.fixture(scope="session")
def small_experiment(small_scenario):
    """Return a maker of experiments as tables, on a small meadow."""

    def make(**keys):
        return {"scenario": small_scenario(), "replicates": 2, "seed": 1} | keys

    return make


@pytest.fixture
def run(small_experiment, tmp_path):
    """Return a function that runs a small experiment in this process, with no report."""

    def run(*, out="out", options=None, **keys):
        options = {"workers": 1, "report": False} | (options or {})
        return ecology.run_experiment(small_experiment(**keys), tmp_path / out, **options)

    return run
