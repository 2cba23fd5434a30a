"""Every viewer's picture comes before anybody's charts below it.

To lay out a page costs several times what its picture does. So a page that is only catching up with its player takes a
turn, which comes when the server has nothing urgent to do. Under too much load those charts lag, and nothing else does.

Only two scripts run at once. They share the interpreter's lock, and dozens would spend most of it on handing it round.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from mbrl_core.player.runs import has_quick_work

_MOST_SCRIPTS = 2
_GLANCE_SECONDS = 0.005
_BEGINNING_SECONDS = 0.015  # for the browser that has the turn to ask for its page
_LAYOUT_SECONDS = 0.2  # a run of a script that is older than this is waiting, and not working
_LONGEST_GAP_SECONDS = 0.25  # between two turns, so that no load can stop them
_QUEUED_GAP_SECONDS = 2.0  # the same while scripts are queueing, as each turn would delay every viewer's next click


class Turns:
    def __init__(self) -> None:
        self._layouts: dict[object, float] = {}  # the runs of scripts that are under way, and when each began
        self._queued: set[object] = set()  # those that have not begun
        self._door, self._ended = threading.Lock(), threading.Condition()
        self._waiting: dict[Callable[[], None], None] = {}  # in order
        self._dealer: asyncio.Task[None] | None = None

    @property
    def is_crowded(self) -> bool:
        return len(self._waiting) > 1

    @contextlib.contextmanager
    def running_script(self) -> Iterator[None]:
        self._queued.add(run := object())
        with self._door, self._ended:
            self._ended.wait_for(lambda: self._working() < _MOST_SCRIPTS, _LAYOUT_SECONDS)
            self._layouts[run] = time.monotonic()
            self._queued.remove(run)
        try:
            yield
        finally:
            with self._ended:
                del self._layouts[run]
                self._ended.notify()

    def is_free(self) -> bool:
        """Whether a page may go at once."""
        return not self._waiting and not self._is_busy()

    def ask(self, give_turn: Callable[[], None]) -> None:
        """From the event loop."""
        self._waiting[give_turn] = None
        if not self._dealer or self._dealer.done():
            self._dealer = asyncio.create_task(self._deal())

    def _working(self) -> int:
        return sum(time.monotonic() < began + _LAYOUT_SECONDS for began in [*self._layouts.values()])

    def _is_busy(self) -> bool:
        return bool(self._queued) or self._working() > 0 or has_quick_work()

    def _longest_gap(self) -> float:
        return _QUEUED_GAP_SECONDS if self._queued else _LONGEST_GAP_SECONDS

    async def _deal(self) -> None:
        while self._waiting:
            began = time.monotonic()
            while self._is_busy() and time.monotonic() < began + self._longest_gap():
                await asyncio.sleep(_GLANCE_SECONDS)
            del self._waiting[give_turn := next(iter(self._waiting))]
            give_turn()
            await asyncio.sleep(_BEGINNING_SECONDS)


TURNS = Turns()
