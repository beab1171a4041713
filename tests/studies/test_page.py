"""A study's page, in a real browser."""

import re
import shutil

from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000  # milliseconds; a first run compiles


def test_a_study_is_started_watched_and_checked_from_its_page(start_cli, tmp_path):
    server = start_cli("dashboard", "--no-browser")
    address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        page.goto(f"{address}/study-parity")
        expect(page.get_by_text("0.07 against almost 0.3")).to_be_visible()
        press("Settings")
        page.get_by_label("generations (published)").fill("none")
        expect(page.get_by_text("Settings (1 changed)")).to_be_visible()
        press("Start")
        expect(page.get_by_text("generations: it must be a valid integer")).to_be_visible()

        page.get_by_label("generations (published)").fill("12")
        press("Settings (1 changed)")
        press("Start")
        expect(page.get_by_text("Generation 12 of 12")).to_be_visible()
        expect(page.get_by_text("Replay of generation 12")).to_be_visible()
        expect(page.get_by_alt_text("chart")).to_be_visible()
        replay = page.get_by_alt_text("replay")
        expect(replay).not_to_have_attribute("src", replay.get_attribute("src"))
        press("Hold")
        page.get_by_role("slider").press("End")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "15")

        press("Quick run")
        expect(page.frame_locator("iframe").locator(".verdict")).to_have_text(
            ["not evaluated"] * 13
        )
    assert not faults
    assert list(tmp_path.glob("runs/parity-quick-*/claims.csv"))
