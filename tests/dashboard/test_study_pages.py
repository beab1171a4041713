from playwright.sync_api import expect

from tests.dashboard.driving import serving


def test_a_study_is_started_watched_and_checked_from_its_page(new_tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving() as server:
        tab = new_tab(server.address)
        page = tab.page
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Parity").click()
        expect(page.get_by_text("0.07 against almost 0.3")).to_be_visible()

        tab.click("Settings")
        tab.field("generations (published)").fill("none")
        expect(tab.button("Settings (1 changed)")).to_be_visible()
        tab.click("Start")
        expect(page.get_by_text("generations: it must be a valid integer")).to_be_visible()

        tab.field("generations (published)").fill("12")
        tab.click("Settings (1 changed)", "Start")
        expect(page.get_by_text("Generation 12 of 12")).to_be_visible()
        expect(page.get_by_text("Replay of generation 12")).to_be_visible()
        expect(page.get_by_alt_text("chart")).to_be_visible()
        replay = page.get_by_alt_text("replay")
        expect(replay).not_to_have_attribute("src", replay.get_attribute("src"))
        tab.click("Hold")
        page.get_by_role("slider").press("End")
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "15")

        tab.click("Quick run")
        verdicts = page.frame_locator("iframe").locator(".verdict")
        expect(verdicts).to_have_text(["not evaluated"] * 13)
        assert list(tmp_path.glob("runs/parity-quick-*/claims.csv"))

        page.get_by_role("link", name="World").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        tab.close()
