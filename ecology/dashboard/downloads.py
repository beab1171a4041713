"""A session's world as files to take away. Each function returns a file's name and its bytes."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ecology.dashboard.frames import map_frame, map_image
from ecology.dashboard.session import Session
from ecology.model.model import EcologyModel
from ecology.results.folder import save_run
from ecology.results.pictures import charts, genes
from ecology.results.pictures.style import Picture
from ecology.results.pictures.tree import lineage_picture
from ecology.scenario.files import scenario_text

Download = tuple[str, bytes]
ANIMATION_FRAMES = 80
FIGURES: dict[str, Callable[[EcologyModel], Picture]] = {
    "lineage": lambda model: lineage_picture(model.lineage, charts.stroke_marks(model)),
    "population": charts.population_picture,
    "genes": genes.gene_means_picture,
    "deaths": charts.deaths_picture,
}


def scenario_file(session: Session) -> Download:
    """Return the scenario with every edit. `ecology run` repeats it up to this tick."""
    with session.held():
        return f"{_stem(session)}.toml", scenario_text(session.scenario()).encode()


def run_archive(session: Session) -> Download:
    """Return the run folder, zipped."""
    with session.working("Writing the run folder"), tempfile.TemporaryDirectory() as folder:
        stem = _stem(session)
        return f"{stem}.zip", zipped(save_run(session.model, Path(folder, stem)))


def zipped(folder: Path) -> bytes:
    """Return a zip that holds a folder."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return content.getvalue()


def figure(session: Session, name: str) -> Download:
    """Return one of the report's `FIGURES` as an SVG drawing."""
    with session.working("Drawing the picture"):
        return f"{_stem(session)}-{name}.svg", FIGURES[name](session.model).render("svg")


def map_picture(session: Session, colour_by: str = "species") -> Download:
    """Return the whole map as a PNG."""
    with session.held() as model:
        image = map_image(map_frame(model, colour_by=colour_by), model.catalogue, 1200)
    content = io.BytesIO()
    image.save(content, "png")
    return f"{_stem(session)}-map.png", content.getvalue()


def map_animation(session: Session, colour_by: str = "species") -> Download:
    """Return the map from the start until now as a GIF. The run is replayed to film it."""
    with session.working("Filming the run"):
        ticks = set(np.linspace(0, session.model.tick, ANIMATION_FRAMES).astype(int).tolist())
        first, *rest = [
            map_image(map_frame(model, colour_by=colour_by), model.catalogue, 500).quantize()
            for model in session.replay(ticks)
        ]
        content, durations = io.BytesIO(), [120] * len(rest) + [2000]
        first.save(content, "gif", save_all=True, append_images=rest, duration=durations, loop=0)
        return f"{_stem(session)}-map.gif", content.getvalue()


def _stem(session: Session) -> str:
    model = session.model
    name = re.sub(r"[^\w-]+", "-", model.setup.name).strip("-")[:60] or "world"
    return f"{name}-tick-{model.tick}"
