"""The pages in a real browser: starting, dragging and playing."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import BrowserContext

from benchmarks.browser import ROOT, RUN_APP, open_browser, serve
from benchmarks.hosts.tab import BARE_FOLDER, LOOK, RUN_BARE, Tab
from benchmarks.measure import Row

# A second's frames, those with a new picture, and those in which the canvas alone is new. A picture includes the
# arithmetic under it: a nearby constant often grows the same small tree, from other scores.
_COUNT = f"""(picture, [seconds, isDragging]) => {{
  const story = picture.getRootNode().querySelector(".story");
  const look = () => (isDragging ? [({LOOK})(picture), story.textContent] : []);
  window.rates = new Promise((resolve) => {{
    let [counts, last, start] = [[0, 0, 0], look(), performance.now()];
    const count = () => {{
      if (performance.now() - start >= 1000 * seconds) return resolve(counts.map((each) => each / seconds));
      window.moveMouse?.(String((performance.now() - start) / 1000 / seconds));
      const now = look();
      [true, String(now) !== String(last), now[0] !== last[0]].forEach((isNew, at) => (counts[at] += isNew));
      last = now;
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


def _drag(tab: Tab, label: str) -> list[float]:
    """Once along the slider in three seconds, so that no value comes twice.

    The mouse moves once a frame, as a real one does. A loop that waited for each move would make under 25 a second.
    """
    box, mouse = tab.page.get_by_role("slider", name=label).bounding_box(), tab.page.mouse
    assert box
    left, length, level = box["x"] + 10, box["width"] - 20, box["y"] + box["height"] / 2
    browser = tab.page.context.new_cdp_session(tab.page)

    def move(call: dict[str, str]) -> None:
        """Playwright runs each call of a listener apart, so none waits for the one before."""
        place = {"x": left + float(call["payload"]) * length, "y": level}
        browser.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "button": "left", "buttons": 1, **place})

    browser.on("Runtime.bindingCalled", move)
    browser.send("Runtime.enable")
    browser.send("Runtime.addBinding", {"name": "moveMouse"})
    mouse.move(left, level)
    mouse.down()
    tab.page.wait_for_timeout(200)  # the press itself makes a picture, which is not counted
    tab.picture.evaluate(_COUNT, [3, True])
    _, *rates = tab.page.evaluate("rates")
    mouse.up()
    return list(rates)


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
                rate, canvases = _drag(tab, label)
                tab.page.close()
                yield Row(
                    f"Pictures a second, dragging {label}, /{path}",
                    f"{canvases:.0f} with a new canvas; largest message {max(tab.received) / 1e6:.2f} MB",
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
