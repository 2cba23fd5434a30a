"""The static pages' HTML, and the files that they share."""

import functools
import json
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import jinja2
from markupsafe import Markup

from mbrl_core.experiments.contents import HOME, PAGES, following, grouped
from mbrl_core.experiments.home.course import COURSE_STYLE, PICTURES, course_html
from mbrl_core.experiments.topics import topic_of
from mbrl_core.formats.link import address
from mbrl_core.player.bundle import ASSETS, STYLE, bundle
from mbrl_core.player.claims import text_of
from mbrl_core.player.glossary import glossary_for
from mbrl_core.player.guide.markup import GUIDE_STYLE, guide_html
from mbrl_core.player.guide.prose import html_of
from mbrl_core.settings import FORMAT_VERSIONS, Settings
from mbrl_core.site.chapter import Chapter

_FOLDER = Path(__file__).with_name("templates")
SITE_STYLE = (_FOLDER / "site.css").read_text(encoding="utf-8")
TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True)
TEMPLATES.filters["markdown"] = lambda text: Markup(html_of(text))
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


class Site(NamedTuple):
    chapters: Sequence[str]
    live: str  # the address of a running app, if there is one

    def address_of(self, link: str, root: str) -> str:
        """For a link as the app writes it. A chapter that the site lacks is the live app's, if there is one."""
        path, _, query = link.partition("?")
        if path not in self.chapters:
            return self.live and self.live + link
        if query and not query.startswith("guide="):  # one setting may imply others, which only Python can say
            settings, playhead, _, staging, _ = topic_of(path).read(dict(parse_qsl(query, True)))
            return address(f"{root}{path}/", settings, playhead, staging)
        return f"{root}{path}/{'?' * bool(query)}{query}"


@functools.cache
def host_script() -> str:
    return f"const STYLE = {json.dumps(STYLE)};\n{bundle('static')}"


def shared_files() -> dict[str, bytes]:
    """The licences go with the files that they cover. GitHub Pages serves a folder as it is if it has `.nojekyll`."""
    licences = {path.name: path for path in ASSETS["math.woff2"].parent.glob("*-LICENSE.txt")}
    assets = {f"assets/{name}": path.read_bytes() for name, path in (ASSETS | PICTURES | licences).items()}
    return assets | {"assets/static.js": host_script().encode(), ".nojekyll": b""}


def _versioned(name: str, content: bytes) -> str:
    return f"{name}?{zlib.crc32(content)}"


def _implied_texts(settings: Settings) -> dict[int, dict[str, str]]:
    """By format version, what a link means by the settings that came after it."""
    kinds = settings.kinds()
    implied = {version: settings.implied_by(version).items() for version in FORMAT_VERSIONS}
    return {
        version: {kinds[name].key: kinds[name].format(value) for name, value in each}
        for version, each in implied.items()
    }


def _words(chapter: Chapter, site: Site) -> dict[str, Any]:
    topic = chapter.topic
    if not topic.path:
        course = course_html(lambda link: site.address_of(link, ""), lambda name: f"assets/{name}")
        return {"course": course, "style": SITE_STYLE + COURSE_STYLE}
    symbols, terms = glossary_for(topic.path)
    return {
        "style": SITE_STYLE + GUIDE_STYLE,
        "guide": guide_html(
            topic.guide.values(), following(topic.path, site.chapters), lambda link: site.address_of(link, "../")
        ),
        "views": chapter.views,
        "lesson": topic.lesson,
        "notes": "\n".join(f"- {text_of(note)}" for note in topic.lesson.notes),
        "verdicts": chapter.verdicts(),
        "glossary": symbols | terms,
    }


def _frame(path: str, site: Site) -> dict[str, Any]:
    chapters = [PAGES[each] for each in site.chapters]
    groups = grouped(site.chapters)
    return {"entry": PAGES.get(path, HOME), "chapters": chapters, "groups": groups, "root": "../" * bool(path)}


def chapter_page(chapter: Chapter, site: Site) -> dict[str, bytes]:
    """The page and its scenes' scripts, by their names within the chapter's folder."""
    path, views = chapter.topic.path, chapter.manifest()
    root, shared = "../" * bool(path), shared_files()
    scripts = {f"{view['scene']}.js": bundle(view["scene"]).encode() for view in views.values()}
    assets = {name: root + _versioned(f"assets/{name}", shared[f"assets/{name}"]) for name in (*ASSETS, "static.js")}
    manifest = {
        "views": views,
        "assets": assets | {name: f"./{_versioned(name, script)}" for name, script in scripts.items()},
        "glossary": glossary_for(path),
        "implied": _implied_texts(chapter.topic.opening_settings),
        "live": site.live and site.live + path,
    }
    page = TEMPLATES.get_template("chapter.html" if path else "start.html")
    return scripts | {"index.html": page.render(_frame(path, site) | _words(chapter, site), manifest=manifest).encode()}


def with_navigation(page: str, path: str, site: Site) -> str:
    """A page from an earlier build, whose navigation bar now lists this site's chapters."""
    bar = TEMPLATES.get_template("navigation.html").render(_frame(path, site))
    return re.sub(r'<nav class="chapters".*?</nav>', lambda _: bar, page, count=1, flags=re.DOTALL)
