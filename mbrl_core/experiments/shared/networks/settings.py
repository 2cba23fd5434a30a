"""The settings that name a self-play network and its search, and the files that they can name."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast
from urllib.parse import quote, unquote

from mbrl_core.agents.pretrained import PIXEL_NAMES, RUN_SUFFIX, runs_folder, shipped
from mbrl_core.agents.self_play.catalogue import MUZERO_PREFIX, holds_muzero, recipe_for
from mbrl_core.experiments.shared.search.game_run import GAME_ACTIONS
from mbrl_core.experiments.shared.search.game_settings import GameSettings
from mbrl_core.experiments.shared.search.root_position import MOVES, PositionSettings
from mbrl_core.experiments.shared.search.settings import BUDGETS, NODE, STEP_BY, WHY_NOT
from mbrl_core.player.topic import Playback
from mbrl_core.runtime.cache import cached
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
from mbrl_core.worlds.games.go import MAX_SIZE, MIN_SIZE
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe

if TYPE_CHECKING:
    from mbrl_core.agents.self_play.checkpoints import Checkpoints

PAGE_BUDGETS = tuple(budget for budget in BUDGETS if budget <= 10_000)
GAMES = {"tic-tac-toe": "Tic-tac-toe", "connect-four": "Connect Four", "go-5": "Go, 5x5"}
_STARTS = {name: PositionSettings(game=name.removesuffix("-5"), board=5) for name in GAMES}
NO_MENUS = {name: {"options": [], "value": ""} for name in ("game", "network")}  # for a network that a caller brings
_LAST = 10_000
_NETWORKS = {"shipped": "Shipped", "trained": "Trained here"}
GENERATION = Integer("generation", "Generation", 0, _LAST, help="The network after so many rounds of self-play.")
SIMULATIONS = Integer("simulations", "Simulations", 1, PAGE_BUDGETS[-1], PAGE_BUDGETS)
GAMES_A_GENERATION = Integer("games", "Self-play games a generation", 8, 1024, (8, 32, 128, 256, 512, 1024))


@dataclass(frozen=True)
class _TextInList(Text):
    """Written without the marks that separate a list's items."""

    def parse(self, text: str) -> Any:
        return self.check(unquote(text))

    def format(self, value: str) -> str:
        return quote(value).replace("_", "%5F").replace("~", "%7E")


def own_runs(of_muzero: bool = False) -> dict[str, Path]:
    """The files that whoever started the app has trained. A link can only choose among these."""
    paths = sorted(runs_folder().glob(f"*{RUN_SUFFIX}"))
    return {path.stem: path for path in paths if path.stem not in PIXEL_NAMES and holds_muzero(path) == of_muzero}


@cached
def _read(path: Path, written: int) -> Checkpoints:
    from mbrl_core.agents.self_play.checkpoints import read_checkpoints

    return read_checkpoints(path)


def checkpoints_in(path: Path) -> Checkpoints:
    return _read(path, path.stat().st_mtime_ns)


@functools.cache
def _drawable_games() -> dict[str, PositionSettings]:
    from mbrl_core.models.policy_value import game_signature

    starts = [PositionSettings(game=game) for game in ("tic-tac-toe", "connect-four")]
    starts += [PositionSettings(game="go", board=size) for size in range(MIN_SIZE, MAX_SIZE + 1)]
    return {game_signature(start.world_and_start()[0]): start for start in starts}


RUN_IN_LIST = _TextInList("run", "Your own network", 200)


