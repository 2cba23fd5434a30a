"""Remake the start page's thumbnails and the README's animation from the running app."""

import io

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page

from benchmarks.browser import ROOT, RUN_APP, open_browser, serve
from pages.ui.contents import PAGES

MOMENTS = {
    "dyna": "?at=3190",
    "models": "?world=lake&at=8",
    "rollouts": "?game=tic-tac-toe&rollouts=1000&at=200",
    "mcts": "?at=45.3",
    "alphazero": "?at=20.2",
    "control": "?task=river&at=105",
    "latent": "?at=17",
}


def opened(browser: Browser, url: str, theme: str) -> Page:
    page = browser.new_page(
        viewport={"width": 1440, "height": 900},
        color_scheme="dark" if theme == "dark" else "light",
        reduced_motion="reduce",
    )
    page.goto(url)
    page.locator(".js-plotly-plot").first.wait_for(timeout=120_000)
    page.wait_for_timeout(6000 if "control" in url else 2000)
    return page


def main() -> None:
    with serve(RUN_APP) as server, open_browser() as browser:
        for path, topic in PAGES.items():
            for theme in ("light", "dark"):
                page = opened(browser, f"{server.url}/{path}{MOMENTS.get(path, '')}", theme)
                picture = Image.open(io.BytesIO(page.locator(".stage canvas, .js-plotly-plot").first.screenshot()))
                ImageOps.pad(
                    picture,
                    (800, 400),
                    color=page.locator(".stApp").evaluate("app => getComputedStyle(app).backgroundColor"),
                ).save(topic.thumbnail(theme), quality=85, subsampling=0)
                page.close()
        page, frames = opened(browser, f"{server.url}/dyna", "light"), []
        for _ in range(30):
            frames.append(Image.open(io.BytesIO(page.screenshot())))
            page.locator(".stage canvas").press("ArrowRight")
            page.locator(".stage canvas").blur()
        frames[0].save(
            ROOT / "docs/dyna.webp",
            save_all=True,
            append_images=frames[1:],
            duration=350,
            quality=50,
            minimize_size=True,
        )


if __name__ == "__main__":
    main()
