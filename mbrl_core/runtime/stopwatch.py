"""Measure the processor time of one thread's work, which other threads and programs do not add to."""

import functools
import time

_COARSE_TICK = 1 / 64  # seconds, on Windows


@functools.cache
def _is_coarse() -> bool:
    """Found by reading the clock, since Windows reports a resolution of 100 ns for it."""
    return len({time.thread_time() for _ in range(200)}) <= 2


class Stopwatch:
    """It starts when it is made, and must be read in the same thread."""

    def __init__(self) -> None:
        self._processor, self._wall = time.thread_time(), time.perf_counter()

    def seconds(self) -> float:
        """A coarse clock misses most short work altogether. Elapsed time then serves, up to what that clock allows."""
        elapsed, used = time.perf_counter() - self._wall, time.thread_time() - self._processor
        return min(elapsed, used + _COARSE_TICK) if _is_coarse() else used
