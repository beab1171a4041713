import csv
import io
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

import ecology
from ecology.dashboard.experiments.links import linked_scenario
from ecology.dashboard.uploads import uploaded_experiment
from tests.dashboard.driving import serving

MARKUP = "<img src=x onerror=hacked=1>"
EDGES = f"""
description = "{MARKUP}"
scenario = "meadow"
seed = 1
treatments = {{ walled = {{}}, wrapped = {{ set = {{ "world.torus" = true }} }} }}
measures.late = {{ of = "population", at = 5000 }}
"""


def test_an_experiment_is_run_read_and_one_replicate_opened(new_tab, tmp_path, monkeypatch, until):
    monkeypatch.chdir(tmp_path)
    with serving() as server:
        tab = new_tab(f"{server.address}/experiments")
        page = tab.page
        expect(page.get_by_text("4 treatments x 20 replicates = 80 runs of 20,000")).to_be_visible()
        tab.upload("bad.toml", b'scenario = "../mine.toml"')
        expect(page.get_by_role("alert")).to_contain_text("bad.toml, line 1: scenario: unknown")
        tab.upload("edges.toml", EDGES.encode())
        expect(page.get_by_text(MARKUP, exact=True)).to_be_visible()
        tab.field("Replicates").fill("0")
        expect(page.get_by_role("alert")).to_contain_text("replicates: 0 is not allowed")
        expect(tab.button("Start")).to_be_disabled()
        tab.field("Replicates").fill("2")
        expect(page.get_by_text("= 4 runs")).to_be_visible()
        tab.field("Ticks").fill("60")
        expect(page.get_by_text("4 runs of 60 ticks")).to_be_visible()
        expect(page.get_by_text("end too soon: late.")).to_be_visible()

        tab.click("Start")
        expect(page.frame_locator("iframe").locator(".lead")).to_have_text(MARKUP)
        with page.expect_download() as download:
            tab.click("Download the folder")
        with zipfile.ZipFile(download.value.path()) as archive:
            [table] = (name for name in archive.namelist() if name.endswith("/results.csv"))
            *_, last = csv.DictReader(io.StringIO(archive.read(table).decode("utf-8-sig")))
        link = page.get_by_role("link", name="Open wrapped, replicate 2")
        world = new_tab(server.address + link.get_attribute("href"))
        expect(world.page.locator(".eco h1")).to_have_text("wrapped, replicate 2")
        world.play()
        expect(world.count("tick")).to_have_text("60")
        assert world.download("Scenario")[0] == last["state_hash"]
        world.close()

        def workers():
            running = [process.info for process in psutil.process_iter(["ppid", "cmdline"])]
            return [p for p in running if p["ppid"] == server.pid and "LokyProcess" in str(p)]

        tab.field("Ticks").fill("1,000,000,000")
        expect(page.get_by_text("4 runs of 1,000,000,000 ticks")).to_be_visible()
        for end in (lambda: tab.click("Stop"), tab.close):
            tab.click("Start")
            until(workers)
            end()
            until(lambda: not workers())


@pytest.mark.parametrize(
    "text",
    [
        'scenario = "/etc/scenario.toml"',
        'treatments.a.scenario = "other.toml"',
        'scenario.world.map = "map.png"',
        'set.world.MAP = "map.png"',
        'set."world[map]" = "map.png"',
        'grid."world.map" = ["data:/../map.png"]',
        'treatments.a.set.paint = [{ layer = "altitude", value = 1, image = "map.png" }]',
        'treatments.a.paint = [{ layer = "altitude", value = 1.0, image = "map.png" }]',
    ],
)
def test_an_uploaded_experiment_can_name_no_file(text):
    with pytest.raises(ecology.ScenarioError, match=r"(?s)^mine\.toml, line 1: .*cannot name"):
        uploaded_experiment("../../mine.toml", text.encode())


def test_a_link_reaches_only_the_folders_under_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    with pytest.raises(ecology.EcologyError, match=r'no experiment "\.\." under runs'):
        linked_scenario("experiment=..&treatment=default&replicate=1")
