"""The games that can be trained by name, each with its recipe."""

import dataclasses
from pathlib import Path

from mbrl_core.agents.self_play.recipe import MuZeroRecipe, Recipe
from mbrl_core.formats.weights_file import kind_of
from mbrl_core.worlds.game import Game
from mbrl_core.worlds.games.connect_four import ConnectFour
from mbrl_core.worlds.games.go import MAX_SIZE, MIN_SIZE, Go
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe

NAMED_GAMES: dict[str, Game] = {
    "tic-tac-toe": TicTacToe(),
    "connect-four": ConnectFour(),
    **{f"go-{size}": Go(size) for size in range(MIN_SIZE, MAX_SIZE + 1)},
}
MUZERO_PREFIX = "muzero-"  # before a game's name, it names MuZero's run
MUZERO_NETWORKS = "MuZero networks, format 1"

_CONNECT_FOUR = Recipe(
    generations=40,
    games=4096,
    c=1.2,
    random_moves=8,
    exploring_moves=8,
    width=256,
    depth=4,
    steps=1000,
    batch=512,
    learning_rate=0.003,
    l2=5e-5,
    gate_simulations=24,
    gate_opening=4,
)
_GO = dataclasses.replace(
    _CONNECT_FOUR, games=2048, noise=0.4, random_moves=4, exploring_moves=6, width=192, steps=700, gate_opening=6
)
_LARGE_MUZERO = MuZeroRecipe(
    generations=128,
    games=2048,
    simulations=20,
    c=2.0,
    random_moves=14,
    exploring_moves=4,
    width=192,
    depth=2,
    steps=240,
    batch=512,
    learning_rate=0.005,
    hidden=120,
    epsilon=0.1,
    trace_decay=0.85,
)


def muzero_recipe_for(game: Game) -> MuZeroRecipe:
    return _LARGE_MUZERO if isinstance(game, ConnectFour | Go) else MuZeroRecipe()


def recipe_for(game: Game) -> Recipe:
    return {ConnectFour: _CONNECT_FOUR, Go: _GO}.get(type(game), Recipe())


def holds_muzero(path: Path) -> bool:
    """A file may have any name, so this goes by what it says that it holds."""
    return kind_of(path) == MUZERO_NETWORKS
