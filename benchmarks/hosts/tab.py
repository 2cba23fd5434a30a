"""A page in a real browser, with a stopwatch on its picture."""

import functools
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import BrowserContext, Locator

from benchmarks.browser import serve

BARE_FOLDER = Path(__file__).parent / "bare"
RUN_BARE = [sys.executable, "-m", "streamlit", "run", "bare_app.py"]
RUN_BARE += ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]
PICTURE = ".stage canvas, .js-plotly-plot"

LOOK = """(picture) => {
  if (!picture.getContext) {
    const marks = document.querySelector(".js-plotly-plot")?.querySelectorAll("path");
    const lookOf = (mark) => mark.getAttribute("d") + mark.getAttribute("transform") + mark.style.fill;
    return marks?.length ? [...marks].map(lookOf).join() : null;
  }
  const small = (window.small ??= new OffscreenCanvas(256, 128).getContext("2d", { willReadFrequently: true }));
  small.drawImage(picture, 0, 0, 256, 128);
  const pixels = new Int32Array(small.getImageData(0, 0, 256, 128).data.buffer);
  let hash = 0;
  for (let at = 0; at < pixels.length; at++) hash = (Math.imul(hash, 31) + pixels[at]) | 0;
  return hash;
}"""

# From the viewer's last touch to the first frame with another picture. A player writes the address as it paints, so
# that counts too, for a setting that leaves this moment of the run as it was.
_WATCH = f"""(picture, patience) => {{
  const look = () => ({LOOK})(picture);
  const [before, address] = [look(), location.search];
  let touched = 0;
  for (const type of ["pointerup", "input", "keydown"])
    addEventListener(type, () => (touched = performance.now()), true);
  window.delay = new Promise((resolve) => {{
    const poll = () => {{
      const [waited, now] = [touched && performance.now() - touched, look()];
      if (touched && ((now !== null && now !== before) || (picture.getContext && location.search !== address)))
        resolve(waited);
      else if (waited > patience) resolve(null);
      else requestAnimationFrame(poll);
    }};
    poll();
  }});
}}"""
_IS_IDLE = """() => document.querySelector("[data-test-script-state=notRunning]")"""


class Tab:
    def __init__(self, profile: BrowserContext, url: str) -> None:
        self.page = profile.new_page()
        self.received: list[int] = []
        self.page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: self.received.append(len(frame))))
        self.page.goto(url)
        self.page.locator(".js-plotly-plot, .transport").first.wait_for(timeout=180_000)
        if self.page.locator(".transport").count():  # the harder case: the charts below have been looked at
            self.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 400)")
            self.settle(1.2)
            self.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
        self.picture = self.page.locator(PICTURE).first

    def settle(self, at_least: float = 0.45) -> None:
        """A player tells the slower charts a moment after the last change, and then holds the address a while."""
        self.page.wait_for_timeout(1000 * at_least)
        self.page.wait_for_function(_IS_IDLE, timeout=180_000)

    def delay(self, touch: Callable[[], object], patience: float = 8.0) -> float | None:
        return delay_of(self.picture, touch, patience)


def delay_of(picture: Locator, touch: Callable[[], object], patience: float = 8.0) -> float | None:
    """In seconds, or None if the picture stayed as it was."""
    picture.evaluate(_WATCH, 1000 * patience)
    touch()
    waited: float | None = picture.page.evaluate("delay")
    return waited and waited / 1000


def bare_delay(profile: BrowserContext) -> float:
    with serve(RUN_BARE, BARE_FOLDER) as server:
        tab = Tab(profile, server.url)
        box, delays = tab.page.locator("[data-testid=stSlider] > div").last.bounding_box(), []
        assert box
        for step in range(1, 16):
            tab.settle()
            place = box["x"] + (0.05 + step * 0.37 % 0.9) * box["width"], box["y"] + box["height"] / 2
            delays.append(tab.delay(functools.partial(tab.page.mouse.click, *place)))
        tab.page.close()
    return statistics.median(filter(None, delays))
