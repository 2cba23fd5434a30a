"""The player: Python computes, the browser plays. This mounts it and answers its requests."""

import functools
import hashlib
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from mbrl_core.settings import Settings
from mbrl_core.tape import Recording
from pages.ui.link import write_link
from pages.ui.player.packet import pack_answer, pack_window
from pages.ui.visit import NO_PLAYER, Visit

_HEAD_START_SECONDS = 0.15
_INDENT_AND_COMMENTS = re.compile(r"^ *(//.*\n|/\*\*.*\*/\n)?", re.MULTILINE)
_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def bundle(*entries: str) -> str:
    """These modules and all that they import, as one script: an inline component cannot import files."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    for entry in entries:
        add((_FOLDER / entry).resolve())
    return _INDENT_AND_COMMENTS.sub("", "\n".join(sources.values()))  # it travels with every answer


@functools.cache
def _component(scene: str) -> Any:
    style = (_FOLDER / "player.css").read_text(encoding="utf-8")
    return st.components.v2.component(f"mbrl_{scene}", js=bundle(f"scenes/{scene}.js", "streamlit.js"), css=style)


def _controls(settings: Settings, stops: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    """What the player needs to build a slider or a menu for a setting, by its key."""
    return {
        kind.key: vars(kind)
        | {"options": list(getattr(kind, "options", {}).items())}
        | ({"stops": stops[name]} if name in stops else {})
        for name, kind in settings.kinds().items()
        if hasattr(kind, "low") or hasattr(kind, "options")
    }


@functools.lru_cache(maxsize=32)
def _packed_window(recording: Recording, first: int, last: int) -> bytes:
    return pack_window(recording.window(first, last))


def mount_player(
    scene: str,
    visit: Visit[Any],
    sliders: Sequence[str],
    recording: Recording | None,
    variant: str,
    stops: Mapping[str, Sequence[float]],
) -> None:
    """`variant` must change with anything but the settings that changes the recording."""
    settings, key = visit.settings, f"player-{type(visit.settings).__name__}-{scene}"
    if key != visit.player:  # a new player knows nothing yet
        # Another scene has another timeline, unless a link or a preset has just said where to be.
        is_same_timeline = visit.player == NO_PLAYER or visit.has_jumped
        visit.jump(settings, visit.playhead if is_same_timeline else None, visit.plays, visit.problems)
    visit.player, visit.has_jumped = key, False
    answer: dict[str, Any] = {
        "answered": visit.answered,
        "link": write_link(settings),
        "controls": _controls(settings, stops),
        "sliders": [settings.kinds()[name].key for name in sliders],
    }
    window = b""
    if recording is not None:
        visit.playhead = visit.playhead or recording.opening()
        answer["run"] = hashlib.sha256("&".join([*settings.run_texts(), variant]).encode()).hexdigest()[:16]
        answer["length"] = recording.length
        answer["isGrowing"] = getattr(recording, "is_growing", False)
        answer["seek"] = {"id": visit.seek, "plays": visit.plays, **visit.playhead._asdict()}
        if visit.held_run != answer["run"]:
            step = visit.playhead.step if visit.wanted_step is None else visit.wanted_step
            window = _packed_window(recording, *recording.bounds(min(step, recording.length)))
    _component(scene)(key=key, data=pack_answer(answer, window), on_request_change=lambda: None)
    if window and visit.settings != visit.settled:
        # The rest of the page has not changed. Let the new picture reach the screen before it is sent again.
        time.sleep(_HEAD_START_SECONDS)
