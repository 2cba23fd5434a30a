"""Spread independent runs over the cores. Kernels release the interpreter's lock, so threads are enough."""

import collections
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

from mbrl_core.runtime.chunks import Progress

Task = Iterator[Progress[Any]]  # yields after each bounded piece of work, and writes its result to a place of its own

_FIRST_SLICE_SECONDS, _SLICE_SECONDS = 0.06, 0.15  # a viewer is waiting for the first
_this_thread = threading.local()


def heed_stop() -> None:
    """For long work that cannot pause. Only the main thread hears Ctrl-C, so this passes it on to a helper."""
    if hasattr(_this_thread, "stopped") and _this_thread.stopped.is_set():
        raise CancelledError


def usable_cores() -> int:
    """How many cores this process may use, given its affinity and a container's CPU quota. It sizes every pool."""
    from loky import cpu_count  # slow to import, and many scripts need no pool

    return int(cpu_count())


def work_through(tasks: Sequence[Task], threads: int | None = None) -> Iterator[Progress[int]]:
    """Run the tasks in slices of time. The result after each is how many tasks from the front are finished.

    Nothing runs in between, or after an error or Ctrl-C.
    """
    waiting = collections.deque(enumerate(tasks))

    def advance() -> bool:
        try:
            number, task = waiting.popleft()
        except IndexError:
            return False
        if next(task, "finished") != "finished":
            waiting.appendleft((number, task))
        return True

    helpers = (threads or usable_cores()) - 1
    seconds = _FIRST_SLICE_SECONDS
    while waiting:
        _run_slice(advance, helpers, seconds)
        seconds = _SLICE_SECONDS
        finished = min((number for number, _ in waiting), default=len(tasks))
        yield Progress(finished / len(tasks), finished)


def _run_slice(advance: Callable[[], bool], helpers: int, seconds: float) -> None:
    """Call `advance` in this thread and in the helpers, until the time is up or it returns False.

    The helpers are awaited through locks, and never joined. Python takes a thread for finished if Ctrl-C interrupts
    its `join`, and then exits without it. If that thread is inside torch, the process aborts.
    """
    deadline, stopped = time.perf_counter() + seconds, threading.Event()
    busy = [threading.Lock() for _ in range(helpers)]

    def work() -> None:
        while not stopped.is_set() and time.perf_counter() < deadline and advance():
            pass

    def help_out(helper: int) -> None:
        _this_thread.stopped = stopped
        with busy[helper]:
            work()

    pool = ThreadPoolExecutor(max(helpers, 1))
    try:
        helping = [pool.submit(help_out, helper) for helper in range(helpers)]
        work()
        for each in helping:
            each.result()
    finally:
        stopped.set()
        pool.shutdown(wait=False)
        for lock in busy:
            with lock:
                pass
