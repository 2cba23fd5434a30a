"""Exact values for a game of two players without chance: minimax with alpha-beta pruning.

Rewards must come only at the end. The search keeps its own stack, as Numba cannot cache recursion.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.planning.stretches import first_stretch, stretches
from mbrl_core.runtime.jit import kernel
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
from mbrl_core.worlds.games.checked_game import checked

# Each level's bounds are for the player to move there: it has `least` in hand, and cannot get above `most`.
_LEVEL = np.dtype([("least", "f8"), ("most", "f8"), ("tried", "i8"), ("count", "i8")])


@kernel
def _search(
    game: Any, positions: NDArray[np.int64], moves: NDArray[np.int32], levels: Records, depth: int, budget: int
) -> tuple[float, int, int]:
    """Go on from `depth`, for at most `budget` positions or until chance is met.

    Returns the value of positions[0] for the first player, or NaN if it is not known yet; the depth; the budget left.
    """
    while budget > 0 and game.player(positions[depth]) != CHANCE:
        level, side = levels[depth], sign(game.player(positions[depth]))
        if level["tried"] == level["count"] or level["least"] >= level["most"]:
            value, depth = side * level["least"], depth - 1
            if depth < 0:
                return value, depth, budget
        else:
            after, below = positions[depth + 1], levels[depth + 1]
            copy_position(positions[depth], after)
            value = game.play(after, np.int64(moves[depth, level["tried"]]))
            level["tried"] += 1
            budget -= 1
            if game.player(after) != OVER:
                turn = side * sign(game.player(after))
                below["least"], below["most"] = (
                    min(turn * level["least"], turn * level["most"]),
                    max(turn * level["least"], turn * level["most"]),
                )
                below["tried"], below["count"], depth = 0, game.legal_moves(after, moves[depth + 1]), depth + 1
                continue
        levels[depth]["least"] = max(levels[depth]["least"], sign(game.player(positions[depth])) * value)
    return np.nan, depth, budget


def solve(game: Game, position: Position, max_positions: int) -> dict[int, float] | None:
    """Each legal move's value for the player to move, or None if that is out of reach."""
    positions, budget = np.zeros((game.max_length + 2, len(position)), np.int64), max_positions
    moves, levels = np.zeros((len(positions), game.n_moves), np.int32), np.zeros(len(positions), _LEVEL)
    values, search = {}, compiled_for(game, _search)
    for move in legal_moves(game, position):
        positions[0] = position
        value = play(game, positions[0], move)
        if replies := legal_moves(game, positions[0]):
            value, depth = math.nan, 0
            moves[0, : len(replies)], levels[0] = replies, (-1.0, 1.0, 0, len(replies))
            for start, stop in stretches(budget, first_stretch(game, game.n_moves)):
                value, depth, unused = search(game, positions, moves, levels, depth, stop - start)
                budget -= stop - start - unused
                if unused:
                    break
        if math.isnan(value):
            return None
        values[move] = sign(game.player(position)) * value + 0.0
    return values


def minimax(
    game: Game, moves: Iterable[int] = (), start: Position | None = None, max_positions: int = 100_000_000
) -> dict[int, float]:
    """Each legal move's result with perfect play, from -1 to 1, for the player to move."""
    if hasattr(game, "chances"):
        raise ValueError("game must have no chance in it; for an MDP use value_iteration")
    max_positions = checks.whole_number("max_positions", max_positions, 1, 2**62)
    with checked(game, start, largest_result=1, pays_early=False) as (game, start):
        values = solve(game, decision_after(game, moves, start), max_positions)
    if values is None:
        raise ValueError(f"max_positions: {max_positions:,} were not enough to solve this; try nearer the end")
    return values
