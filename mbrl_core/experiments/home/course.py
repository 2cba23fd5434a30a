"""The start page below its race: the chapters, the map of the field and the lecture, as HTML for any host."""

import itertools
from collections.abc import Callable
from pathlib import Path

import jinja2

from mbrl_core.experiments.contents import grouped
from mbrl_core.experiments.home import field_map
from mbrl_core.experiments.home.lecture import LECTURE
from mbrl_core.experiments.home.lesson import LESSON
from mbrl_core.player.claims import text_of
from mbrl_core.player.guide.prose import html_of

_FOLDER = Path(__file__).parent
COURSE_STYLE = (_FOLDER / "course.css").read_text(encoding="utf-8")
PICTURES = {path.name: path for path in sorted(_FOLDER.glob("pictures/*.webp"))}


def course_html(address_of: Callable[[str], str], picture_of: Callable[[str], str]) -> str:
    """`address_of` turns a link such as dyna?n=5 into the host's address for it, or "" if the host has none."""
    template = jinja2.Template((_FOLDER / "course.html").read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        address_of=address_of,
        picture_of=picture_of,
        text_of=text_of,
        groups=grouped(),
        map=field_map,
        notes=html_of("\n\n".join(map(text_of, LESSON.notes))),
        lecture=zip(itertools.accumulate((stop.minutes for stop in LECTURE), initial=0), LECTURE, strict=False),
    )
