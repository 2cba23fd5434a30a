"""What rollouts converge to, and what that is worth: exact values, for worlds small enough to have them."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.bellman import action_values
from mbrl_core.worlds.game import OVER, Game, Position, legal_moves, play, sign
from mbrl_core.worlds.table_game import STATE, STEPS, TableGame

_MOST_POSITIONS = 12_000


class Ladder(NamedTuple):
    """For the player to move. In a game all three face the same opponent: the rollout policy."""

    limits: dict[int, float]  # each move's value under the rollout policy
    rollout_policy: float
    improved_policy: float  # always takes the move with the highest limit
    optimum: float


def table_action_values(
    game: TableGame, position: Position, value_of: Callable[[NDArray[np.float64]], NDArray[np.float64]]
) -> NDArray[np.float64]:
    """Backward induction over the steps that are left. `value_of` turns action values into state values."""
    q = np.zeros(game.mdp[:2])
    for _ in range(game.horizon - position[STEPS]):
        q = action_values(game.mdp, value_of(q), game.gamma)
    return q


def _table_ladder(game: TableGame, position: Position, is_guided: bool) -> Ladder:
    odds = game.is_sensible | (not is_guided)
    odds = odds / odds.sum(axis=1, keepdims=True)
    state, limits = position[STATE], table_action_values(game, position, lambda q: (odds * q).sum(axis=1))
    greedy = np.isclose(limits, limits.max(axis=1, keepdims=True), rtol=1e-12, atol=0)
    greedy = greedy / greedy.sum(axis=1, keepdims=True)
    improved = table_action_values(game, position, lambda q: (greedy * q).sum(axis=1))
    best = table_action_values(game, position, lambda q: q.max(axis=1))
    values = odds[state] @ limits[state], greedy[state] @ improved[state], best[state].max()
    return Ladder(dict(enumerate(limits[state].tolist())), *map(float, values))


def _game_ladder(game: Game, root: Position, is_guided: bool) -> Ladder:
    me = game.player(root)

    @functools.cache
    def options(board: bytes) -> dict[int, tuple[float, ...]]:
        """For each move: its value under the rollout policy, the improved one and the best one."""
        if options.cache_info().currsize > _MOST_POSITIONS:
            raise OverflowError
        found = {}
        for move in legal_moves(game, np.frombuffer(board, np.int64).copy()):
            after = np.frombuffer(board, np.int64).copy()
            reward = sign(me) * play(game, after, move)
            found[move] = (reward,) * 3 if game.player(after) == OVER else worth(after.tobytes())
        return found

    @functools.cache
    def worth(board: bytes) -> tuple[float, ...]:
        position, moves = np.frombuffer(board, np.int64).copy(), options(board)
        usual = legal_moves(game, position, is_guided)
        means = tuple(sum(moves[move][rung] for move in usual) / len(usual) for rung in range(3))
        if game.player(position) != me:
            return means
        highest = max(values[0] for values in moves.values())
        chosen = [values[1] for values in moves.values() if values[0] > highest - 1e-12]
        return means[0], sum(chosen) / len(chosen), max(values[2] for values in moves.values())

    return Ladder({move: values[0] for move, values in options(root.tobytes()).items()}, *worth(root.tobytes()))


def exact_ladder(game: Game, position: Position, policy: str) -> Ladder | None:
    """None for a game with too many positions ahead."""
    if isinstance(game, TableGame):
        return _table_ladder(game, position, policy == "heuristic")
    try:
        return _game_ladder(game, position, policy == "heuristic")
    except OverflowError:
        return None
