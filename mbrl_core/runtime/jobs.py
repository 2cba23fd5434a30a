"""A job is one experiment with its settings, as far as it has come. `pool.py` decides when it runs."""

import bisect
import threading
from collections.abc import Callable, Hashable
from typing import Any, Protocol

from mbrl_core.runtime import memory
from mbrl_core.runtime.chunks import MOST_SECONDS, Experiment
from mbrl_core.runtime.stopwatch import Stopwatch
from mbrl_core.runtime.worker_process import TRAINING, WorkerLost, WorkerProcess
from mbrl_core.settings import Refusal

_TIERS = (0.25, 2.0, 20.0)  # processor seconds; below the first a job is quick, and past it heavy


class Watcher(Protocol):
    def is_present(self) -> bool:
        """A job with no watcher present is given up."""

    def hear(self, is_urgent: bool) -> None:
        """Called after each chunk. News of a first or last result, or of a shorter queue, is urgent."""


class Job[R]:
    """Shared by everyone who asks for the same thing."""

    def __init__(self, experiment: Experiment[R], settings: Hashable, file_name: str = "") -> None:
        self.experiment, self.settings, self.trains = experiment, settings, experiment in TRAINING
        self.is_for_worker = self.trains
        self.file_name = file_name  # under which its last result is stored, if it is a preset's
        self.progress, self.seconds, self.seconds_at_result = 0.0, 0.0, 0.0
        self.result: R | None = None
        self.error: Exception | None = None
        self.size = 0  # in bytes, once it has finished
        self.finished = threading.Event()
        self.watchers: set[Watcher] = set()
        self.rewind()

    @property
    def key(self) -> Hashable:
        return self.experiment, self.settings

    @property
    def tier(self) -> int:
        return bisect.bisect(_TIERS, self.seconds)

    @property
    def is_lost(self) -> bool:
        return isinstance(self.error, WorkerLost)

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
        self.worker: WorkerProcess | None = None  # that holds its run
        self.bytes_needed = self.bytes_granted = 0

    def finish(self, result: R | None) -> None:
        self.result = result
        self.rewind()
        self.finished.set()

    def begin_in(self, worker: WorkerProcess, wants_result: Callable[[], bool]) -> None:
        self.worker, self._chunks = worker, worker.run(self.experiment, self.settings, wants_result)

    def work(self) -> None:
        """One chunk."""
        stopwatch, worker = Stopwatch(), self.worker
        workers_seconds, listening = worker.seconds if worker else 0.0, memory.hear_of_need.set(self._need)
        try:
            if self.seconds > MOST_SECONDS:
                raise Refusal(f"This was stopped at the limit of {MOST_SECONDS:,.0f} seconds. Ask for less.")
            self._chunks = self._chunks or self.experiment(self.settings)
            progress, self._latest = next(self._chunks)
            if progress >= self.progress:
                self.progress = progress
                if self._latest is not None:
                    self.result, self.seconds_at_result = self._latest, self.seconds
        except StopIteration as end:
            self.finish(end.value if worker else self._latest)
        except Exception as error:
            # A refusal is kept for the next to ask, and its traceback would keep the work's memory.
            self.error = error.with_traceback(None) if isinstance(error, Refusal) else error
            self.finish(self.result)
        memory.hear_of_need.reset(listening)
        self.seconds += worker.seconds - workers_seconds if worker else stopwatch.seconds()

    def _need(self, n_bytes: int) -> None:
        self.bytes_needed = max(self.bytes_needed, n_bytes)
