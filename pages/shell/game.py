"""The Play tab, which the Tree search and AlphaGo Zero pages share."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mbrl_core.experiments.shared.search.game_run import GameRecording
from mbrl_core.experiments.shared.search.game_settings import GameSettings
from pages.shell.page import Page

GAME_ACTIONS: dict[str, Callable[..., Any]] = {
    "move": lambda settings, count, move: settings.with_move(count, move),
    "rewind": lambda settings, count: settings.rewound(count),
    "open-search": lambda settings, count: settings.opened_at(count),
}


def play_game(
    page: Page[Any],
    record: Callable[[Any], GameRecording],
    sliders: Sequence[str],
    variant: str = "game",
    **stops: Sequence[float],
) -> None:
    """The search's new moves become settings, so that the link has them and no later change takes them back."""
    visit = page.visit
    settings: GameSettings = visit.settings
    seek, shown = st.session_state.get("game-on-show", (None, None))
    if seek == visit.seek and visit.playhead:  # no other tab, preset or file has come between
        settings = shown.forked(settings, visit.playhead.step)
    game = record(settings)
    visit.settings = visit.settled = game.written_into(settings)
    try:
        page.play("game", sliders, game, variant, **stops)
    finally:  # presenter mode ends the page there
        st.session_state["game-on-show"] = visit.seek, game
