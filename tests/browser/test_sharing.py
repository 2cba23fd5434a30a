"""Links, files and exports, and what becomes of them when the server goes."""

import io
import json
import os
import signal

import psutil
from PIL import Image
from playwright.sync_api import expect
from proxy import needs_nginx, nginx

import mbrl_core as mb
from benchmarks.browser import ROOT, RUN_APP, serve

VERSION_1 = ROOT / "tests/formats/version-1"
PAINTED = "dyna?n=7&seed=3&edits=40~wall~0~26&view=v&at=900.3"


def test_a_shared_link_gives_the_same_picture_in_a_fresh_browser_after_a_restart(visit):
    with serve(RUN_APP) as server:
        viewer = visit(PAINTED, server.url, reduced_motion="no-preference")
        viewer.slider("Planning steps").fill("12")
        viewer.press("Play")
        viewer.until(lambda: int(float(viewer.link()["at"])) > 901)
        link, picture = viewer.shared_link(), viewer.picture()
    with serve(RUN_APP) as server:
        assert visit(link, server.url, fresh={}).picture() == picture


@needs_nginx
def test_when_a_replica_is_killed_its_viewer_keeps_the_view(visit, tmp_path):
    with serve(RUN_APP) as first, serve(RUN_APP) as second, nginx(tmp_path, [first.port, second.port]) as port:
        viewer = visit(PAINTED, f"http://127.0.0.1:{port}", fresh={})
        viewer.slider("Planning steps").fill("12")
        viewer.slider("Timeline").fill("700")
        viewer.wait_for_link(n="12", at="700")
        link, picture = viewer.link(), viewer.picture()
        [in_use] = [each for each in (first, second) if _is_connected(each)]
        os.kill(in_use.pid, signal.SIGKILL)
        viewer.until(lambda: _is_connected(second if in_use is first else first))
        assert viewer.shared_link().endswith("&at=700")
        assert (viewer.link(), viewer.picture()) == (link, picture)
        viewer.slider("Planning steps").fill("13")
        viewer.wait_for_link(n="13", at="700", seed="3")
        viewer.open_panel("Share", "Save or open")
        assert json.loads(viewer.download("Save as JSON"))["settings"]["n"] == 13


def _is_connected(server):
    return any(each.status == "ESTABLISHED" for each in psutil.Process(server.pid).net_connections())


def test_the_exports_of_an_animation(visit, tmp_path):
    viewer = visit("dyna?n=7&seed=3&at=900")
    viewer.open_panel("Share", "Export")
    assert Image.open(io.BytesIO(viewer.download("Picture as PNG"))).width >= 2400
    assert viewer.download("Data as CSV") == mb.as_csv(mb.experiment("dyna", {"n": 7, "seed": 3})).encode("utf-8-sig")
    (tmp_path / "dyna.html").write_bytes(viewer.download("HTML page"))
    sentence = viewer.page.locator(".sentence").inner_text()

    offline = visit("dyna.html", tmp_path.as_uri(), fresh={"offline": True})
    offline.says(sentence)
    before = offline.picture()
    offline.press("Play")
    offline.until(lambda: int(offline.slider("Timeline").input_value()) > 903)
    offline.canvas.press("End")
    offline.says("Episode 50", ".readout")
    assert offline.picture() != before
    expect(offline.slider("Planning steps")).to_be_disabled()


def test_the_page_exported_from_a_live_run_holds_all_of_it(visit, tmp_path):
    viewer = visit("control?task=river&steps=100&seed=78&at=1")
    viewer.open_panel("Share", "Export")
    (tmp_path / "control.html").write_bytes(viewer.download("HTML page"))
    steps = len(mb.experiment("control", {"task": "river", "steps": 100, "seed": 78})["reward"])
    offline = visit("control.html", tmp_path.as_uri(), fresh={"offline": True})
    expect(offline.slider("Timeline")).to_have_attribute("max", str(steps))


def test_a_file_reopens_on_its_own_page_with_its_points_and_its_names_stay_text(visit, tmp_path):
    saved = json.loads((VERSION_1 / "uncertainty.json").read_bytes())
    saved["points"]["names"][0] = name = "</script><b>x</b>"
    viewer = visit("mcts?at=3")
    viewer.open_panel("Share", "Save or open")
    viewer.upload(b"{}")
    viewer.says("not a saved experiment", "[data-testid=stAlert]")
    viewer.upload(json.dumps(saved).encode())
    viewer.wait_for_link(tab="own", members="3")
    viewer.says(name, ".js-plotly-plot")
    viewer.open_panel("Share")
    viewer.says("do not fit in a link", "[data-testid=stPopoverBody] [data-testid=stAlert]")
    viewer.page.get_by_role("tab", name="Save or open").click()
    saved["settings"]["measure"] = []
    assert json.loads(viewer.download("Save as JSON")) == saved | {"version": 2}
    viewer.page.get_by_role("tab", name="Export").click()
    assert Image.open(io.BytesIO(viewer.download("Picture as PNG"))).width >= 2400
    (tmp_path / "chart.html").write_bytes(viewer.download("HTML page"))
    visit("chart.html", tmp_path.as_uri(), fresh={"offline": True}).says(name, ".js-plotly-plot")
    stranger = visit(viewer.page.url.rpartition("/")[2])
    stranger.says("Speed (km/h)", ".js-plotly-plot")
