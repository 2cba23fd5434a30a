"""The player: Python computes, the browser plays. This mounts it and answers its requests."""

import functools
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from mbrl_core.settings import Settings
from mbrl_core.tape import Recording
from pages.ui.link import write_link
from pages.ui.player.packet import pack_answer, pack_window
from pages.ui.visit import Visit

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
    return "\n".join(sources.values())


@functools.cache
def _component(scene: str) -> Any:
    style = (_FOLDER / "player.css").read_text(encoding="utf-8")
    return st.components.v2.component(f"mbrl_{scene}", js=bundle(f"scenes/{scene}.js", "streamlit.js"), css=style)


def _controls(settings: Settings) -> dict[str, Any]:
    """What the player needs to build a slider or a menu for a setting, by its key."""
    kinds = [kind for kind in settings.kinds().values() if hasattr(kind, "low") or hasattr(kind, "options")]
    return {kind.key: vars(kind) | {"options": list(getattr(kind, "options", {}).items())} for kind in kinds}


@functools.lru_cache(maxsize=32)
def _packed_window(recording: Recording, first: int) -> bytes:
    return pack_window(recording.window(first, min(first + recording.span, recording.length)))


def mount_player(key: str, scene: str, visit: Visit[Any], sliders: Sequence[str], recording: Recording | None) -> None:
    settings = visit.settings
    answer: dict[str, Any] = {
        "answered": visit.answered,
        "link": write_link(settings),
        "controls": _controls(settings),
        "sliders": [settings.kinds()[name].key for name in sliders],
    }
    window = b""
    if recording is not None:
        visit.playhead = visit.playhead or recording.opening()
        answer["run"] = hashlib.sha256("&".join(settings.run_texts()).encode()).hexdigest()[:16]
        answer["length"] = recording.length
        answer["seek"] = {"id": visit.seek, "plays": visit.plays, **visit.playhead._asdict()}
        step = visit.playhead.step if visit.wanted_step is None else visit.wanted_step
        if visit.held_run != answer["run"]:
            first = max(min(step, recording.length) - 1, 0) // recording.span * recording.span
            window = _packed_window(recording, first)
    _component(scene)(key=key, data=pack_answer(answer, window), on_request_change=lambda: None)
