"""Why did the search go there? One UCT search, phase by phase."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbrl_core.experiments.search_tables import search_tables
from mbrl_core.planning.mcts import grow, mcts
from mbrl_core.planning.search_tape import new_search_tape
from mbrl_core.planning.tree import plant
from mbrl_core.settings import SEED, SPEED, Choice, Integer, Many, Number, SettingError, Settings, setting, view_setting
from mbrl_core.tape import Playhead, Window, even_bounds
from mbrl_core.worlds.connect_four import ConnectFour
from mbrl_core.worlds.game import BoardGame, legal_moves, position_after
from mbrl_core.worlds.tic_tac_toe import TicTacToe

BUDGETS = (*(digit * 10**power for power in range(6) for digit in (1, 2, 3, 5, 7)), 10**6)


class ListedGame(NamedTuple):
    label: str
    rules: BoardGame
    move_names: list[str]
    cell_moves: list[int]  # the move that a click on each cell means


_CELL_NAMES = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"]
GAMES = {
    "tic-tac-toe": ListedGame("Tic-tac-toe", TicTacToe(), _CELL_NAMES, list(range(9))),
    "connect-four": ListedGame("Connect Four", ConnectFour(), [f"column {c}" for c in range(7)], list(range(7)) * 6),
}


@dataclass(frozen=True)
class SearchSettings(Settings):
    game: str = setting("tic-tac-toe", Choice("game", "Game", {key: game.label for key, game in GAMES.items()}))
    moves: tuple[int, ...] = setting((), Many("moves", "Moves played", Integer("moves", "Move", 0, 99), 200))
    c: float = setting(
        1.41,
        Number("c", "Exploration constant", 0, 5, 0.01, symbol="c", help="The weight of the bonus for few visits."),
    )
    simulations: int = setting(
        300, Integer("simulations", "Simulations", 1, 10**6, BUDGETS, help="How often the four phases repeat.")
    )
    seed: int = setting(0, SEED)
    step_by: str = view_setting("phase", Choice("by", "Step by", {"phase": "phase", "iteration": "iteration"}))
    speed: str = view_setting("1", SPEED)

    def check_together(self) -> None:
        try:
            position_after(GAMES[self.game].rules, self.moves)
        except ValueError as error:
            raise SettingError("moves", str(error)) from None

    def changed(self, **changes: Any) -> "SearchSettings":
        is_new_game = changes.get("game", self.game) != self.game
        return self.replace(**({"moves": ()} if is_new_game else {}) | changes)


class SearchRecording:
    def __init__(self, settings: SearchSettings) -> None:
        self.settings = s = settings
        self.game = GAMES[s.game]
        self.position = position_after(self.game.rules, s.moves)
        self.legal = legal_moves(self.game.rules, self.position)
        self.result = mcts(self.game.rules, s.moves, s.simulations, s.c, s.seed) if self.legal else None
        self.length = s.simulations if self.legal else 0

    def opening(self) -> Playhead:
        """Late enough that selection has had real choices to make."""
        return Playhead(min(self.length, 45), 0)

    def bounds(self, step: int) -> tuple[int, int]:
        return even_bounds(step, 250, self.length)

    def window(self, first: int, last: int) -> Window:
        rules, c = self.game.rules, self.settings.c
        forest = grow(plant(rules, [self.position], [self.settings.seed], last), rules, c, first - 1)
        keyframe, tape = forest.nodes[: forest.n_nodes[0]].copy(), new_search_tape(rules, last - first + 1)
        forest = grow(forest, rules, c, last, tape)
        return Window(first, last, self._facts(), search_tables(rules, forest, keyframe, tape))

    def _facts(self) -> dict[str, Any]:
        rules, moves, found = self.game.rules, self.settings.moves, self.result
        return {
            "game": self.settings.game,
            "shape": rules.shape,
            "moves": moves,
            "moveNames": self.game.move_names,
            "cellMoves": self.game.cell_moves,
            "legal": self.legal,
            "lastReward": rules.play(position_after(rules, moves[:-1]), moves[-1]) if moves else 0,
            "c": self.settings.c,
            "result": found
            and {"move": found.action, "visits": found.visits.tolist(), "values": found.values.tolist()},
        }


record_search = functools.lru_cache(maxsize=64)(SearchRecording)
