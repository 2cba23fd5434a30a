"""The picture as one HTML file that needs no server and no network."""

import base64
import html
import json
import string
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import plotly.io

from mbrl_core.formats.link import Staging
from mbrl_core.player.answer import Showing, packed_window
from mbrl_core.player.bundle import STYLE, bundle
from mbrl_core.player.glossary import glossary_for
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress
from mbrl_core.tape import Playhead, Recording

_MOST_BYTES, _MOST_SECONDS = 12_000_000, 20.0
_TEMPLATE = string.Template(Path(__file__).with_name("offline.html").read_text(encoding="utf-8"))


class Header(NamedTuple):
    title: str
    question: str
    link: str  # to the live page


def _page(header: Header, note: str, body: str) -> str:
    words = header._asdict() | {"note": note}
    return _TEMPLATE.substitute({name: html.escape(text) for name, text in words.items()}, body=body)


def _windows(place: tuple[Recording, int]) -> Chunks[Sequence[tuple[int, int, bytes]]]:
    """From the playhead to the end, and then back towards the start, for as long as the file stays small."""
    recording, step = place
    windows, size, seconds = list[tuple[int, int, bytes]](), 0, 0.0
    first, last = step, step - 1
    while (first > 0 or last < recording.length) and size < _MOST_BYTES and seconds < _MOST_SECONDS:
        bounds, began = recording.bounds(last + 1 if last < recording.length else first - 1), time.monotonic()
        packed = b""
        for _, result in packed_window((recording, *bounds)):
            packed = result or b""
            seconds += time.monotonic() - began
            yield Progress(min(size / _MOST_BYTES, 1))
            began = time.monotonic()
        first, last, size = min(first, bounds[0]), max(last, bounds[1]), size + len(packed)
        windows.append((*bounds, packed))
    yield Progress(1.0, sorted(windows))


def animation_page(header: Header, showing: Showing, playhead: Playhead | None, is_quiz: bool, finish: Finisher) -> str:
    recording = showing.playback.recording
    assert recording
    length = recording.length
    start = playhead if playhead and playhead.step <= length else Playhead(length)
    windows = finish(_windows, (recording, start.step))
    first, last = windows[0][0], windows[-1][1]
    answer = showing.answer(Staging(is_quiz=is_quiz), start, 1, not is_quiz)
    content = {
        "answer": answer | {"first": first, "last": last, "isGrowing": False},
        "views": sorted(showing.settings.plain().keys() - showing.settings.plain(deciding_only=True).keys() - {"pair"}),
        "windows": [[begin, end, base64.b64encode(packed).decode()] for begin, end, packed in windows],
        "glossary": glossary_for(showing.path),
        "style": STYLE,
    }
    data = json.dumps(content).replace("<", "\\u003c")  # so that no text can end the script
    script = bundle(showing.scene.name, "offline")
    body = f'<script type="application/json" id="run">{data}</script>\n<script type="module">{script}</script>'
    part = f" It holds steps {first:,} to {last:,} of {length:,}." * ((first, last) != (0, length))
    unfinished = " The run was stopped before its end." * recording.is_growing
    return _page(header, f"A recording of one run.{part}{unfinished}", body)


def chart_page(header: Header, chart: dict[str, Any]) -> str:
    figure = chart | {"layout": chart["layout"] | {"template": plotly.io.templates["plotly_white"].to_plotly_json()}}
    body = plotly.io.to_html(figure, {"displaylogo": False}, full_html=False, default_height="80vh", validate=False)
    return _page(header, "A recording of one chart.", body)
