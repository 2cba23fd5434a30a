"""One bounded pool for every visitor's experiments. docs/hosting.md says what it promises.

A job that has used little time goes before one that has used much, so a slider never waits for somebody's training.
Among equals it is first come, first served.
"""

import bisect
import collections
import functools
import itertools
import threading
import weakref
from collections.abc import Hashable
from typing import Any, Generic, Protocol

from mbrl_core.runtime.chunks import MOST_SECONDS, Experiment, R
from mbrl_core.runtime.stopwatch import Stopwatch
from mbrl_core.runtime.workers import usable_cores
from mbrl_core.settings import Refusal

_TIERS = (0.25, 2.0, 20.0)  # processor seconds; below the first a job is quick, and past it heavy
_KEPT_UNWATCHED = 48


class Watcher(Protocol):
    def is_present(self) -> bool:
        """A job with no watcher present is given up."""

    def hear(self, is_urgent: bool) -> None:
        """Called after each chunk. News of a first or last result, or of a shorter queue, is urgent."""


class Job(Generic[R]):
    """Shared by everyone who asks for the same thing."""

    def __init__(self, experiment: Experiment[R], settings: Hashable, pool: "Pool") -> None:
        self.progress, self.seconds = 0.0, 0.0
        self.result: R | None = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self.watchers: set[Watcher] = set()
        self._pool, self._start = pool, functools.partial(experiment, settings)
        self.rewind()

    @property
    def tier(self) -> int:
        return bisect.bisect(_TIERS, self.seconds)

    @property
    def place(self) -> int:
        """In the queue of heavy jobs, from 1; or 0 if it is not waiting there."""
        return self._pool.place_of(self)

    def watch(self, viewer: Watcher) -> None:
        self._pool.watch(self, viewer)

    def leave(self, viewer: Watcher) -> None:
        self.watchers.discard(viewer)

    def is_watched(self) -> bool:
        return any(watcher.is_present() for watcher in list(self.watchers))

    def tell(self, is_urgent: bool) -> None:
        for watcher in list(self.watchers):
            watcher.hear(is_urgent)

    def rewind(self) -> None:
        """Frees what it holds, such as a search's whole tree. Its result so far stays on show until it catches up."""
        self._chunks: Any = None
        self._latest: R | None = None

    def work(self) -> None:
        """One chunk."""
        stopwatch = Stopwatch()
        try:
            if self.seconds > MOST_SECONDS:
                raise Refusal(f"This was stopped at the limit of {MOST_SECONDS:,.0f} seconds. Ask for less.")
            self._chunks = self._chunks or self._start()
            progress, self._latest = next(self._chunks)
            if progress >= self.progress:
                self.progress, self.result = progress, self.result if self._latest is None else self._latest
        except Exception as error:
            if isinstance(error, StopIteration):
                self.result = self._latest
            else:  # a refusal is kept for the next to ask, and its traceback would keep the work's memory
                self.error = error.with_traceback(None) if isinstance(error, Refusal) else error
            self.rewind()
            self.finished.set()
        self.seconds += stopwatch.seconds()


class Pool:
    """Quick jobs have threads of their own, with some to spare for a chunk that turns out to be long."""

    def __init__(self, heavy_threads: int | None = None) -> None:
        self._heavy_threads = heavy_threads = heavy_threads or usable_cores()
        self._tickets, self._next_ticket = dict[Job[Any], int](), itertools.count()  # of the jobs under way
        self._running: set[Job[Any]] = set()
        self._changed = threading.Condition()
        self._known: weakref.WeakValueDictionary[Hashable, Job[Any]] = weakref.WeakValueDictionary()
        self._recent: collections.deque[Job[Any]] = collections.deque(maxlen=_KEPT_UNWATCHED)
        for is_heavy in [True] * heavy_threads + [False] * 2 * heavy_threads:
            threading.Thread(target=self._serve, args=[is_heavy], name="experiment", daemon=True).start()

    def job(self, experiment: Experiment[R], settings: Hashable) -> Job[R]:
        """It is remembered while a viewer holds it, or while it is among the last few."""
        with self._changed:
            if (job := self._known.get((experiment, settings))) is None:
                job = self._known[experiment, settings] = Job(experiment, settings, self)
                self._recent.append(job)
        return job

    def watch(self, job: Job[Any], viewer: Watcher) -> None:
        with self._changed:
            if job.finished.is_set():
                return
            job.watchers.add(viewer)
            if job not in self._tickets:
                self._tickets[job] = next(self._next_ticket)
                self._changed.notify_all()

    def place_of(self, job: Job[Any]) -> int:
        with self._changed:
            waiting = self._line(is_heavy=True)[self._heavy_threads :]
        return waiting.index(job) + 1 if job in waiting else 0

    def _line(self, is_heavy: bool) -> list[Job[Any]]:
        jobs = [job for job in self._tickets if bool(job.tier) == is_heavy]
        return sorted(jobs, key=lambda job: (job.tier, self._tickets[job]))

    def _next(self, is_heavy: bool) -> Job[Any] | None:
        for job in [job for job in self._tickets if job not in self._running and not job.is_watched()]:
            del self._tickets[job]
            job.watchers.clear()
            job.rewind()
            job.seconds = 0.0
        return next((job for job in self._line(is_heavy) if job not in self._running), None)

    def _serve(self, is_heavy: bool) -> None:
        while True:
            self._serve_one(is_heavy)

    def _serve_one(self, is_heavy: bool) -> None:
        with self._changed:
            job = self._changed.wait_for(lambda: self._next(is_heavy))
            assert job
            self._running.add(job)
        tier, had_result = job.tier, job.result is not None
        job.work()
        with self._changed:
            self._running.remove(job)
            if job.finished.is_set():
                del self._tickets[job]
            elif job.tier > tier:
                # Only the front of each tier keeps its work, or a long queue would fill the memory.
                if sum(other.tier == job.tier for other in self._tickets) > 3 * self._heavy_threads:
                    job.rewind()
                self._changed.notify_all()
            queue = self._line(is_heavy=True) if is_heavy and job.finished.is_set() else []
        job.tell(job.finished.is_set() or (job.result is not None and not had_result))
        if job.finished.is_set():
            job.watchers.clear()  # the job is kept for the next to ask, and must not keep its viewers
        for waiting in queue:
            waiting.tell(is_urgent=True)
