"""The player in real JupyterLab. Starting that is slow, so one visit tries everything."""

import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.browser import ROOT
from benchmarks.hosts.jupyter import command, run_all_cells, serve_jupyter, write_notebook

CHART = 'mb.watch("compare", {"seeds": 2, "episodes": %d})'


def test_players_answer_their_own_sliders_follow_the_theme_and_leave_a_picture(profile, tmp_path):
    example = json.loads((ROOT / "examples/dyna_homework.ipynb").read_text(encoding="utf-8"))
    sources = ["".join(cell["source"]) for cell in example["cells"] if cell["cell_type"] == "code"]
    write_notebook(tmp_path / "a.ipynb", [*sources, CHART % 5, CHART % 9, 'mb.watch("dyna", {"n": 5}, at="3200")'])
    page, errors, requests = profile.new_page(), [], []
    page.set_default_timeout(120_000)
    page.emulate_media(reduced_motion="reduce")
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: message.type == "error" and print(message.text))  # shown if the test fails
    page.on("request", lambda request: requests.append(request.url))
    first_chart, second_chart, cell = (page.locator(".jp-CodeCell").nth(len(sources) + at) for at in range(3))
    canvas = cell.locator(".stage canvas")

    def saved_outputs():
        command(page, "docmanager:save")
        return json.loads((tmp_path / "a.ipynb").read_text(encoding="utf-8"))["cells"][-1]["outputs"]

    with serve_jupyter(tmp_path) as address:
        page.goto(address.format("a.ipynb"))
        run_all_cells(page)
        expect(cell.locator(".readout")).to_contain_text("real step 3,200", timeout=240_000)
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        cell.get_by_role("slider", name="Planning steps").fill("80")
        page.wait_for_function("([canvas, old]) => canvas.toDataURL() !== old", arg=[canvas.element_handle(), before])
        expect(cell.locator(".sentence")).to_contain_text("made 80 updates")
        canvas.click(position={"x": 2, "y": 2})
        page.keyboard.press("ArrowLeft")
        expect(cell.locator(".readout")).to_contain_text("real step 3,199")

        for chart, episodes in ((second_chart, "9"), (first_chart, "5")):
            chart.scroll_into_view_if_needed()
            expect(chart.locator(".xtick").last).to_have_text(episodes)
        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        expect(first_chart.locator(".main-svg").first).to_have_css("background-color", "rgb(16, 20, 28)")
        cell.scroll_into_view_if_needed()
        expect(cell.locator(".notebook .root")).to_have_attribute("data-theme", "dark")

        still = cell.locator("[class^=mbrl-still] img")
        expect(still).to_have_attribute("src", re.compile("^data:image/png"))
        expect(still).to_be_hidden()
        assert "image/png" in saved_outputs()[-1]["data"]
        page.close()
    hosts = {urlsplit(url).hostname for url in requests if not url.startswith(("blob:", "data:"))}
    assert (errors, hosts) == ([], {"127.0.0.1"})
