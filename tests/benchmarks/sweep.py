"""Odd worlds, and every feature, at a usual size and at ten times that. Times are of the CPU."""

import math
import os
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np

import ecology

SCALES = (1, 10)
SHRUBS = {"item": "shrub", "density": 0.3, "regrows": True}
FORAGERS = {"animals": "forager", "density": 0.07}
GENES = [ecology.Gene(f"extra_{number}", default="R", free=True) for number in range(23)]
TICKS = 200  # one census


def meadow(scale, *paint, width=200, height=None, **keys):
    """Return a scenario of 40,000 cells times `scale`."""
    width = width if height else round(width * math.sqrt(scale))
    world = {"width": width, "height": height or width}
    return {"world": world, "paint": list(paint or (SHRUBS, FORAGERS))} | keys


def of_species(scale):
    """Each kind differs from every other by 5 in one gene at least."""
    genes = ("size", "legs", "stamina", "sight")
    kinds = [
        {gene: 5 * (kind >> bit & 1) for bit, gene in enumerate(genes)}
        | {gene.name: 5 * (kind >> bit & 1) for bit, gene in enumerate(GENES, len(genes))}
        for kind in range(5 * scale)
    ]
    founders = [{"animals": "forager", "count": 500, "genes": genes} for genes in kinds]
    return meadow(scale, SHRUBS, *founders, metabolism={"cost_coefficient": 1.0})


def of_strokes(scale):
    corners = np.random.default_rng(0).integers(0, 195, (1000 * scale, 2)).tolist()
    strokes = [
        {"terrain": "scrub", "line": [[x, y], [x + 4, y + 4]], "tick": number % TICKS}
        for number, (x, y) in enumerate(corners)
    ]
    return meadow(1, SHRUBS, FORAGERS, *strokes)


def with_founders(**keys):
    return lambda scale: meadow(scale, SHRUBS, FORAGERS | keys)


WORLDS = {
    "a meadow": meadow,
    "long and thin: 200 cells, or 20, by 2,000": lambda s: meadow(s, width=2000, height=20 * s),
    "crowded": lambda s: meadow(
        s, SHRUBS | {"density": 1.0}, FORAGERS | {"density": 0.6}, plants={"regrowth": 0.03}
    ),
    "nearly empty": with_founders(density=0.0005),
    "many predators": lambda s: meadow(
        s, SHRUBS, FORAGERS, {"animals": "predator", "density": 0.03}
    ),
    "long sight": with_founders(genes={"sight": 5}),
    "senses and macros": lambda s: meadow(s, enable=["senses", "macros"]),
    "30 genes": meadow,
    "5 species, or 50, with 30 genes": of_species,
    "1,000 strokes, or 10,000": of_strokes,
}


def clock():
    return time.process_time() + sum(os.times()[2:4])


def timed(work, *arguments):
    started = clock()
    result = work(*arguments)
    return clock() - started, result


def world_costs(name, scale, folder):
    """Return the seconds to make a world, the nanoseconds of a step, and the seconds to save."""
    options = {"plugins": GENES * ("genes" in name), "threads": 1}
    ecology.EcologyModel({"world": {"width": 1, "height": 1}} | _parts(name), **options)  # compiles
    making, model = timed(lambda: ecology.EcologyModel(WORLDS[name](scale), 1, **options))
    running, _ = timed(model.run, TICKS)
    saving, _ = timed(ecology.save_run, model, folder)
    return making, running / model.animal_steps * 1e9, saving


def _parts(name):
    return {"enable": WORLDS[name](1).get("enable", [])}


def command(*arguments):
    subprocess.run([sys.executable, "-m", "ecology", *arguments], check=True, capture_output=True)


def features(scale, folders):
    """Yield each feature's name, and a function that uses it on a meadow."""
    scenario, saved, file = meadow(scale), next(folders), next(folders).with_suffix(".toml")
    model = ecology.EcologyModel(scenario, 1, threads=1)
    model.run(TICKS)
    line = {"terrain": "water", "line": [[0, 0], [model.setup.world.width - 1, 99]], "width": 3}
    yield "`run(100)`", lambda: model.run(100)
    yield "`step()`, 100 times", lambda: [model.step() for _ in range(100)]
    yield "`agents`, reading each one's energy", lambda: model.agents.get("energy")
    yield "`agents` again, a tick later", lambda: (model.step(), model.agents.get("energy"))
    yield "`grid`", lambda: model.grid
    for analysis in model.catalogue.analyses:
        twin = ecology.EcologyModel(scenario | {"species": {"analysis": analysis}}, 1, threads=1)
        twin.run(TICKS - 1)
        yield f"a census by `{analysis}`", twin.survey
    yield "the table of animals", lambda: model.survey().animals
    yield "`paint`: a river", lambda: model.paint(line)
    yield "`snapshot`", model.snapshot
    yield "`report_html`", lambda: ecology.report_html(model)
    yield "`save_run`, report included", lambda: ecology.save_run(model, saved)
    yield "`load_run`", lambda: ecology.load_run(saved)
    for ending in (".graphml", ".nwk", ".svg", ".png", ".pdf"):
        path = file.with_suffix(ending)
        yield (
            f"`export_lineage` as `{ending}`",
            lambda p=path: ecology.export_lineage(model.lineage, p),
        )
    ecology.save_scenario(ecology.load_scenario(scenario), file)
    out = next(folders)
    yield "`ecology run`, 200 ticks", lambda: command("run", file, "--ticks=200", "--out", out)
    yield "`ecology resume`, 1 tick", lambda: command("resume", out, "--ticks=1")
    yield "`ecology lineage`", lambda: command("lineage", out)
    session = ecology.Session(scenario, 1)
    yield "dashboard: 200 ticks", lambda: session.step(TICKS)
    yield "dashboard: paint a river", lambda: session.paint(line)
    yield "dashboard: undo", session.undo
    yield "dashboard: rewind by half", lambda: session.rewind(TICKS // 2)


def main():
    with tempfile.TemporaryDirectory() as root:
        folders = (Path(root, str(number)) for number in count())
        ecology.save_run(ecology.EcologyModel("meadow", 1), next(folders))  # loads the libraries
        print("| World | To make, s | ns an animal-step | To save, s |\n|---|--:|--:|--:|")
        for name in WORLDS:
            costs = zip(*(world_costs(name, scale, next(folders)) for scale in SCALES), strict=True)
            cells = (f"{a:,.{n}f}; {b:,.{n}f}" for (a, b), n in zip(costs, (2, 0, 1), strict=True))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        usual, large = (
            {name: timed(use)[0] for name, use in features(scale, folders)} for scale in SCALES
        )
    print("\n| Feature | Usual, ms | Ten times, ms | Growth |\n|---|--:|--:|--:|")
    for name, seconds in usual.items():
        growth = large[name] / seconds
        print(f"| {name} | {seconds * 1e3:,.1f} | {large[name] * 1e3:,.1f} | {growth:.1f}x |")
