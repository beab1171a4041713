"""The cache of compiled code, shared by processes, damaged, unwritable and over-full."""

import json
import os
import subprocess
import sys

import pytest

from ecology import limits

SCRIPT = """
import ecology

@ecology.compiled
def triple(number):
    return 3 * number

print(triple(2), triple(0.5), sum(triple._entry.call.stats.cache_hits.values()))
"""


def run_script(cache, copies=1):
    """Return from each copy how many of its two signatures came from the cache, and its errors."""
    command, pipes = [sys.executable, "-c", SCRIPT], dict.fromkeys(["stdout", "stderr"], -1)
    env = os.environ | {"ECOLOGY_CACHE": str(cache)}
    processes = [subprocess.Popen(command, env=env, text=True, **pipes) for _ in range(copies)]
    said = [process.communicate(timeout=300) for process in processes]
    assert all(output.startswith("6 1.5 ") for output, _ in said), said
    return int(said[0][0].split()[-1]), "".join(errors for _, errors in said)


def test_two_first_runs_share_a_cache_that_is_then_damaged_and_rebuilt(tmp_path):
    assert run_script(tmp_path, copies=2)[1] == ""
    one, _ = (tmp_path / "code").iterdir()
    damaged = bytearray(one.read_bytes())
    damaged[len(damaged) // 4] ^= 1
    one.write_bytes(damaged)
    assert run_script(tmp_path) == (1, "")
    assert run_script(tmp_path) == (2, "")


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    hits, errors = run_script(tmp_path / "file")
    assert hits == 0 and "set ECOLOGY_CACHE" in errors


def test_the_code_that_was_used_longest_ago_makes_room(tmp_path):
    (tmp_path / "code").mkdir()
    for used, name in enumerate(["oldest", "old"]):
        with (tmp_path / "code" / name).open("wb") as file:
            file.truncate(limits.CACHE_BYTES // 2)
        os.utime(file.name, (used, used))
    run_script(tmp_path)
    kept = [path.name for path in (tmp_path / "code").iterdir()]
    assert len(kept) == 3 and "old" in kept


@pytest.mark.validation
def test_two_first_runs_of_a_model_compile_at_once(start_cli, cli, scenario_file, tmp_path):
    arguments = ("run", scenario_file, "--seed", 1, "--json")
    env = {"ECOLOGY_CACHE": str(tmp_path / "cache")}
    said = [p.communicate() for p in [start_cli(*arguments, env=env) for _ in range(2)]]
    third = cli(*arguments, env=env)
    assert all("Compiling" in errors for _, errors in said) and "Compiling" not in third.stderr
    summaries = [json.loads(output) for output in (said[0][0], said[1][0], third.stdout)]
    assert len({summary["state_hash"] for summary in summaries}) == 1
    assert len({summary["folder"] for summary in summaries}) == 3
