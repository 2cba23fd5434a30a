"""Cut a kernel's work into short stretches, since Python hears Ctrl-C only between two kernel calls.

Where the cuts fall depends on the clock, so a kernel must give the same result wherever they fall.
"""

import time
from collections.abc import Iterator

from mbrl_core.worlds.game import Game, is_built_in

_SECONDS, _MOST_GROWTH = 0.05, 8
_FIRST_MOVES = 200_000  # even the slowest built-in game plays so many within that time


def stretches(total: int, size: int = 1) -> Iterator[tuple[int, int]]:
    """From 0 to `total`, as (start, stop). The first is of `size`, and each later one follows the pace of the last."""
    start = 0
    while start < total:
        began, stop = time.perf_counter(), min(start + size, total)
        yield start, stop
        if (start := stop) < total:
            size = max(int(size * _SECONDS / max(time.perf_counter() - began, _SECONDS / _MOST_GROWTH)), 1)


def first_stretch(game: Game, moves_each: int) -> int:
    """Enough that a small search is one call. Nothing is known of how long a user's game takes."""
    return max(_FIRST_MOVES // moves_each, 1) if is_built_in(game) else 1
