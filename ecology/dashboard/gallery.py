"""The bundled scenarios, each with a sentence and a picture that needs no compiling."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from ecology.dashboard.frames import map_frame, map_image
from ecology.engine.painting import covered
from ecology.lineage.graph import species_colour
from ecology.model.model import EcologyModel
from ecology.scenario.files import bundled_scenarios, load_scenario
from ecology.scenario.images import data_uri
from ecology.scenario.schema import NOTHING, Scenario

_SIDE = 400


def gallery(plugins: Iterable[Any] = ()) -> dict[str, Scenario]:
    """Return the scenarios on offer by name, those in which most happens first."""
    found = {name: load_scenario(path) for name, path in bundled_scenarios(plugins).items()}
    events = {name: sum(bool(stroke.tick) for stroke in s.paint) for name, s in found.items()}
    return dict(sorted(found.items(), key=lambda entry: -events[entry[0]]))


def preview(scenario: Scenario, plugins: Iterable[Any] = ()) -> Image.Image:
    """Return the land as it is half way through, with dots for the founders."""
    early = [s for s in scenario.paint if not s.skip and (s.tick or 0) <= scenario.ticks // 2]
    land = [s.model_copy(update={"tick": None}) for s in early if s.animals is None]
    empty = scenario.model_copy(update={"paint": land})
    model = EcologyModel(empty, 0, plugins=plugins, interpret=True)
    frame, state, rng = map_frame(model), model.state, np.random.default_rng(0)
    founders = [stroke for stroke in early if stroke.animals not in (None, NOTHING)]
    for number, stroke in enumerate(founders[:254], 1):
        cells = covered(stroke, state.width, state.height)
        count = stroke.count or len(cells) * (stroke.density or 0)
        x, y = np.divmod(rng.choice(cells, int(count) // frame.stride**2), state.height)
        is_open = state.passable[state.cells["terrain"][x, y]]
        frame.planes["animal"][x[is_open] // frame.stride, y[is_open] // frame.stride] = number
        frame.legend.append({"colour": species_colour(number)})
    return map_image(frame, model.catalogue, _SIDE)


def png_uri(image: Image.Image) -> str:
    """Return a picture as text that a page can show."""
    content = io.BytesIO()
    image.save(content, "png", compress_level=1)
    return data_uri(content.getvalue())
