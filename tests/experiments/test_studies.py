import mesa
import pydantic
import pytest

import ecology


class Rules(pydantic.BaseModel):
    stride: float = pydantic.Field(1.0, ge=0)
    steps: int = 5


class Walk(mesa.Model):
    def __init__(self, settings, rng):
        super().__init__(rng=rng)
        self.settings, self.place = settings, 0.0

    def step(self):
        self.place += self.settings.stride
        self.running = self.steps < self.settings.steps
        if self.place > 100:
            raise ValueError("fell off the edge")

    def measures(self):
        return {"place": self.place}

    def results(self):
        return {"miss": abs(self.place - 17), "luck": self.rng.random()}


class Walking:
    @ecology.hookimpl
    def ecology_studies(self):
        return [ecology.Study("walk", Walk, Rules, step="stride")]


@pytest.fixture
def walk(tmp_path):
    def run(runner=ecology.run_experiment, out="out", watch=None, **keys):
        tables = {"study": "walk", "replicates": 3, "seed": 1} | keys
        options = {"plugins": [Walking()], "workers": 1, "report": False, "watch": watch}
        return runner(tables, tmp_path / out, **options)

    return run


def test_a_study_gives_results_curves_and_measures(walk):
    results = walk(
        treatments={"slow": {}, "fast": {"set": {"stride": 3}}},
        measures={"early": {"of": "place", "during": [1, 2]}},
        stop={"of": "place", "at_least": 9},
    )
    table = results.table.groupby("treatment").first()
    assert table.loc["slow", ["ticks", "ended", "miss", "early"]].tolist() == [
        5,
        "finished",
        12,
        1.5,
    ]
    assert table.loc["fast", ["ticks", "ended", "miss", "early"]].tolist() == [3, "stopped", 8, 4.5]
    assert results.table["luck"].is_unique
    assert results.bands.query("cell == 'slow'")["mean"].tolist() == [1, 2, 3, 4, 5]
    again = ecology.load_results(results.folder).model("slow", 1, plugins=[Walking()])
    again.run_model()
    assert again.results()["luck"] == table.loc["slow", "luck"]


def test_paired_treatments_share_their_seeds(walk):
    results = walk(paired=True, treatments={"a": {}, "b": {"set": {"stride": 2}}})
    assert results.values("a", "luck") == results.values("b", "luck")
    assert set(results.comparisons["test"]) == {"paired t"}


def test_a_failure_in_a_study_names_its_line(walk):
    [error] = set(walk(set={"stride": 60}).failures["error"])
    assert 'failed in study "walk" after stride 1' in error
    assert "test_studies.py, line" in error


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"study": "wlak"}, 'unknown study "wlak". Did you mean "walk"'),
        ({"set": {"strid": 1}}, 'set.strid: unknown setting "strid"'),
        ({"grid": {"stride": [1, -1]}}, "grid.stride: -1 is not allowed"),
        ({"measures": ["plaice"]}, 'unknown measure "plaice". Did you mean "place"'),
        ({"scenario": "meadow"}, "scenario: this cannot go with a study"),
    ],
)
def test_mistakes_in_a_study_are_refused(walk, keys, message):
    with pytest.raises(ecology.ScenarioError, match=message):
        walk(**keys)


def test_a_hypercube_has_one_point_in_each_slice_of_each_range(walk):
    cube = {"points": 8, "ranges": {"stride": [0.01, 1.0], "steps": [1, 8]}, "log": ["stride"]}
    results = walk(replicates=1, hypercube=cube)
    assert sorted(results.table["steps"]) == list(range(1, 9))
    for place, stride in enumerate(sorted(results.table["stride"])):
        assert 0.01 * 100 ** (place / 8) <= stride <= 0.01 * 100 ** ((place + 1) / 8)
    assert results.sensitivity.query("measure == 'miss' and key == 'stride'")["rho"].item() < 0


def test_tuning_finds_the_best_setting_despite_failures_and_resumes(walk, tmp_path):
    rules = {"goal": "miss", "aim": "min", "ranges": {"stride": [0.0, 30.0]}}
    keys = {"tune": rules | {"candidates": 8, "generations": 12, "confirm": 4}, "replicates": 1}
    whole = walk(ecology.tune, **keys)
    assert whole.best["stride"] == pytest.approx(17 / 5, abs=0.1)
    assert whole.search["failed"].any()
    assert whole.confirmation.values("original", "miss") == [12] * 4
    assert max(whole.confirmation.values("tuned", "miss")) < 0.5
    assert ecology.load_experiment(whole.path).set == whole.best

    assert walk(ecology.tune, "cut", lambda progress: progress.done > 20, **keys) is None
    resumed = []
    again = walk(ecology.tune, "cut", lambda progress: resumed.append(progress.resumed), **keys)
    assert again.search.equals(whole.search)
    assert max(resumed) >= 15


def test_a_bundled_study_runs_by_name(tmp_path):
    tables = {"study": "parity", "replicates": 2, "set": {"population": 10, "generations": 3}}
    results = ecology.run_experiment(tables, tmp_path, workers=1, report=False)
    model = results.model("default", 2)
    model.run_model()
    assert model.results()["fitness"] == results.table["fitness"][1]
