"""The pages in a real browser, against a bare Streamlit page with one slider and one Plotly chart."""

import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from benchmarks.browser import RUN_APP, open_browser, serve
from benchmarks.measure import Row

_BARE = Path(__file__).parent / "bare"
_LOCAL_ONLY = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]

# From the slider's release to the first frame in which the picture differs from the one before the press.
_WATCH = """picture => {
  const look = () => {
    if (!picture.getContext) return [...picture.querySelectorAll("path")].map((path) => path.getAttribute("d")).join();
    const small = new OffscreenCanvas(256, 128).getContext("2d", { willReadFrequently: true });
    small.drawImage(picture, 0, 0, 256, 128);
    return small.getImageData(0, 0, 256, 128).data.reduce((hash, byte) => (hash * 31 + byte) | 0);
  };
  const before = look();
  window.delay = new Promise((resolve) => addEventListener("pointerup", () => {
    const released = performance.now();
    const poll = () => {
      const waited = performance.now() - released;
      if (look() !== before || waited > 8000) resolve(waited);
      else requestAnimationFrame(poll);
    };
    requestAnimationFrame(poll);
  }, { once: true, capture: true }));
}"""

_COUNT_FRAMES = """seconds => new Promise((resolve) => {
  let [frames, start] = [0, performance.now()];
  const count = () => {
    if (performance.now() - start >= 1000 * seconds) return resolve(frames / seconds);
    frames++;
    requestAnimationFrame(count);
  };
  requestAnimationFrame(count);
})"""


class Tab:
    def __init__(self, browser: Browser, url: str) -> None:
        self.page: Page = browser.new_page(viewport={"width": 1440, "height": 900})
        self.received: list[int] = []
        self.page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: self.received.append(len(frame))))
        self.page.goto(url)
        self.page.locator(".js-plotly-plot, .transport").first.wait_for(timeout=120_000)
        self.page.wait_for_timeout(2500)
        self.picture = self.page.locator(".stage canvas, .js-plotly-plot").first

    def slider(self, label: str) -> Locator:
        return self.page.get_by_role("slider", name=label)

    def click_along(self, track: Locator, shares: list[float]) -> tuple[float, int]:
        """The median delay in ms, and the most bytes that one change brought. No value is visited twice."""
        box, delays, sizes = track.bounding_box(), [], []
        assert box
        for share in shares:
            self.picture.evaluate(_WATCH)
            self.received.clear()
            self.page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
            delays.append(self.page.evaluate("delay"))
            self.page.wait_for_timeout(1200)
            sizes.append(sum(self.received))
        return statistics.median(delays), max(sizes)


_SHARES = [0.85, 0.15, 0.7, 0.35, 0.9, 0.1, 0.6, 0.45, 0.78]
_LARGE = "dyna?world=generated&size=64"
SLIDERS = [
    ("dyna?at=3150", "Planning steps", "<= 1.5"),
    ("dyna?n=200&episodes=200&at=3300", "Discount", "<= 1.5"),
    ("dyna?world=shortcut&agent2=dyna-plus&alpha=1&episodes=1000&steps=6000&at=3500", "Planning steps", "<= 1.5"),
    (f"{_LARGE}&at=55000", "Discount", ""),
    ("models?world=lake&at=10", "Experience", "<= 1.5"),
    ("compare", "Exploration", "<= 4"),
    ("mcts?at=45.0", "Exploration constant", "<= 1.5"),
    ("mcts?game=connect-four&simulations=2000&at=2000", "Exploration constant", "<= 1.5"),
    ("mcts?game=go&board=9&simulations=1000&at=1000", "Exploration constant", ""),
    ("alphazero?at=45.0", "Exploration constant", "<= 1.5"),
    ("alphazero?tab=parts&at=12", "Value head", "<= 1.5"),
    ("uncertainty?tab=four", "Data points", "<= 4"),
    ("uncertainty?tab=plan&attitude=optimistic", "How much", "<= 1.5"),
    ("latent?at=60", "Eyes close", "<= 1.5"),
    ("uncertainty", "Ensemble size", "<= 4"),
    ("uncertainty", "Noise", "<= 4"),
    ("uncertainty", "Data points", "<= 4"),
]
PLAYBACK = [
    "dyna?at=3110",
    f"{_LARGE}&at=40000",
    f"{_LARGE}&speed=16&n=5&at=40000",
    "mcts?at=45.0",
    "mcts?game=connect-four&simulations=2000&by=iteration&at=1800",
    "alphazero?at=45.0",
    "control?task=river&steps=50&speed=0.5&at=30",
    "latent?at=10",
]


def _control_starts(browser: Browser, url: str) -> Row:
    """For runs that the server has not seen, once it has imported torch."""
    delays = []
    for seed in range(1, 6):
        tab = Tab(browser, f"{url}/uncertainty")
        began = time.perf_counter()
        tab.page.goto(f"{url}/control?seed={seed}")
        tab.page.locator("[data-testid=stApp]").wait_for()
        loaded = time.perf_counter()
        tab.page.locator(".readout", has_text=re.compile(r"Real step ([2-9]|\d\d)")).wait_for()
        delays.append((time.perf_counter() - loaded, time.perf_counter() - began))
        tab.page.close()
    ours, whole = map(statistics.median, zip(*delays, strict=True))
    return Row("Seconds from Streamlit's frame to motion, /control", f"{whole:.1f} s with loading it", "", ours, "<= 1")


def rows() -> Iterator[Row]:
    with open_browser() as browser:
        with serve([sys.executable, "-m", "streamlit", "run", "bare_app.py", *_LOCAL_ONLY], _BARE) as server:
            tab = Tab(browser, server.url)
            bare, _ = tab.click_along(tab.page.locator("[data-testid=stSlider] > div").last, _SHARES)
            tab.page.close()
        with serve(RUN_APP) as server:
            for path, label, target in SLIDERS:
                tab = Tab(browser, f"{server.url}/{path}")
                delay, size = tab.click_along(tab.slider(label), _SHARES)
                tab.page.close()
                yield Row(f"{label}, /{path}", f"{delay:.0f} ms", f"bare page {bare:.0f} ms", delay / bare, target)
                yield Row("… most MB for one change", "", "", size / 1e6, "<= 1")
            yield _control_starts(browser, server.url)
            for path in PLAYBACK:
                tab = Tab(browser, f"{server.url}/{path}")
                tab.page.get_by_role("button", name="Play", exact=True).click()
                tab.page.wait_for_timeout(500)
                tab.received.clear()
                rate = tab.page.evaluate(_COUNT_FRAMES, 4)
                tab.page.close()
                yield Row(f"Frames a second, /{path}", f"{len(tab.received)} server messages", "", rate, ">= 59")
