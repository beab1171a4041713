"""The dashboard in Chromium: frames a second, the cost of watching, and how soon it answers."""

import math
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

import ecology
from tests.benchmarks.unattended import unattended_chromium
from tests.dashboard.driving import PATIENCE, Tab, serving

SECONDS = 8
ENDLESS = 10**9
STOCK = ("-m", "tests.benchmarks.peer_models.solaraviz")
PLUGIN = """
from ecology import Behaviour, hookimpl

def freeze(me, target, world):
    me.visibility = {visibility}
    return 1 if target.is_stronger else -1

@hookimpl
def ecology_behaviours():
    return [Behaviour("freeze", freeze)]
"""

# These run in the page, so that the test driver's own delays are left out.
WATCH = """async (seconds) => {
    const [canvas, ticks] = [document.querySelector("canvas.map"), new Set()];
    canvas.addEventListener("drawn", ({ detail }) => ticks.add(detail));
    const start = performance.now();
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    const taken = (performance.now() - start) / 1000;
    return [ticks.size / taken, Math.min(...ticks), Math.max(...ticks), taken];
}"""
WATCH_STOCK = """async (seconds) => {
    const [pictures, start] = [new Set(), performance.now()];
    const look = () => pictures.add(document.querySelector("img.widget-image")?.src);
    const timer = setInterval(look, 10);
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    clearInterval(timer);
    return (pictures.size - 1) / ((performance.now() - start) / 1000);
}"""
TIME_PAUSE = """async () => {
    const [button, start] = [document.querySelector("button.play"), performance.now()];
    button.click();
    while (button.textContent !== "Play") await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""
# Wet paint is translucent, so the water's own colour shows only once the model has it.
TIME_PAINT = """([[x, y], water]) => {
    const canvas = document.querySelector("canvas.map");
    const [box, context] = [canvas.getBoundingClientRect(), canvas.getContext("2d")];
    window.painted = new Promise((done) => {
        const look = (start) => {
            const { data } = context.getImageData(x - box.x, y - box.y, 1, 1);
            const isWater = water.every((value, n) => value === data[n]);
            if (isWater) done((performance.now() - start) / 1000);
            else requestAnimationFrame(() => look(start));
        };
        canvas.addEventListener("pointerup", () => look(performance.now()), { once: true });
    });
}"""


def open_tab(browser, address):
    tab = Tab(browser.context, address)
    browser.resize(tab.page, 1366, 768)
    return tab


def report(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)


def measure(browser, address, name, warm_up, least_frames):
    """Watch a scenario flat out, and then run the very same ticks with no dashboard."""
    model = ecology.EcologyModel(name, 1, overrides={"ticks": ENDLESS})
    side, water = model.state.width, model.catalogue.terrains["water"].colour
    tab = open_tab(browser, address)
    tab.page.locator(".scenario:last-child img").wait_for()  # the gallery has done its drawing
    tab.upload("world.toml", ecology.scenario_text(model.setup).encode())
    tab.wait_for_tick(0)
    tab.play()
    tab.wait_for_tick(warm_up)
    frames, first, last, taken = browser.evaluate(tab, WATCH, SECONDS)
    tab.click("Box", "water")
    paints, pauses = [], []
    for step in (1, 2, 3):
        cell, half = (side * step // 4, side // 2), side // 50
        aim = [list(tab.pixel_of(cell, (side, side))), list(bytes.fromhex(water[1:]))]
        tab.page.evaluate(TIME_PAINT, aim)
        tab.drag((side, side), [n - half for n in cell], [n + half for n in cell])
        paints.append(tab.page.evaluate("window.painted"))
        pauses.append(tab.page.evaluate(TIME_PAUSE))
        tab.click("Play")
        tab.button("Pause").wait_for()
    tab.page.evaluate(TIME_PAUSE)
    tab.close()
    model.run(first)
    started = time.perf_counter()
    model.run(last - first)
    kept = (time.perf_counter() - started) / taken
    world = f"`{name}`, {side} x {side}, {model.population:,} animals"
    report(f"{world}: frames a second", f"{frames:.1f}", f"{least_frames} or more")
    report(f"`{name}`: headless speed kept", f"{kept:.0%}", "70% or more")
    for action, times in (("pause", pauses), ("paint", paints)):
        report(f"`{name}`: {action}, median of 3", f"{statistics.median(times):.2f} s", "0.2 s")
    return frames, model.population


def measure_stock(browser, animals):
    with serving(animals, program=STOCK, env={"PYTHONWARNINGS": "ignore"}) as server:
        tab = open_tab(browser, server.address)
        tab.page.locator("img.widget-image").first.wait_for()
        tab.click("▶")
        frames = browser.evaluate(tab, WATCH_STOCK, SECONDS)
        tab.close()
    report(f"SolaraViz, 100 x 100, {animals:,} animals at first: frames a second", f"{frames:.1f}")
    return frames


def measure_reload(browser):
    """Time from the click on Reload plugins, after an edit that must be compiled, to a tick."""
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "freezing.py")
        plugin.write_text(PLUGIN.format(visibility=0.2))
        with serving("meadow", "--plugin", plugin, env={"ECOLOGY_CACHE": folder}) as server:
            tab = open_tab(browser, server.address)
            tab.click("Step", "Step", "Settings")
            expect(tab.count("tick")).to_have_text("2", timeout=PATIENCE * 1000)
            plugin.write_text(PLUGIN.format(visibility=0.3))
            started = time.perf_counter()
            tab.click("Reload plugins", "Step")
            tab.page.wait_for_function("document.querySelector('b.tick').textContent === '1'")
            taken = time.perf_counter() - started
            tab.close()
    report("An edited behaviour runs again, after Reload plugins", f"{taken:.1f} s", "10 s")


def main():
    print("| What | Measured | Target |\n|---|--:|--:|")
    with unattended_chromium() as browser:
        with serving() as server:
            ours, animals = measure(browser, server.address, "meadow", 1000, 30)
            measure(browser, server.address, "continent", 10, 10)
        stock = measure_stock(browser, animals)
        ratio = ours / stock if stock else math.inf
        report("`meadow`'s frames over SolaraViz's", f"{ratio:.1f}x", "20x or more")
        measure_reload(browser)
