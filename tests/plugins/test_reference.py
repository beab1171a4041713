"""docs/plugins.md names all that there is. tests/test_docs.py runs its examples."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import ecology
from ecology.plugins.hooks import HOOKS
from ecology.plugins.parts import Part

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


def quoted(text):
    return set(re.findall(r"`(\w+)", text))


def section(title):
    return next(part for part in PAGE.split("\n## ") if title in part.partition("\n")[0])


def arguments(kind):
    return {field.name for field in dataclasses.fields(kind) if field.init}


@pytest.fixture(scope="module")
def model():
    return ecology.EcologyModel({}, interpret=True)


@pytest.mark.parametrize("hook", HOOKS)
def test_every_hook_has_a_row_with_its_parts_arguments(hook):
    (row,) = [line for line in PAGE.splitlines() if line.startswith(f"| `{hook}` |")]
    kind = HOOKS[hook]
    assert kind.__name__ in quoted(row)
    if issubclass(kind, Part):
        assert arguments(kind) - arguments(Part) <= quoted(row)
        assert arguments(Part) <= quoted(section("Hooks and parts"))


@pytest.mark.parametrize("name", ["animal", "target", "cell", "world"])
def test_the_members_listed_are_those_that_exist(name, model):
    layout, catalogue = getattr(model.state.kernel.layouts, name), model.catalogue
    text = section(f"`{layout.api.__name__}`")
    fields = {n for n, field in catalogue.fields.items() if not isinstance(field, ecology.Trait)}
    sections = {setting.partition(".")[0] for setting in catalogue.settings}
    declared = {*catalogue.genes, *catalogue.layers, *fields, *sections}
    listed = quoted(" ".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE))) - {"me", "world"}
    assert set(layout.public) - declared <= listed <= set(layout.public)
    for method, given in re.findall(r"`(\w+)\(([\w, ]*)\)`", text):
        wanted = list(inspect.signature(getattr(layout.api, method)).parameters.values())[1:]
        assert len(given.split()) == sum(p.default is p.empty for p in wanted)


def test_every_terrain_property_is_listed(model):
    assert set(model.catalogue.terrain_properties) <= quoted(section("`Cell`"))
