import html

ODD = "<b>=x</b> $1$"


def test_the_report_shows_the_tests_and_keeps_names_as_text(run):
    crowd = {"paint": [{"animals": "forager", "count": 300}]}
    measures = {"crowded": {"of": "population", "at_least": 200}}
    keys = {"title": ODD, "treatments": {ODD: {}, "=crowd": crowd}, "measures": measures}
    results = run(ticks=20, replicates=5, options={"report": True}, **keys)
    page = results.report_path.read_text(encoding="utf-8")
    assert ODD not in page
    assert html.escape(ODD) in page
    assert "<b>crowded</b> is higher with <b>=crowd</b>" in page
    assert "5 of 5</td>" in page
    assert "0.478 to 1" in page  # the exact interval of 5 in 5
    assert "\n'=crowd," in (results.folder / "results.csv").read_text()


def test_sweeps_get_heat_maps_and_correlations(run):
    keys = {"ticks": 0, "replicates": 1, "options": {"report": True}}
    grid = {"paint.1.density": [0.0, 0.2], "heredity.crossover": ["uniform", "two-point"]}
    assert "population as a heat map" in run(grid=grid, **keys).report_path.read_text("utf-8")
    cube = {"points": 5, "ranges": {"paint.1.density": [0.0, 0.5]}}
    results = run(hypercube=cube, out="cube", **keys)
    assert "population across the sweep" in results.report_path.read_text("utf-8")
    assert round(results.sensitivity["rho"][0], 6) == 1


def test_an_experiment_that_has_not_begun_still_has_a_report(run):
    results = run(options={"report": True, "watch": lambda _: True})
    assert results.pending == 2
    assert "unfinished" in results.report_path.read_text("utf-8")
