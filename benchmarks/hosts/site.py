"""The static site: its build, and its first pictures against the app's on a throttled connection."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browser import RUN_APP, open_browser, serve, serve_files
from benchmarks.measure import Row, milliseconds
from mbrl_core.experiments.contents import PAGES

# Chromium's "Fast 4G".
_LINE = {"offline": False, "latency": 165, "downloadThroughput": 9e6 / 8 * 0.9, "uploadThroughput": 1.5e6 / 8 * 0.9}
_PICTURE = ".stage canvas[width], .js-plotly-plot .trace"
_FRAME_SECONDS = 1 / 60

# For each stop that is already fetched, the milliseconds from the slider's input until the picture has been drawn.
_TIME_STOPS = """async (slider) => {
  const root = slider.getRootNode();
  const picture = root.querySelector(".stage canvas");
  const show = (stop) => new Promise((resolve) => {
    const began = performance.now();
    const done = () => queueMicrotask(() => resolve(performance.now() - began));
    const { getContext } = HTMLCanvasElement.prototype; // the player asks for it just before it paints a new answer
    if (picture) picture.getContext = (...options) => (done(), getContext.apply(picture, options));
    else document.querySelector(".js-plotly-plot").once("plotly_react", done);
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
  });
  const times = [];
  for (let round = 0; round < 3; round++)
    for (let stop = 0; stop <= slider.max; stop++) {
      if (stop === Number(slider.value)) continue;
      const time = await show(stop);
      if (round) times.push(time);
      await new Promise((resolve) => setTimeout(resolve, 60));
    }
  return times;
}"""


def _build(folder: Path, cache: str) -> float:
    command = [sys.executable, "-c", "from mbrl_core.cli.serve import main; main()", "site", str(folder)]
    began = time.perf_counter()
    subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def _first_picture(browser: Browser, address: str) -> tuple[float, float]:
    """The seconds and the bytes that it takes a browser with nothing cached."""
    with browser.new_context(reduced_motion="reduce", viewport={"width": 1280, "height": 720}) as context:
        page, sizes = context.new_page(), list[float]()
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", _LINE)
        # A script that is run from a blob counts as received, but has no bytes on the wire.
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        began = time.perf_counter()
        page.goto(address, wait_until="commit")
        while not page.locator(_PICTURE).count():
            page.wait_for_timeout(10)
        return time.perf_counter() - began, sum(sizes)


def page_rows(folder: Path) -> Iterator[Row]:
    with serve_files(folder) as site, serve(RUN_APP) as app, open_browser(reduced_motion="reduce") as profile:
        assert profile.browser
        for path in PAGES:
            _first_picture(profile.browser, f"{app.url}/{path}")  # the server then has the run
            ours, theirs = (
                [_first_picture(profile.browser, each) for _ in range(3)]
                for each in (f"{site}/{path}/", f"{app.url}/{path}")
            )
            (seconds, size), (app_seconds, _) = sorted(ours)[1], sorted(theirs)[1]
            figures = f"{seconds:.2f} s, {size / 1e3:,.0f} kB"
            yield Row(f"{path}: first picture", figures, f"the app: {app_seconds:.2f} s", app_seconds / seconds, ">= 3")
            with profile.new_page() as page:
                page.goto(f"{site}/{path}/")
                page.locator(_PICTURE).first.wait_for(state="attached")
                stop = statistics.median(page.locator(".slider input").first.evaluate(_TIME_STOPS)) / 1000
            yield Row(f"{path}: a fetched stop", milliseconds(stop), "one frame", stop / _FRAME_SECONDS, "<= 1")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        minutes = _build(Path(folder), cache) / 60
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 1e6
        yield Row("The first build, with compiling", f"{minutes:.1f} minutes", "", minutes, "<= 15")
        yield Row("The site's size", f"{size:.0f} MB", "", size, "<= 200")
        yield Row("A build with nothing changed", f"{_build(Path(folder), cache):.0f} s", "", None)
        yield from page_rows(Path(folder))
