"""Every edit takes effect, even one that keeps a file's size and time."""

import linecache
import os

import pytest

from ecology import Gene, PluginError

PLUGIN = """
import shapes
BONUS = 10

def grow(me):
    me.defence = 1 + BONUS + shapes.thickness() + shapes.RIM

@hookimpl
def ecology_genes():
    return [Gene("shell", express=grow)]
"""
HELPER = "RIM = 1000\ndef thickness():\n    return 100\n"
CELL = """
def make(extra):
    def grow(me, default=DEFAULT):
        me.defence = TABLE[0] + extra + default
    return grow
"""


def defence(model):
    (value,) = set(model.agents.get("defence"))
    return value


def edit(file, old, new):
    before = file.stat()
    file.write_text(file.read_text().replace(old, new, 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_compiled_code_follows_a_plugin_and_its_helper(bare_model, write):
    plugin, helper = write(PLUGIN), write(HELPER, "shapes.py")
    assert defence(bare_model(plugin, mode="compiled")) == 1111
    edit(helper, "RIM = 1000", "RIM = 2000")
    assert defence(bare_model(plugin, mode="compiled")) == 2111


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("mine.py", "= 1 +", "= 2 +", 1112),
        ("mine.py", "BONUS = 10", "BONUS = 20", 1121),
        ("shapes.py", "return 100", "return 200", 1211),
        ("shapes.py", "RIM = 1000", "RIM = 2000", 2111),
    ],
)
def test_each_kind_of_edit_changes_the_key_of_the_cache(
    name, old, new, expected, bare_model, write
):
    plugin, _ = write(PLUGIN), write(HELPER, "shapes.py")
    first, again = bare_model(plugin), bare_model(plugin)
    edit(plugin.with_name(name), old, new)
    edited = bare_model(plugin)
    assert (defence(first), defence(edited)) == (1111, expected)
    assert first.state.kernel.digest == again.state.kernel.digest != edited.state.kernel.digest


def run_cell(source, namespace):
    """Run code as a notebook does: under a name that is no file."""
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace)


def test_a_notebook_cell_is_followed_through_arrays_closures_and_defaults(bare_model):
    names = {"__name__": "__main__"}
    run_cell(f"import numpy\nTABLE, DEFAULT = numpy.ones(2), 100\n{CELL}", names)

    def model(extra, mode="interpreted"):
        return bare_model(Gene("shell", express=names["make"](extra)), mode=mode)

    models = [model(10), model(20)]
    names["TABLE"][0] = 2
    models.append(model(20))
    run_cell(f"DEFAULT = 200\n{CELL}", names)
    models.append(model(20, "compiled"))
    assert list(map(defence, models)) == [111, 121, 122, 222]
    assert len({model.state.kernel.digest for model in models}) == 4


def test_a_running_model_keeps_the_constants_that_it_started_with(bare_model):
    names = {"__name__": "__main__"}
    run_cell("K = 1\ndef grow(me):\n    me.defence = K", names)
    model = bare_model(Gene("shell", express=names["grow"]))
    names["K"] = 2
    model.paint(animals="blob", count=1)
    assert defence(model) == 1


def test_an_error_in_a_cell_shows_its_line(bare_model):
    names = {"__name__": "__main__"}
    run_cell("def grow(me):\n    me.defense = 1", names)
    with pytest.raises(
        PluginError, match=r'"script": <cell>, line 2, in grow:\n    me.defense = 1'
    ):
        bare_model(Gene("shell", express=names["grow"]))
