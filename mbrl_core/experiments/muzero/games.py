"""Games that training never saw, with the real position after every move, and what those positions are worth."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.pretrained import GAMES, shipped
from mbrl_core.agents.self_play.catalogue import NAMED_GAMES
from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.agents.self_play.self_play import play_games
from mbrl_core.agents.self_play.trajectories import Trajectories, Unrolled, trajectories_of
from mbrl_core.experiments.shared.networks.settings import checkpoints_in
from mbrl_core.experiments.shared.search.tables import Boards, Rows, replay_boards
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.models.policy_value import PolicyValueNetwork, game_signature
from mbrl_core.planning.search.minimax import solve
from mbrl_core.planning.search.tree import HiddenStates
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe

# Quick and varied games: the prior's favourite under the root's noise, or else a random move.
QUICK_PLAY = dataclasses.replace(MuZeroRecipe(), simulations=1, random_moves=0, epsilon=0.3)


class Games(NamedTuple):
    """`positions`, `boards` and `plies` have a row for each place in each game, from its start to its end."""

    trajectories: Trajectories
    ends: Rows  # for each row of the trajectories, the place at which its game ends
    positions: Rows
    boards: Boards
    plies: Rows  # the moves made so far

    def places(self, rows: Rows, steps: Any) -> Rows:
        """So many moves after these rows of the trajectories, or at the game's end if that comes first."""
        return self.ends[rows] - np.maximum(self.trajectories.moves_left[rows] - steps, 0)

    def players(self, rows: Rows, steps: Any) -> Rows:
        """Whose turn it is by then. Past the end, the turns go on."""
        return (self.plies[self.places(rows, 0)] + steps) % 2


@cached
def games_by(game: Any, network: MuZeroNetwork, recipe: MuZeroRecipe, count: int, *seed: int) -> Games:
    turns, batch = completed(play_games(game, network, recipe, count, np.random.default_rng(seed), recipe.epsilon))
    trajectories = trajectories_of(turns, batch, recipe.trace_decay)
    moves = np.concatenate([[-1, *record] for record in batch.records])
    plies = np.concatenate([np.arange(len(record) + 1) for record in batch.records])
    places, positions = np.arange(len(moves)), np.tile(game.start(), (len(moves), 1))
    boards = replay_boards(game, places - (plies > 0), places, moves, positions)
    is_last = trajectories.moves_left == 1
    ends = np.cumsum([len(record) + 1 for record in batch.records]) - 1
    return Games(trajectories, ends[np.cumsum(is_last) - is_last], positions, boards, plies)


def hidden_states(network: MuZeroNetwork, stretches: Unrolled) -> Iterator[HiddenStates]:
    """After each of 0 to K moves."""
    yield (hidden := network.representation(stretches.features.astype(np.float32)))
    for moves in stretches.moves:
        yield (hidden := network.dynamics(hidden, moves))


def alphago_zero_for(game: Any) -> PolicyValueNetwork | None:
    """The shipped network that plays this game, if there is one."""
    names = (name for name in GAMES if game_signature(NAMED_GAMES[name]) == game_signature(game))
    return next((checkpoints_in(shipped(name)).champion for name in names), None)


@functools.cache
def _minimax(position: tuple[int, ...]) -> float:
    return max((solve(TicTacToe(), np.array(position), 10**6) or {}).values())


class Reference(NamedTuple):
    """The best judge of a real position that is at hand, to hold an imagined value to."""

    game: Any
    name: str
    network: PolicyValueNetwork | None  # or else the values are exact

    @classmethod
    def of(cls, game: Any, last: MuZeroNetwork) -> Reference:
        if isinstance(game, TicTacToe):
            return cls(game, "minimax", None)
        rival = alphago_zero_for(game)
        return cls(game, "AlphaGo Zero", rival) if rival else cls(game, "MuZero at a root", last)

    def values(self, positions: Rows) -> NDArray[Any]:
        """For the player to move. None of the games may be over."""
        if self.network:
            return self.network.evaluate(features_of(self.game, positions))[:, -1]
        return np.array([_minimax(tuple(position)) for position in positions.tolist()])

    def results(self, values: NDArray[Any]) -> NDArray[Any]:
        """The result that each value names. Only exact values can tell a draw from an open game."""
        return np.sign(values) if self.network else np.round(values)
