"""Someone at a browser."""

import re
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from mbrl_core.experiments.contents import GROUPS

expect.set_options(timeout=45_000)
_LOOK = """picture => picture.toDataURL?.()
  ?? [...picture.querySelectorAll("path")].map((path) => path.getAttribute("d")).join()"""

_AXE = Path(__file__).parents[1] / "tools/node_modules/axe-core/axe.min.js"
# In the app, what is ours is in shadow roots, apart from the glossary's terms. The rest is Streamlit's.
_SERIOUS_FAULTS = """async () => {
  const ours = [...document.querySelectorAll("[data-testid=stApp] *")]
    .filter((node) => node.shadowRoot || node.matches("abbr"));
  const { violations } = await axe.run(ours.length ? ours : document, { resultTypes: ["violations"] });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html]));
}"""


class Viewer:
    def __init__(self, profile, origin, path, width=1440, height=900, **media):
        self.origin, self.errors, self.foreign_requests, self.received = origin, [], [], []
        self.page = page = profile.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(
            **{"reduced_motion": "reduce"} | media
        )  # a page that plays takes a core from the other tests
        page.set_default_timeout(90_000)
        page.add_init_script(path=Path(__file__).with_name("overlaps.js"))
        page.on("request", self._note)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.received.append(len(frame))))
        self.canvas = page.locator(".stage canvas")
        page.goto(f"{origin}/{path}")
        self.wait_for_picture()

    def _note(self, request):
        if not request.url.startswith((self.origin, "blob:", "data:")):
            self.foreign_requests.append(request.url)

    def wait_for_picture(self):
        self.page.locator(".transport, .js-plotly-plot").first.wait_for()
        self.page.evaluate("document.fonts.ready")
        for canvas in self.canvas.all():
            expect(canvas).to_have_attribute("width", re.compile("."))  # set by the first drawing

    def until(self, condition):
        deadline = time.monotonic() + 45
        while not condition():
            assert time.monotonic() < deadline, f"it never happened, at {self.page.url}"
            self.page.wait_for_timeout(40)

    def picture(self):
        """Once it has stopped changing."""
        looks = [None]

        def is_still():
            self.page.wait_for_timeout(120)
            looks.append(hash(self.page.locator(".stage canvas, .js-plotly-plot").first.evaluate(_LOOK)))
            return looks[-1] == looks[-2]

        self.until(is_still)
        return looks[-1]

    def overlaps(self, *sizes):
        """By window size, the pairs of texts that still collide once the page has had time to lay itself out."""
        found = {}
        for width, height in sizes:
            self.page.set_viewport_size({"width": width, "height": height})
            self.picture()
            for _ in range(20):
                if not (pairs := self.page.evaluate("overlappingTexts()")):
                    break
                self.page.wait_for_timeout(150)
            else:
                found[f"{width}x{height}"] = pairs
        return found

    def serious_faults(self):
        """Of access, as axe-core finds them."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_AXE.read_text(encoding="utf-8"))
        return self.page.evaluate(_SERIOUS_FAULTS)

    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def wait_for_link(self, **values):
        self.until(lambda: values.items() <= self.link().items())

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def slider(self, name):
        return self.page.get_by_role("slider", name=name)

    def preset(self, name):
        self.page.locator(".st-key-preset").get_by_text(name, exact=True).first.click()

    def says(self, words, where=".sentence"):
        expect(self.page.locator(where).first).to_contain_text(words)

    def open_panel(self, name, tab=None):
        self.page.get_by_role("button", name=name).click()
        if tab:
            self.page.get_by_role("tab", name=tab, exact=True).click()

    def close_panel(self):
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody")).to_be_hidden()

    def go_to(self, title):
        """By the navigation bar, which is much quicker than loading the app again."""
        [group] = [name for name, pages in GROUPS.items() if title in (page.title for page in pages)]
        self.page.get_by_test_id("stHeader").get_by_role("button", name=group, exact=True).click()
        self.page.get_by_role("menuitem", name=title, exact=True).click()
        self.says(title, "h1")
        self.until(lambda: self.link().get("v"))
        self.wait_for_picture()

    def shared_link(self):
        """Without the origin."""
        self.open_panel("Share")
        link = self.page.locator("[data-testid=stPopoverBody] code").first.inner_text()
        self.close_panel()
        return link.removeprefix(f"{self.origin}/")

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).click()
        return download.value.path().read_bytes()

    def upload(self, content, name="file.txt"):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)
