"""The bookkeeping that makes a Go move cheap: chains, their liberties, and the boards seen so far.

A position is one flat array: a few counters, then one section after another, each indexed by point. Points
are numbered on an 11x11 grid whose unused rim is EDGE. A chain is known by its head stone. It counts a liberty
once for each stone that touches it, and keeps the sum of those points and of their squares; all of them are
the same point, so that the chain is in atari, exactly when count * squares == sum ** 2.
"""

import numpy as np

from mbrl_core.runtime.jit import index, inline
from mbrl_core.runtime.streams import new_streams
from mbrl_core.worlds.game import Position

STRIDE = 11
POINTS = STRIDE**2
NEIGHBOURS = (-STRIDE, -1, 1, STRIDE)
EMPTY, BLACK, WHITE, EDGE = range(4)

TURN, N_MOVES, N_PASSES, N_EMPTY, N_SEEN, HASH = range(6)
COLOUR, HEAD, NEXT, LIBERTIES, SUM, SQUARES, CHAIN_HASH, EMPTIES, PLACE_IN_EMPTIES = range(6, 6 + 9 * POINTS, POINTS)
FILTER = PLACE_IN_EMPTIES + POINTS  # 2,048 bits, one set for each board seen, so that the list is seldom read
SEEN = FILTER + 32

_KEYS = new_streams(0, 3 * POINTS).view(np.int64).ravel()  # Zobrist's: one for each colour and point


@inline
def at(section: int, point: int) -> int:
    return index(section + point)


@inline
def key_of(colour: int, point: int) -> int:
    return _KEYS[index(colour * POINTS + point)]


@inline
def is_in_atari(position: Position, head: int) -> bool:
    return position[at(LIBERTIES, head)] * position[at(SQUARES, head)] == position[at(SUM, head)] ** 2


@inline
def _count_liberty(position: Position, head: int, point: int, change: int) -> None:
    position[at(LIBERTIES, head)] += change
    position[at(SUM, head)] += change * point
    position[at(SQUARES, head)] += change * point * point


@inline
def note_board(position: Position) -> None:
    board = position[HASH]
    position[at(SEEN, position[N_SEEN])] = board
    position[N_SEEN] += 1
    position[at(FILTER, board >> 6 & 31)] |= np.int64(1) << (board & 63)


@inline
def was_seen(position: Position, board: int) -> bool:
    if position[at(FILTER, board >> 6 & 31)] >> (board & 63) & 1 == 0:
        return False
    is_found = False
    for earlier in range(position[N_SEEN]):
        is_found |= position[at(SEEN, earlier)] == board
    return is_found


@inline
def add_empty(position: Position, point: int) -> None:
    position[at(COLOUR, point)] = position[at(HEAD, point)] = EMPTY
    position[at(EMPTIES, position[N_EMPTY])], position[at(PLACE_IN_EMPTIES, point)] = point, position[N_EMPTY]
    position[N_EMPTY] += 1


@inline
def _join(position: Position, kept: int, joined: int) -> None:
    for section in (LIBERTIES, SUM, SQUARES):
        position[at(section, kept)] += position[at(section, joined)]
    position[at(CHAIN_HASH, kept)] ^= position[at(CHAIN_HASH, joined)]
    stone = joined
    while position[at(HEAD, stone)] != kept:
        position[at(HEAD, stone)], stone = kept, position[at(NEXT, stone)]
    position[at(NEXT, kept)], position[at(NEXT, joined)] = position[at(NEXT, joined)], position[at(NEXT, kept)]


@inline
def put_stone(position: Position, point: int, colour: int) -> None:
    """Points without a stone have head 0, a corner of the rim, which soaks up the counts that mean nothing."""
    position[N_EMPTY] -= 1
    last, place = position[at(EMPTIES, position[N_EMPTY])], position[at(PLACE_IN_EMPTIES, point)]
    position[at(EMPTIES, place)], position[at(PLACE_IN_EMPTIES, last)] = last, place
    position[at(COLOUR, point)], position[at(HEAD, point)], position[at(NEXT, point)] = colour, point, point
    position[at(CHAIN_HASH, point)] = key_of(colour, point)
    position[HASH] ^= key_of(colour, point)
    liberties, total, squares = 0, 0, 0
    for offset in NEIGHBOURS:
        near = point + offset
        is_free = position[at(COLOUR, near)] == EMPTY
        liberties, total, squares = liberties + is_free, total + is_free * near, squares + is_free * near * near
        _count_liberty(position, position[at(HEAD, near)], point, -1)
    position[at(LIBERTIES, point)], position[at(SUM, point)], position[at(SQUARES, point)] = liberties, total, squares
    for offset in NEIGHBOURS:
        ours, theirs = position[at(HEAD, point)], position[at(HEAD, point + offset)]
        if position[at(COLOUR, point + offset)] == colour and theirs != ours:
            _join(position, theirs, ours)


@inline
def remove_chain(position: Position, head: int) -> None:
    position[HASH] ^= position[at(CHAIN_HASH, head)]
    stone = head
    while position[at(COLOUR, stone)] != EMPTY:
        add_empty(position, stone)
        for offset in NEIGHBOURS:
            _count_liberty(position, position[at(HEAD, stone + offset)], stone, 1)
        stone = position[at(NEXT, stone)]


@inline
def areas(position: Position) -> tuple[int, int]:
    """Black's stones and surrounded points, and White's. An empty point's SUM is borrowed for whom it reaches."""
    for place in range(position[N_EMPTY]):
        position[at(SUM, position[at(EMPTIES, place)])] = 0
    has_spread = True
    while has_spread:
        has_spread = False
        for place in range(position[N_EMPTY]):
            point = position[at(EMPTIES, place)]
            reached = position[at(SUM, point)]
            for offset in NEIGHBOURS:
                colour = position[at(COLOUR, point + offset)]
                reached |= position[at(SUM, point + offset)] if colour == EMPTY else colour * (colour != EDGE)
            has_spread |= reached != position[at(SUM, point)]
            position[at(SUM, point)] = reached
    black = white = 0
    for point in range(POINTS):
        owner = position[COLOUR + point] if position[COLOUR + point] != EMPTY else position[SUM + point]
        black, white = black + int(owner == BLACK), white + int(owner == WHITE)
    return black, white
