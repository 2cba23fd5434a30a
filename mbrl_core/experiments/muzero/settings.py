"""The MuZero page's settings."""

from dataclasses import dataclass
from typing import Any

from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.experiments.shared.networks.settings import (
    GAMES,
    GAMES_A_GENERATION,
    GENERATION,
    RUN_IN_LIST,
    SIMULATIONS,
    NetworkPageSettings,
    NetworkSettings,
)
from mbrl_core.experiments.shared.search.game_settings import spans_kind
from mbrl_core.settings import Choice, Integer, setting, view_setting

SEARCH_FIELDS = ("simulations", "c", "seed")
EXAMPLES, DEEPEST = 6, 8  # the games that the loss is shown on, and the most steps that are unrolled or probed
_TABS = {
    "understand": "Search",
    "loss": "The unrolled loss",
    "train": "Train",
    "match": "Against AlphaGo Zero",
    "play": "Play",
}
_GAME = Choice("game", "Game", {name: GAMES[name] for name in ("tic-tac-toe", "connect-four")})
_UNROLL = Integer(
    "unroll",
    "Steps unrolled in training",
    1,
    DEEPEST,
    (1, 2, 4, 8),
    symbol="K",
    help="The loss reaches through so many moves.",
)


@dataclass(frozen=True)
class SearchSettings(NetworkSettings):
    IS_MUZERO = True
    TRAINING_FIELDS = ("games", "unroll")

    game: str = setting("tic-tac-toe", _GAME)
    generation: int = setting(MuZeroRecipe.generations, GENERATION)
    simulations: int = setting(50, SIMULATIONS)


@dataclass(frozen=True)
class MuZeroSettings(SearchSettings, NetworkPageSettings):
    SEARCH_FIELDS = (*SEARCH_FIELDS, "network", "generation", "games", "unroll", "run")

    played: tuple[tuple[Any, ...], ...] = setting(
        (),
        spans_kind(
            *map(SearchSettings.kinds().__getitem__, SEARCH_FIELDS[:5]), GAMES_A_GENERATION, _UNROLL, RUN_IN_LIST
        ),
    )
    games: int = setting(MuZeroRecipe.games, GAMES_A_GENERATION)
    unroll: int = setting(MuZeroRecipe.unroll, _UNROLL)
    example: int = setting(1, Integer("example", "Example game", 1, EXAMPLES))
    steps: int = setting(
        MuZeroRecipe.unroll, Integer("steps", "Steps unrolled", 1, DEEPEST, symbol="K", help="In this diagram only.")
    )
    pairs: int = setting(50, Integer("pairs", "Pairs of games", 5, 500, (5, 10, 25, 50, 100, 250, 500)))
    tab: str = view_setting("understand", Choice("tab", "Tab", _TABS))
