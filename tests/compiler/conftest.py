"""A base plugin with next to nothing in it, so that a test's own function compiles quickly."""

import textwrap

import pytest

from ecology import EcologyModel

BASE = """
from ecology import *

def think(me, world):
    targets = me.look(1)
    for behaviour in range(world.behaviour_count):
        world.perform(behaviour, me, targets[0])

@hookimpl
def ecology_terrains():
    return [Terrain("plain", "white")]

@hookimpl
def ecology_genes():
    fields = [Trait("defence"), Field("hits", 0), Field("small", 0, dtype="int8")]
    fields += [Field("light", dtype="float32"), Field("marks", shape=[3]), Field("case", 0)]
    return [Gene("size", 3, fields=fields)]

@hookimpl
def ecology_brains():
    return [Brain("drill", think)]

@hookimpl
def ecology_analyses():
    return [Analysis("one", lambda population: [0] * len(population))]

@hookimpl
def ecology_presets():
    return [Preset("blob")]
"""
SCENARIO = {
    "plugins": [],
    "world": {"width": 30, "height": 2, "reach": 3},
    "paint": [{"animals": "blob", "count": 2, "area": [0, 0, 1, 2]}],
}


@pytest.fixture(params=["compiled", "interpreted"])
def mode(request):
    return request.param


@pytest.fixture(scope="session")
def bare_model(tmp_path_factory):
    """Return a maker of two animals that perform every behaviour at each tick."""
    base = tmp_path_factory.mktemp("base") / "base.py"
    base.write_text(BASE)

    def make(*plugins, mode="interpreted", **keys):
        interpret = mode == "interpreted"
        return EcologyModel(SCENARIO | keys, 1, plugins=[base, *plugins], interpret=interpret)

    return make


@pytest.fixture
def write(tmp_path):
    """Return a function that writes a plugin file, by default `mine.py`, and returns its path."""

    def write_file(text, name="mine.py"):
        path = tmp_path / name
        path.write_text("from ecology import *\n" + textwrap.dedent(text), encoding="utf-8")
        return path

    return write_file


@pytest.fixture(scope="session")
def teaches():
    """Return a check that an error names the plugin, the line marked `# !` and `words`."""

    def check(error, path, words):
        lines, message = path.read_text().splitlines(), str(error)
        marked = [number for number, line in enumerate(lines, 1) if line.endswith("# !")]
        assert f'plugin "{path.stem}"' in message
        assert any(f"{path}, line {number}{end}" in message for number in marked for end in ",:")
        assert words in message
        assert len(message.splitlines()) <= 5

    return check
