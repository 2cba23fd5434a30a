"""Remake the README's pictures, and the chapters' on the start page. Name some to remake only those: readme dyna"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browser import ROOT, RUN_APP, open_browser, serve, serve_files
from benchmarks.hosts.jupyter import run_all_cells, serve_jupyter, write_notebook

_CHAPTERS = {
    "dyna": "at=3135",
    "models": "at=8",
    "compare": "",
    "rollouts": "at=200",
    "mcts": "at=45.2",
    "alphazero": "tab=network",
    "uncertainty": "",
    "control": "at=215",
    "latent": "at=14",
    "imagination": "at=250",
    "muzero": "tab=loss&steps=7&at=7",
}
_CELL = "import mbrl_core as mb\n\nmb.watch(mb.mcts(mb.ConnectFour(), [3, 3], simulations=300), at='60')"
_RESIZE = "node => node.style.cssText += 'width: 864px; height: 480px !important; min-height: 0'"


def _animation(page: Page, url: str) -> None:
    frames = []
    page.goto(f"{url}/dyna")
    page.locator(".transport").first.wait_for()
    for _ in range(30):
        frames.append(Image.open(io.BytesIO(page.screenshot())))
        page.locator(".stage canvas").press("ArrowRight")
        page.locator(".stage canvas").blur()
    first, *rest = frames
    first.save(ROOT / "docs/dyna.webp", save_all=True, append_images=rest, duration=350, quality=50, minimize_size=True)


def _still(page: Page, name: str) -> None:
    page.wait_for_timeout(2500)
    shot = Image.open(io.BytesIO(page.screenshot()))
    shot.resize((shot.width * 2 // 3, shot.height * 2 // 3), Image.Resampling.LANCZOS).save(ROOT / f"docs/{name}.webp")


def _course(page: Page, url: str) -> None:
    page.goto(f"{url}/imagination?guide=error")
    page.locator(".transport").first.wait_for()
    page.locator(".run-status").wait_for(state="hidden")
    _still(page, "course")


def _notebook(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_notebook(Path(folder, "search.ipynb"), [_CELL])
        with serve_jupyter(Path(folder)) as address:
            page.goto(address.format("search.ipynb"))
            run_all_cells(page)
            page.locator(".transport").wait_for()
            _still(page, "notebook")


def _site(page: Page) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", "from mbrl_core.cli.serve import main; main()", "site", folder]
        subprocess.run([*command, "--draft", "--only", "models", "rollouts", "mcts"], cwd=ROOT, check=True)
        with serve_files(Path(folder)) as url:
            page.goto(f"{url}/mcts/?guide=ucb1")
            page.locator(".transport").first.wait_for()
            _still(page, "site")


def _chapter(page: Page, url: str, path: str) -> None:
    page.goto(f"{url}/{path}?{_CHAPTERS[path]}")
    page.locator(".transport, .js-plotly-plot").first.wait_for()
    picture = page.locator(".stage, .chart-holder").first
    picture.evaluate(_RESIZE)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        page.wait_for_timeout(1500)
        page.locator(".run-status").wait_for(state="hidden")
        shot = Image.open(io.BytesIO(picture.screenshot()))
        framed = Image.new("RGB", (900, 500), shot.getpixel((shot.width - 1, 0)))
        framed.paste(shot, (18, 10))
        file = ROOT / f"mbrl_core/experiments/home/pictures/{path}-{theme}.webp"
        framed.resize((720, 400), Image.Resampling.LANCZOS).save(file, quality=80)


def main(names: list[str]) -> None:
    with serve(RUN_APP) as server, open_browser(reduced_motion="reduce") as browser:
        page = browser.new_page()
        page.set_default_timeout(180_000)
        if "readme" in names:
            _animation(page, server.url)
            _course(page, server.url)
            _site(page)
            _notebook(page)
        page.set_viewport_size({"width": 1800, "height": 960})  # so that nothing lies over the picture
        for path in (name for name in names if name != "readme"):
            _chapter(page, server.url, path)


if __name__ == "__main__":
    main(sys.argv[1:] or ["readme", *_CHAPTERS])
