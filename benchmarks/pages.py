"""The pages in a real browser: starting, dragging and playing."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import BrowserContext

from benchmarks.browser import ROOT, RUN_APP, open_browser, serve
from benchmarks.measure import Row
from benchmarks.tab import BARE_FOLDER, LOOK, RUN_BARE, Tab

# How many frames a second there are, and how many of them have a new picture.
_COUNT = f"""(picture, [seconds, compares]) => {{
  window.rates = new Promise((resolve) => {{
    let [frames, changes, last, start] = [0, -1, null, performance.now()];
    const count = () => {{
      if (performance.now() - start >= 1000 * seconds) return resolve([frames / seconds, changes / seconds]);
      const now = compares && ({LOOK})(picture);
      [frames, changes, last] = [frames + 1, changes + (now !== last), now];
      requestAnimationFrame(count);
    }};
    requestAnimationFrame(count);
  }});
}}"""

_LARGE = "dyna?world=generated&size=64"
DRAGS = [
    ("dyna?at=3150", "Planning steps"),
    ("dyna?world=generated&layout=5&size=29&at=9000", "Planning steps"),
    ("mcts?at=45.0", "Exploration constant"),
    ("mcts?game=connect-four&moves=2_5_3&simulations=3000&at=3000", "Exploration constant"),
    ("alphazero?at=45.0", "Exploration constant"),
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


def _start(profile: BrowserContext, command: list[str], folder: Path, cache: str, *parts: str) -> list[float]:
    """Seconds from the command until each of these parts of the first page is on show."""
    page, began, seconds = profile.new_page(), time.perf_counter(), []
    with serve(command, folder, {"NUMBA_CACHE_DIR": cache}) as server:
        page.goto(server.url)
        for part in parts:
            state = "detached" if part.startswith("!") else "visible"
            page.locator(part.lstrip("!")).first.wait_for(state=state, timeout=300_000)  # type: ignore[arg-type]
            seconds.append(time.perf_counter() - began)
        page.close()
    return seconds


def _cold_start(profile: BrowserContext) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        bare = statistics.median(_start(profile, RUN_BARE, BARE_FOLDER, cache, ".js-plotly-plot")[0] for _ in range(3))
        against = f"bare app {bare:.1f} s"
        text, picture, done = _start(
            profile, RUN_APP, ROOT, cache, ".st-key-field a", ".transport", "!.run-status:not([hidden]) p"
        )
        yield Row("Empty kernel cache: the first page", f"{text:.1f} s", against, text / bare, "<= 2")
        yield Row("… its animation", f"{picture:.1f} s; every kernel {done:.0f} s", against, picture / bare)
        compiled = set(Path(cache).rglob("*"))
        picture, _ = _start(profile, RUN_APP, ROOT, cache, ".transport", "!.run-status:not([hidden]) p")
        yield Row("After a restart: the animation", f"{picture:.1f} s", against, picture / bare, "<= 2")
        yield Row("… files compiled", "", "", len(set(Path(cache).rglob("*")) - compiled), "<= 0")


def _drag(tab: Tab, label: str) -> float:
    """Once along the slider in three seconds, so that no value comes twice."""
    box, mouse = tab.page.get_by_role("slider", name=label).bounding_box(), tab.page.mouse
    assert box
    mouse.move(box["x"] + 10, level := box["y"] + box["height"] / 2)
    mouse.down()
    tab.picture.evaluate(_COUNT, [3, True])
    began = time.perf_counter()
    while (share := (time.perf_counter() - began) / 3) < 1:
        mouse.move(box["x"] + 10 + share * (box["width"] - 20), level)
    mouse.up()
    return float(tab.page.evaluate("rates")[1])


def _control_starts(profile: BrowserContext, url: str) -> Row:
    """For runs that the server has not seen, once it has imported torch."""
    delays = []
    for seed in range(1, 6):
        page, began = profile.new_page(), time.perf_counter()
        page.goto(f"{url}/control?seed={seed}")
        page.locator("[data-testid=stApp]").wait_for()
        loaded = time.perf_counter()
        page.locator(".readout", has_text=re.compile(r"Real step (2[7-9]|[3-9]\d)")).wait_for()
        delays.append((time.perf_counter() - loaded, time.perf_counter() - began))
        page.close()
    ours, whole = map(statistics.median, zip(*delays, strict=True))
    return Row("Seconds from Streamlit's frame to motion, /control", f"{whole:.1f} s with loading it", "", ours, "<= 1")


def rows() -> Iterator[Row]:
    with open_browser() as profile:
        yield from _cold_start(profile)
        with serve(RUN_APP) as server:
            for path, label in DRAGS:
                tab = Tab(profile, f"{server.url}/{path}")
                tab.settle(2)
                rate = _drag(tab, label)
                tab.page.close()
                yield Row(
                    f"Pictures a second, dragging {label}, /{path}",
                    f"largest message {max(tab.received) / 1e6:.2f} MB",
                    "",
                    rate,
                    ">= 15" if path.startswith("alphazero") else ">= 30",
                )
            for path in PLAYBACK:
                tab = Tab(profile, f"{server.url}/{path}")
                tab.settle(2.5)
                tab.page.get_by_role("button", name="Play", exact=True).click()
                tab.page.wait_for_timeout(500)
                tab.received.clear()
                tab.picture.evaluate(_COUNT, [4, False])
                rate = tab.page.evaluate("rates")[0]
                tab.page.close()
                yield Row(f"Frames a second, /{path}", f"{len(tab.received)} server messages", "", rate, ">= 59")
            yield _control_starts(profile, server.url)
