"""What rollouts converge to, and what that is worth: exact values, for worlds small enough to have them."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.mdp import outcome_slots
from mbrl_core.planning.dp.bellman import action_values
from mbrl_core.worlds.game import OVER, Game, Position, legal_moves, play, sign
from mbrl_core.worlds.games.table_game import STATE, STEPS, TableGame

_MOST_POSITIONS = 12_000


class Ladder(NamedTuple):
    """For the player to move. In a game all three face the same opponent: the rollout policy."""

    limits: dict[int, float]  # each move's value under the rollout policy
    rollout_policy: float
    improved_policy: float  # at every step, takes the move with the highest limit
    optimum: float


def table_action_values(
    game: TableGame, position: Position, value_of: Callable[[NDArray[np.float64]], NDArray[np.float64]]
) -> NDArray[np.float64]:
    """Backward induction over the steps that are left. `value_of` turns action values into state values."""
    q = np.zeros(game.mdp[:2])
    for _ in range(game.horizon - position[STEPS]):
        q = action_values(game.mdp, value_of(q), game.gamma)
    return q


def _rollout_actions(game: TableGame, uses_heuristic: bool) -> NDArray[np.bool_]:
    """(states, actions): those among which the rollout policy chooses evenly."""
    return game.is_sensible | (not uses_heuristic)


def _table_ladder(game: TableGame, position: Position, uses_heuristic: bool) -> Ladder:
    def evenly_over(actions: NDArray[np.bool_], q: NDArray[np.float64]) -> NDArray[np.float64]:
        values: NDArray[np.float64] = (actions * q).sum(axis=1) / actions.sum(axis=1)
        return values

    # Rollouts are run afresh at every step, so the improved policy is greedy on the limits for the steps then left.
    usual, limits = _rollout_actions(game, uses_heuristic), np.zeros(game.mdp[:2])
    rollout_values = improved_values = np.zeros(game.mdp.n_states)
    for _ in range(game.horizon - position[STEPS]):
        limits = action_values(game.mdp, rollout_values, game.gamma)
        highest = limits.max(axis=1, keepdims=True)
        greedy = limits >= highest - 1e-12 * abs(highest)
        rollout_values = evenly_over(usual, limits)
        improved_values = evenly_over(greedy, action_values(game.mdp, improved_values, game.gamma))
    state, best = position[STATE], table_action_values(game, position, lambda q: q.max(axis=1))
    values = rollout_values[state], improved_values[state], best[state].max()
    return Ladder(dict(enumerate(limits[state].tolist())), *map(float, values))


def _game_ladder(game: Game, root: Position, uses_heuristic: bool) -> Ladder:
    me = game.player(root)

    @functools.cache
    def options(board: bytes) -> dict[int, tuple[float, ...]]:
        """For each move: its value under the rollout policy, the improved one and the best one."""
        if options.cache_info().currsize > _MOST_POSITIONS:
            raise OverflowError
        values = {}
        for move in legal_moves(game, np.frombuffer(board, np.int64).copy()):
            after = np.frombuffer(board, np.int64).copy()
            reward = sign(me) * play(game, after, move)
            values[move] = (reward,) * 3 if game.player(after) == OVER else worth(after.tobytes())
        return values

    @functools.cache
    def worth(board: bytes) -> tuple[float, ...]:
        position, moves = np.frombuffer(board, np.int64).copy(), options(board)
        usual = legal_moves(game, position, uses_heuristic)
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


def _highest_returns(
    game: TableGame, position: Position, uses_heuristic: bool, reward_sign: int
) -> NDArray[np.float64]:
    """For each first action, if every later action and outcome is the luckiest that can occur."""
    mdp, (pairs, slots) = game.mdp, outcome_slots(game.mdp)
    tried, firsts = np.unique(pairs, return_index=True)
    rewards, next_states = reward_sign * mdp.reward[slots], mdp.next_state[slots]
    discounts, q = game.gamma * ~mdp.terminated[slots], np.zeros(mdp[:2])
    barred, values = np.where(_rollout_actions(game, uses_heuristic), 0, -np.inf), np.zeros(mdp.n_states)
    for _ in range(game.horizon - position[STEPS]):
        q.ravel()[tried] = np.maximum.reduceat(rewards + discounts * values[next_states], firsts)
        values = (q + barred).max(axis=1)
    highest: NDArray[np.float64] = q[position[STATE]]
    return highest


def return_bounds(game: Game, position: Position, policy: str) -> NDArray[np.float64]:
    """(2, legal moves): no rollout of a move returns less than the first row, or more than the second."""
    if isinstance(game, TableGame):
        return np.array([side * _highest_returns(game, position, policy == "heuristic", side) for side in (-1, 1)])
    bounds = []
    for move in legal_moves(game, position):
        result = sign(game.player(position)) * play(game, after := position.copy(), move)
        bounds.append((result, result) if game.player(after) == OVER else (-1.0, 1.0))
    return np.array(bounds).T
