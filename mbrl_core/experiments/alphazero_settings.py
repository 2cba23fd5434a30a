"""The AlphaGo Zero page's settings, and the networks that they can name."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mbrl_core.experiments.pretrained import shipped
from mbrl_core.experiments.search_settings import BUDGETS, HUMAN, NODE, STEP_BY, WHY_NOT
from mbrl_core.experiments.self_play_catalogue import recipe_for
from mbrl_core.experiments.situation import MOVES, PositionSettings
from mbrl_core.settings import (
    SEED,
    SPEED,
    Choice,
    Flag,
    Integer,
    Number,
    SettingError,
    Settings,
    Text,
    setting,
    view_setting,
)
from mbrl_core.worlds.go import MAX_SIZE, MIN_SIZE
from mbrl_core.worlds.tic_tac_toe import TicTacToe

if TYPE_CHECKING:
    from mbrl_core.experiments.self_play_files import Lineage

PAGE_BUDGETS = tuple(budget for budget in BUDGETS if budget <= 10_000)
PRIORS_LEFT = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
_TABS = {"understand": "Search", "parts": "What each part adds", "train": "Train", "play": "Play"}
_LAST = 10_000


def own_runs() -> dict[str, Path]:
    """The files that whoever started the app has trained. A link can only choose among these."""
    return {path.stem: path for path in sorted(Path(os.environ.get("MBRL_RUNS", "runs")).glob("*.safetensors"))}


@functools.lru_cache(maxsize=8)
def _lineage(path: Path, written: int) -> "Lineage":
    from mbrl_core.experiments.self_play_files import read_lineage

    return read_lineage(path)


@functools.cache
def _drawable_games() -> dict[str, PositionSettings]:
    from mbrl_core.models.policy_value import game_signature

    starts = [PositionSettings(game=game) for game in ("tic-tac-toe", "connect-four")]
    starts += [PositionSettings(game="go", board=size) for size in range(MIN_SIZE, MAX_SIZE + 1)]
    return {game_signature(start.world_and_start()[0]): start for start in starts}


@dataclass(frozen=True)
class GuidedSettings(Settings):
    """What decides one search."""

    game: str = setting(
        "tic-tac-toe",
        Choice("game", "Game", {"tic-tac-toe": "Tic-tac-toe", "connect-four": "Connect Four", "go-5": "Go, 5x5"}),
    )
    run: str = setting("", Text("run", "Your own network", 200))
    generation: int = setting(
        recipe_for(TicTacToe()).generations,
        Integer("generation", "Generation", 0, _LAST, help="The champion after so many rounds of self-play."),
    )
    moves: tuple[int, ...] = setting((), MOVES)
    c: float = setting(
        1.41, Number("c", "Exploration constant", 0, 5, 0.01, symbol="c", help="The weight of the prior's bonus U.")
    )
    simulations: int = setting(200, Integer("simulations", "Simulations", 1, PAGE_BUDGETS[-1], PAGE_BUDGETS))
    policy: bool = setting(True, Flag("policy", "Policy head", help="Without it, every legal move has the same prior."))
    trust: float = setting(
        1.0,
        Number(
            "trust", "Value head's share", 0, 1, 0.05, symbol="λ", help="A rollout makes up the rest of a leaf's value."
        ),
    )
    noise: bool = setting(
        False, Flag("noise", "Root noise", help="As in self-play: a quarter of the root's prior is random.")
    )
    hide: bool = setting(False, Flag("hide", "Wrong prior"))
    left: float = setting(
        0.003,
        Number("left", "Best moves' prior", 0, 0.5, 0.0001, PRIORS_LEFT, symbol="P", help="All that is left to it."),
    )
    seed: int = setting(0, SEED)

    @property
    def lineage(self) -> "Lineage":
        if self.run and self.run not in own_runs():
            raise ValueError(f"this app has no run called {self.run}")
        path = own_runs()[self.run] if self.run else shipped(self.game)
        return _lineage(path, path.stat().st_mtime_ns)

    @property
    def position(self) -> PositionSettings | None:
        """None for somebody's own game, which the page cannot draw."""
        start = _drawable_games().get(self.lineage.champion.signature)
        return start and start.replace(moves=self.moves)

    def check_together(self) -> None:
        try:
            self.position  # noqa: B018
        except SettingError:
            raise
        except ValueError as error:
            raise SettingError("run", str(error)) from None

    def changed(self, **changes: Any) -> Self:
        """Another network starts at its last generation, on an empty board. A generation must be one that was kept."""
        differs = {name for name, value in changes.items() if value != getattr(self, name)}
        implied: dict[str, Any] = {"moves": (), "generation": _LAST} if differs & {"game", "run"} else {}
        new = self.replace(**implied | ({"run": ""} if "game" in differs else {}) | changes)
        return new.replace(generation=new.lineage.kept_by(new.generation))


@dataclass(frozen=True)
class AlphaZeroSettings(GuidedSettings):
    truth: bool = setting(False, Flag("truth", "Show exact values"))
    human: str = setting("first", HUMAN)
    games: int = setting(512, Integer("games", "Self-play games a generation", 8, 1024, (8, 32, 128, 256, 512, 1024)))
    thought: int = setting(48, Integer("thought", "Simulations a move", 1, 128, (1, 2, 4, 8, 16, 32, 48, 64, 128)))
    tab: str = view_setting("understand", Choice("tab", "Tab", _TABS))
    node: str = view_setting("", NODE)
    why_not: str = view_setting("", WHY_NOT)
    step_by: str = view_setting("phase", STEP_BY)
    speed: str = view_setting("1", SPEED)

    @property
    def trains_live(self) -> bool:
        return self.game == "tic-tac-toe" and not self.run