@dataclass(frozen=True)
class NetworkSettings(Settings):
    """What decides one search."""

    IS_MUZERO: ClassVar[bool] = False  # whose files these name
    TRAINING_FIELDS: ClassVar[tuple[str, ...]] = ()  # those of the page that decide a network that is trained on it

    game: str = setting("tic-tac-toe", Choice("game", "Game", GAMES))
    network: str = setting("shipped", Choice("network", "Network", _NETWORKS))
    run: str = setting("", Text("run", "Your own network", 200))
    generation: int = setting(recipe_for(TicTacToe()).generations, GENERATION)
    moves: tuple[int, ...] = setting((), MOVES)
    c: float = setting(
        1.41, Number("c", "Exploration constant", 0, 5, 0.01, symbol="c", help="The weight of the exploration bonus U.")
    )
    simulations: int = setting(200, SIMULATIONS)
    seed: int = setting(0, SEED)

    @property
    def checkpoints(self) -> Checkpoints:
        """The file's. A network that is trained here keeps the same generations as the shipped one."""
        if not self.run:
            return checkpoints_in(shipped(MUZERO_PREFIX * self.IS_MUZERO + self.game))
        if not (path := own_runs(self.IS_MUZERO).get(self.run)):
            raise ValueError(f"this app has no run called {self.run}")
        return checkpoints_in(path)

    @property
    def position(self) -> PositionSettings | None:
        """None for somebody's own game, which the page cannot draw."""
        start = _drawable_games().get(self.checkpoints.champion.signature) if self.run else _STARTS[self.game]
        return start and start.replace(moves=self.moves)

    @property
    def can_train_here(self) -> bool:
        return self.game == "tic-tac-toe" and not self.run

    @property
    def network_name(self) -> str:
        return self.run or _NETWORKS[self.network]

    def menus(self) -> dict[str, Any]:
        """The player's Game and Network menus. A run of the host's own, and a game that only it plays, go by ""."""
        game = self._networks_game()
        games = self._games if game in self._games else self._games | {"": game}
        networks = {name: label for name, label in _NETWORKS.items() if name == "shipped" or self.game == "tic-tac-toe"}
        networks = (networks if game in self._games else {}) | ({"": self.run} if self.run else {})
        return {
            "game": {"options": list(games.items()), "value": game if game in self._games else ""},
            "network": {"options": list(networks.items()), "value": "" if self.run else self.network},
        }

    @property
    def _games(self) -> dict[str, str]:
        return dict(cast(Choice, self.kinds()["game"]).options)

    def _networks_game(self) -> str:
        """Its value in the Game menu, or its name if that does not offer it."""
        if not (position := self.position):
            return self.checkpoints.champion.signature.partition("(")[0]
        if position.game != "go":
            return position.game
        return name if (name := f"go-{position.board}") in self._games else f"Go, {position.board}x{position.board}"

    def check_together(self) -> None:
        if self.network == "trained" and not self.can_train_here:
            raise SettingError("network", "only a tic-tac-toe network is trained on this page")
        try:
            self.position  # noqa: B018
        except SettingError:
            raise
        except ValueError as error:
            raise SettingError("run", str(error)) from None

    def changed(self, **changes: Any) -> Self:
        """Another network starts at its last generation, on an empty board. A generation must be one that was kept."""
        differs = {name for name, value in changes.items() if value != getattr(self, name)}
        implied: dict[str, Any] = {"generation": _LAST} if differs & {"network", *self.TRAINING_FIELDS} else {}
        implied |= {"moves": (), "generation": _LAST, "network": "shipped"} if differs & {"game", "run"} else {}
        new = self.replace(**implied | ({"run": ""} if "game" in differs else {}) | changes)
        if not implied and "generation" not in differs:
            return new
        game = new._networks_game() if new.run else new.game
        return new.replace(
            generation=new.checkpoints.kept_by(new.generation), game=game if game in self._games else new.game
        )


@dataclass(frozen=True)
class NetworkPageSettings(GameSettings, NetworkSettings):
    """Of a page with a Search, a Train and a Play tab. A subclass gives `tab` its options."""

    truth: bool = setting(False, Flag("truth", "Show exact values"))
    tab: str = view_setting("understand", Choice("tab", "Tab", {"understand": "Search"}))
    node: str = view_setting("", NODE)
    why_not: str = view_setting("", WHY_NOT)
    step_by: str = view_setting("phase", STEP_BY)
    speed: str = view_setting("1", SPEED)

    @property
    def trains_live(self) -> bool:
        return self.network == "trained"

    def changed(self, **changes: Any) -> Self:
        """Arriving at the Train tab starts training, and the other tabs then use that network."""
        new = super().changed(**changes)
        has_arrived = new.tab == "train" and (self.tab, self.game, self.run) != (new.tab, new.game, new.run)
        if has_arrived and new.can_train_here and "network" not in changes:
            return super().changed(**changes, network="trained")
        return new

    def with_network(self, network: str, run: str = "") -> Self:
        """The game goes on, if the new network plays the same one."""
        new, old = self.changed(network=network, run=run), self.replace(moves=(), later=())
        if new.replace(moves=(), later=()).position != old.position:
            return new
        return new.replace(moves=self.moves, later=self.later, played=self.played)


NETWORK_ACTIONS: dict[str, Callable[..., Any]] = GAME_ACTIONS | {
    "game": lambda settings, game: settings.changed(game=game, run=""),
    "network": lambda settings, network: settings.with_network(network),
}


def with_generations(playback: Playback, s: NetworkPageSettings, checkpoints: Checkpoints) -> Playback:
    """A run's file changes as its training goes on, and the settings do not."""
    return playback._replace(variant=f"{s.tab}{id(checkpoints)}", stops={"generation": list(checkpoints.networks)})
