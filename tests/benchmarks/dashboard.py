"""The dashboard in Chromium: frames a second, the cost of watching, and how soon it answers."""

import math
import statistics
import time

import ecology
from tests.dashboard.driving import Tab, chromium, serving

SECONDS = 4
ENDLESS = 10**9
STOCK = ("-m", "tests.benchmarks.peer_models.solaraviz")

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


def measure(context, address, name, warm_up):
    """Watch a scenario flat out, and then run the very same ticks with no dashboard."""
    model = ecology.EcologyModel(name, 1, overrides={"ticks": ENDLESS})
    side, water = model.state.width, model.catalogue.terrains["water"].colour
    tab = Tab(context, address)
    tab.upload("world.toml", ecology.scenario_text(model.setup).encode())
    tab.wait_for_tick(0)
    tab.play()
    tab.wait_for_tick(warm_up)
    frames, first, last, taken = tab.page.evaluate(WATCH, SECONDS)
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
    pause, paint = map(statistics.median, (pauses, paints))
    world = f"{side} x {side} | {model.population:,}"
    print(
        f"| Ecology, `{name}` | {world} | {frames:.1f} | {kept:.0%} | {pause:.2f} | {paint:.2f} |"
    )
    return frames, model.population


def measure_stock(context, animals):
    with serving(animals, program=STOCK, env={"PYTHONWARNINGS": "ignore"}) as server:
        tab = Tab(context, server.address)
        tab.page.locator("img.widget-image").first.wait_for()
        tab.click("▶")
        frames = tab.page.evaluate(WATCH_STOCK, 2 * SECONDS)
        tab.close()
    print(f"| SolaraViz, wolf-sheep | 100 x 100 | {animals:,} at first | {frames:.1f} | | | |")
    return frames


def main():
    print("| View | World | Animals | Frames/s | Headless speed kept | Pause, s | Paint, s |")
    print("|---|---|---|---|---|---|---|")
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        with serving() as server:
            ours, animals = measure(context, server.address, "meadow", 1000)
            measure(context, server.address, "continent", 10)
        stock = measure_stock(context, animals)
    ratio = ours / stock if stock else math.inf
    print(f"\nAt 100 x 100, Ecology shows {ratio:.0f} times the frames of SolaraViz.")
