"""What tic-tac-toe and Connect Four share: a position is each player's stones as bits, and whose turn it is."""

import numpy as np

from mbrl_core import checks
from mbrl_core.runtime.jit import inline
from mbrl_core.worlds.game import FIRST, OVER, SECOND, Moves, Position, sign

TURN = 2  # entries FIRST and SECOND hold the stones


def empty_board(opener: int) -> Position:
    return np.array([0, 0, checks.whole_number("opener", opener, FIRST, SECOND)], np.int64)


@inline
def taken(position: Position) -> int:
    return position[FIRST] | position[SECOND]


@inline
def stone_at(position: Position, bit: int) -> int:
    return (position[FIRST] >> bit & 1) + 2 * (position[SECOND] >> bit & 1)


@inline
def wins_or_blocks(moves: Moves, count: int, wins: int, threats: int) -> int:
    """Of the `count` legal moves keep those that win, or else those that block, or else all. Sets are bits by move."""
    wanted, kept = wins or threats or -1, 0
    for at in range(count):
        moves[kept] = moves[at]
        kept += wanted >> moves[at] & 1
    return kept


@inline
def end_turn(position: Position, won: bool, full: bool) -> float:
    """Pass the turn or end the game, and return the first player's reward."""
    mover = position[TURN]
    if won or full:
        position[TURN] = OVER
        return sign(mover) if won else 0.0
    position[TURN] = 1 - mover
    return 0.0
