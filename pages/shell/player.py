"""The player: Python computes, the browser plays. This mounts it and answers its requests."""

import functools
import hashlib
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.formats.link import Staging, write_link
from mbrl_core.player.bundle import STYLE, bundle
from mbrl_core.player.claims import text_of
from mbrl_core.player.glossary import glossary_for
from mbrl_core.player.lesson import Card
from mbrl_core.player.packet import pack_answer, pack_window
from mbrl_core.player.visit import NO_PLAYER, Visit
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Choice, Flag, Integer, Number, Settings
from mbrl_core.tape import Playhead, Recording
from pages.shell import runner

_HEAD_START_SECONDS = 0.15
_HAVE_OWN_PLACE = ("by", "speed", "tab", "pair", "state", "whatif", "edit", "opener")


class Showing(NamedTuple):
    path: str
    scene: str
    settings: Settings
    sliders: Sequence[str]  # their keys
    recording: Recording | None
    variant: str
    stops: Mapping[str, Sequence[float]]

    def controls(self) -> dict[str, Any]:
        """What the player needs to build a slider or a menu for a setting, by its key."""
        return {
            kind.key: vars(kind)
            | {"options": list(getattr(kind, "options", {}).items()), "isFlag": isinstance(kind, Flag)}
            | ({"stops": self.stops[name]} if name in self.stops else {})
            for name, kind in self.settings.kinds().items()
            if isinstance(kind, Integer | Number | Choice | Flag)
        }

    def answer(self, staging: Staging, playhead: Playhead | None, seek: int, plays: bool) -> dict[str, Any]:
        controls = self.controls()
        chosen = staging.controls_or(self.sliders) if staging.is_presented else self.sliders
        answer: dict[str, Any] = {
            "link": write_link(self.settings, staging),
            "controls": controls,
            "sliders": [key for key in dict.fromkeys(chosen) if key in controls],
            "look": "presented" if staging.is_presented else "" if self.path else "plain",
        }
        if self.recording and playhead:
            run = hashlib.sha256("&".join([*self.settings.run_texts(), self.variant]).encode()).hexdigest()[:16]
            answer |= {"run": run, "length": self.recording.length, "isGrowing": self.recording.is_growing}
            answer["seek"] = {"id": seek, "plays": plays, **playhead._asdict()}
        return answer


def offered_controls(settings: Settings, sliders: Sequence[str]) -> dict[str, str]:
    """What a lecturer can keep in presenter mode, with the main sliders first."""
    labels = {
        kind.key: f"{kind.label} {kind.symbol}".strip()
        for kind in settings.kinds().values()
        if isinstance(kind, Integer | Number | Choice | Flag) and kind.key not in _HAVE_OWN_PLACE
    }
    return {key: labels[key] for key in sliders} | labels


def packed_window(place: tuple[Recording, int, int]) -> Chunks[bytes]:
    recording, first, last = place
    for share in recording.approach(first):
        yield share, None
    yield 1.0, pack_window(recording.window(first, last))


@functools.cache
def _components(scene: str) -> tuple[Any, Any]:
    """The code travels apart from the answers. It never changes, so Streamlit sends it once."""
    code = st.components.v2.component(f"mbrl_{scene}_code", js=bundle(scene, "streamlit"))
    return code, st.components.v2.component(f"mbrl_{scene}", js=bundle("relay"))


def mount_player(showing: Showing, visit: Visit[Any], tour: Sequence[Card], status: DeltaGenerator) -> None:
    recording, key = showing.recording, f"player-{showing.path}-{showing.scene}"
    if key != visit.player:  # a new player knows nothing yet
        # Another scene has another timeline, unless a link or a preset has just said where to be.
        is_same_timeline = visit.player == NO_PLAYER or visit.has_jumped
        visit.send_player_to(visit.playhead if is_same_timeline else None, visit.plays)
        visit.settled = visit.settings
    visit.playhead = visit.playhead or (recording.opening() if recording else None)
    answer = showing.answer(visit.staging, visit.playhead, visit.seek, visit.plays)
    window = b""
    if recording and visit.playhead and visit.held_run != answer["run"]:
        step = visit.playhead.step if visit.wanted_step is None else visit.wanted_step
        window = runner.wait_for(packed_window, (recording, *recording.bounds(min(step, recording.length))), status)
    visit.player, visit.has_jumped = key, False
    code, player = _components(showing.scene)
    with st.container(key="unseen-code"):
        fixed = {"name": f"mbrl_{showing.scene}", "style": STYLE, "glossary": glossary_for(showing.path)}
        cards = [card._asdict() | {"words": text_of(card.words)} for card in tour]
        # As bytes, since Streamlit would import pandas to look through a dict.
        code(key=f"code-{key}", data=pack_answer(fixed | {"tour": cards}, b""))
    answer |= {"visit": visit.name, "answered": visit.answered}
    player(key=key, data=pack_answer(answer, window), on_request_change=lambda: None)
    if window and visit.wants_charts:
        # Let the new picture reach the screen before the charts, which would keep the browser busy.
        time.sleep(_HEAD_START_SECONDS)
