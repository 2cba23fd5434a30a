"""Remake the README's animation from the running app."""

import io

from PIL import Image

from benchmarks.browser import ROOT, RUN_APP, open_browser, serve


def main() -> None:
    with serve(RUN_APP) as server, open_browser(reduced_motion="reduce") as browser:
        page, frames = browser.new_page(), []
        page.goto(f"{server.url}/dyna")
        page.locator(".transport").first.wait_for(timeout=120_000)
        for _ in range(30):
            frames.append(Image.open(io.BytesIO(page.screenshot())))
            page.locator(".stage canvas").press("ArrowRight")
            page.locator(".stage canvas").blur()
    first, *rest = frames
    first.save(ROOT / "docs/dyna.webp", save_all=True, append_images=rest, duration=350, quality=50, minimize_size=True)


if __name__ == "__main__":
    main()
