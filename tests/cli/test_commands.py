import json


def test_a_run_gives_the_state_that_python_gives(cli, quick_cli, scenario_file, small_model):
    model = small_model(seed=5)
    model.run(100)
    for run in (cli, quick_cli):
        summary = json.loads(run("run", scenario_file, "--seed", 5, "--json").stdout)
        assert summary["state_hash"] == model.state_hash()
        assert (summary["ticks"], summary["population"]) == (100, model.population)
