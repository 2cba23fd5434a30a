"""Spread independent runs over the cores. Kernels release the interpreter's lock, so threads are enough."""

import collections
import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

Task = Iterator[None]  # pauses after each bounded piece of work, and writes its result to a place of its own

_FIRST_SLICE_SECONDS, _SLICE_SECONDS = 0.06, 0.15  # a viewer is waiting for the first


def work_through(tasks: Sequence[Task], threads: int | None = None) -> Iterator[int]:
    """Yields, after each slice of time, how many tasks from the front are finished. Nothing runs in between."""
    waiting = collections.deque(enumerate(tasks))

    def work(deadline: float) -> None:
        while time.perf_counter() < deadline:
            try:
                number, task = waiting.popleft()
            except IndexError:
                return
            if next(task, "finished") != "finished":
                waiting.appendleft((number, task))

    helpers = (threads or os.cpu_count() or 1) - 1
    seconds = _FIRST_SLICE_SECONDS
    while waiting:
        deadline, seconds = time.perf_counter() + seconds, _SLICE_SECONDS
        with ThreadPoolExecutor(max(helpers, 1)) as pool:
            helping = [pool.submit(work, deadline) for _ in range(helpers)]
            work(deadline)
        for helper in helping:
            helper.result()
        yield min((number for number, _ in waiting), default=len(tasks))
