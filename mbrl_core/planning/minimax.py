"""Exact values for a game of two players without chance: minimax with alpha-beta pruning.

Rewards must come only at the end. The search keeps its own stack, as Numba cannot cache recursion.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.jit import kernel
from mbrl_core.tape import Records
from mbrl_core.worlds.game import (
    CHANCE,
    OVER,
    Game,
    Position,
    compiled_for,
    copy_position,
    decision_after,
    legal_moves,
    play,
    sign,
)

# Each level's bounds are for the player to move there: it has `least` in hand, and cannot get above `most`.
_LEVEL = np.dtype([("least", "f8"), ("most", "f8"), ("tried", "i8"), ("count", "i8")])


@kernel
def _value(
    game: Any, positions: NDArray[np.int64], moves: NDArray[np.int32], levels: Records, budget: NDArray[np.int64]
) -> float:
    """Of positions[0], for the first player. NaN if the budget of positions runs out or chance is met."""
    depth, root = 0, levels[0]
    root["least"], root["most"], root["tried"], root["count"] = -1.0, 1.0, 0, game.legal_moves(positions[0], moves[0])
    while budget[0] > 0 and game.player(positions[depth]) != CHANCE:
        level, side = levels[depth], sign(game.player(positions[depth]))
        if level["tried"] == level["count"] or level["least"] >= level["most"]:
            value, depth = side * level["least"], depth - 1
            if depth < 0:
                return value
        else:
            after, below = positions[depth + 1], levels[depth + 1]
            copy_position(positions[depth], after)
            value = game.play(after, np.int64(moves[depth, level["tried"]]))
            level["tried"] += 1
            budget[0] -= 1
            if game.player(after) != OVER:
                turn = side * sign(game.player(after))
                below["least"], below["most"] = (
                    min(turn * level["least"], turn * level["most"]),
                    max(turn * level["least"], turn * level["most"]),
                )
                below["tried"], below["count"], depth = 0, game.legal_moves(after, moves[depth + 1]), depth + 1
                continue
        levels[depth]["least"] = max(levels[depth]["least"], sign(game.player(positions[depth])) * value)
    return np.nan


def solve(game: Game, position: Position, max_positions: int) -> dict[int, float] | None:
    """Each legal move's value for the player to move, or None if that is out of reach."""
    positions, budget = np.tile(position, (game.max_length + 2, 1)), np.array([max_positions])
    moves, levels = np.zeros((len(positions), game.n_moves), np.int32), np.zeros(len(positions), _LEVEL)
    values = {}
    for move in legal_moves(game, position):
        positions[0] = position
        value = play(game, positions[0], move)
        if game.player(positions[0]) != OVER:
            value = compiled_for(game, _value)(game, positions, moves, levels, budget)
        if np.isnan(value):
            return None
        values[move] = sign(game.player(position)) * value + 0.0
    return values


def minimax(
    game: Game, moves: Iterable[int] = (), start: Position | None = None, max_positions: int = 100_000_000
) -> dict[int, float]:
    """Each legal move's result with perfect play, from -1 to 1, for the player to move."""
    position = decision_after(game, moves, start)
    if hasattr(game, "chances"):
        raise ValueError("game must have no chance in it; for an MDP use value_iteration")
    values = solve(game, position, checks.whole_number("max_positions", max_positions, 1, 2**62))
    if values is None:
        raise ValueError(f"max_positions: {max_positions:,} were not enough to solve this; try nearer the end")
    return values
