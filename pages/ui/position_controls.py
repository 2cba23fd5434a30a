"""Choosing a game and a position in it."""

from collections.abc import Callable
from typing import Any

from mbrl_core.experiments.situation import PositionSettings
from mbrl_core.worlds.sgf import read_sgf
from pages.ui.paste_or_upload import paste_or_upload
from pages.ui.shell import Page
from pages.ui.world_controls import maze_exchange, world_controls

POSITION_ACTIONS: dict[str, Callable[..., Any]] = {"forget": PositionSettings.without_history}


def game_controls(page: Page[Any]) -> None:
    s = page.settings
    page.control("game")
    if s.game == "go":
        page.control("board", "komi")
    if s.game == "table":
        world_controls(page)
        page.control("model", *["experience"] * (s.model != "true"), "horizon", "gamma")


def position_exchange(page: Page[Any]) -> None:
    s: PositionSettings = page.settings
    if s.game == "table":
        maze_exchange(page)
        return

    def adopt(source: str | bytes) -> None:
        is_sgf = isinstance(source, bytes) or "(;" in "".join(source.split())
        page.visit.jump(s.with_record(read_sgf(source)) if is_sgf else s.with_move_list(str(source)), None, plays=False)

    examples = {"tic-tac-toe": "4 0 8 (cells, from 0 at the top left)", "connect-four": "3 3 2 (columns, from 0)"}
    label, example = "Paste a list of moves, or an SGF game", examples.get(s.game, "C3 B2 pass")
    paste_or_upload("position", adopt, label, example, "Or upload an SGF file of Go, up to 9x9")
