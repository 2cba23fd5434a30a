"""One bounded pool for every visitor's experiments. docs/hosting.md says what it promises.

In the server's threads, a job that has used little time goes before one that has used much, so a slider never waits for
somebody's long search. In the workers, everyone's first result comes first, and then jobs finish in order. Among equals
it is first come, first served.

Large jobs and workers share one allowance of memory. A large job waits for the room, and takes that of idle workers.
"""

import functools
import itertools
import logging
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from typing import Any

from mbrl_core.runtime import stored
from mbrl_core.runtime.cache import CACHE, bytes_held
from mbrl_core.runtime.chunks import Experiment
from mbrl_core.runtime.jobs import Job, Watcher
from mbrl_core.runtime.worker_process import PORTABLE, WORKER_BYTES, WorkerProcess
from mbrl_core.runtime.workers import usable_cores
from mbrl_core.settings import Refusal

# Processor seconds between two results of a training job. The server draws each, with time that a queue could use.
_BETWEEN_RESULTS, _BETWEEN_RESULTS_WITH_QUEUE = 0.25, 2.0
_SPARE_BYTES = 150_000_000  # for large jobs, while every core has its worker
_IDLE_SECONDS = 30
_CROWD = 4  # quick jobs at once, which is more than one viewer has
_JOB_BYTES = 3000  # of a job besides its settings and its result


class Pool:
    """Quick jobs have threads of their own, with some to spare for a chunk that turns out to be long."""

    def __init__(self, cores: int | None = None, most_bytes: int | None = None) -> None:
        self._cores = cores or usable_cores()
        self._most_bytes = most_bytes or _SPARE_BYTES + self._cores * WORKER_BYTES
        self._tickets, self._next_ticket = dict[Job[Any], int](), itertools.count()  # of the jobs under way
        self._running: set[Job[Any]] = set()
        self._changed = threading.Condition()
        self._known: weakref.WeakValueDictionary[Hashable, Job[Any]] = weakref.WeakValueDictionary()
        self._workers_module = ""  # of the experiment for which a worker was last wanted
        self._wants_worker, self._crowded_until = False, 0.0
        self._ready_workers: set[WorkerProcess] = set()
        chores = [functools.partial(self._serve_thread, is_heavy) for is_heavy in [True, False, False] * self._cores]
        self._workers = [WorkerProcess() for _ in range(self._cores)]
        chores += [functools.partial(self._serve_worker, each, number) for number, each in enumerate(self._workers)]
        for chore in chores:
            threading.Thread(target=_for_ever, args=[chore], name="experiment", daemon=True).start()

    def job[R](self, experiment: Experiment[R], settings: Hashable, file_name: str = "") -> Job[R]:
        """It is remembered while a viewer or the cache holds it. With a `file_name`, its result outlasts the server."""
        if (job := self._known.get((experiment, settings))) is None or job.is_lost:
            job = Job(experiment, settings, file_name)
            if file_name and (result := stored.load(file_name)) is not None:
                job.progress = 1.0
                job.finish(result)
            with self._changed:
                if (other := self._known.get(job.key)) and not other.is_lost:
                    return other
                self._known[job.key] = job
                if job.trains:  # even if it was stored, since a slider is likely to be moved next
                    self._want_worker(job)
        if job.finished.is_set():
            self._remember(job)
        return job

    def watch(self, job: Job[Any], viewer: Watcher) -> None:
        with self._changed:
            if job.finished.is_set():
                return
            job.watchers.add(viewer)
            if job not in self._tickets:
                self._choose_place(job)
                self._tickets[job] = next(self._next_ticket)
                self._changed.notify_all()

    def place_of(self, job: Job[Any]) -> int:
        """In its queue, from 1; or 0 if it is not waiting in one."""
        with self._changed:
            if job.trains:
                training = [each for each in self._tickets if each.trains]
                waiting = [each for each in training[self._most_workers() :] if not each.worker]
            elif not self._has_room(job):
                waiting = [each for each in self._tickets if not self._has_room(each)]
            else:
                waiting = self._line(is_heavy=True)[self._cores :]
        return waiting.index(job) + 1 if job in waiting else 0

    def close(self) -> None:
        """A server that is stopped by a signal runs no exit handlers, so its workers must be ended before."""
        for worker in self._workers:
            worker.close()

    def has_quick_work(self) -> bool:
        with self._changed:
            return any(not job.trains and not job.tier and self._has_room(job) for job in self._tickets)

    def _want_worker(self, job: Job[Any]) -> None:
        self._workers_module, self._wants_worker = job.experiment.__module__, True
        self._changed.notify_all()

    def _choose_place(self, job: Job[Any]) -> None:
        if sum(not other.trains and not other.tier for other in self._tickets) >= _CROWD:
            self._crowded_until = time.monotonic() + _IDLE_SECONDS
        if job.experiment in PORTABLE:
            is_crowded = time.monotonic() < self._crowded_until
            job.is_for_worker = is_crowded and bool(self._ready_workers) and self._most_workers() > 0
            if is_crowded and not self._ready_workers:
                self._want_worker(job)

    def _remember(self, job: Job[Any]) -> None:
        if not job.is_lost and (not job.error or isinstance(job.error, Refusal)):
            job.size = job.size or bytes_held((job.settings, job.result)) + _JOB_BYTES
            CACHE.put(job, job, job.size)

    def _granted(self) -> int:
        return sum(job.bytes_granted for job in self._tickets)

    def _most_workers(self) -> int:
        return min(max(self._most_bytes - self._granted(), 0) // WORKER_BYTES, self._cores)

    def _has_room(self, job: Job[Any]) -> bool:
        """A job that holds some room may take more, or two could wait for each other for ever."""
        if job.bytes_granted or not job.bytes_needed:
            return True
        taken = self._granted() + WORKER_BYTES * min(len(self._for_workers()), self._cores)
        return not taken or taken + job.bytes_needed <= self._most_bytes

    def _line(self, is_heavy: bool) -> list[Job[Any]]:
        jobs = [job for job in self._tickets if not job.is_for_worker and bool(job.tier) == is_heavy]
        jobs = [job for job in jobs if self._has_room(job)]
        return sorted(jobs, key=lambda job: job.tier)

    def _for_workers(self) -> list[Job[Any]]:
        return [job for job in self._tickets if job.is_for_worker]

    def _give_up_unwatched(self) -> None:
        for job in [job for job in self._tickets if job not in self._running and not job.is_watched()]:
            del self._tickets[job]
            if job.bytes_granted or job.is_for_worker:
                self._changed.notify_all()
            job.watchers.clear()
            job.rewind()
            job.seconds = job.seconds_at_result = 0.0

    def _serve_thread(self, is_heavy: bool) -> None:
        def next_job() -> Job[Any] | None:
            self._give_up_unwatched()
            return next((job for job in self._line(is_heavy) if job not in self._running), None)

        with self._changed:
            job = self._changed.wait_for(next_job)
            assert job
            if job.bytes_granted < job.bytes_needed:
                job.bytes_granted = job.bytes_needed
                self._changed.notify_all()  # an idle worker may have to go
            self._running.add(job)
        self._work(job)

    def _serve_worker(self, worker: WorkerProcess, number: int) -> None:
        """A worker takes seconds to start and much memory, so it starts only when those before it are all needed."""

        def holds_a_run() -> bool:
            return any(job.worker is worker for job in self._tickets)

        def has_room() -> bool:
            return holds_a_run() or number < self._most_workers()

        def is_needed() -> bool:
            self._give_up_unwatched()
            is_expected = self._wants_worker and not number
            return holds_a_run() or (
                has_room() and (is_expected or sum(map(Job.is_watched, self._for_workers())) > number)
            )

        def next_job() -> Job[Any] | None:
            self._give_up_unwatched()
            jobs = [job for job in self._for_workers() if job.worker in (None, worker) and job not in self._running]
            return min(jobs, key=lambda job: (job.trains and job.result is not None, not job.worker), default=None)

        if not worker.is_started:
            with self._changed:
                self._changed.wait_for(is_needed)
            CACHE.make_room(WORKER_BYTES)
            worker.start(self._workers_module)
        with self._changed:
            self._ready_workers.add(worker)
            self._changed.wait_for(lambda: next_job() or not has_room(), _IDLE_SECONDS)
            self._wants_worker &= bool(number)
            if job := next_job() if has_room() else None:
                if not job.worker:
                    job.begin_in(worker, functools.partial(self._wants_result, job))
                self._running.add(job)
            # The first worker stays while somebody has a trained result on show, and so may move a slider.
            stays = has_room() and not number and (job or any(each.trains for each in self._known.values()))
            if not job and not stays:
                self._ready_workers.remove(worker)
        if job:
            self._work(job)
        elif not stays:
            worker.stop()

    def _wants_result(self, job: Job[Any]) -> bool:
        with self._changed:
            has_queue = len(self._for_workers()) > self._cores
        return job.seconds - job.seconds_at_result >= (_BETWEEN_RESULTS_WITH_QUEUE if has_queue else _BETWEEN_RESULTS)

    def _must_make_way(self, job: Job[Any]) -> bool:
        """After its first result. It starts again in its turn, so a worker holds two runs however long the queue is."""
        before = itertools.takewhile(lambda other: other is not job, self._for_workers())
        holds_another = any(other.worker is job.worker for other in self._for_workers() if other is not job)
        return holds_another or any(other.trains and not other.worker for other in before)

    def _work(self, job: Job[Any]) -> None:
        tier, had_result, was_slow = job.tier, job.result is not None, job.trains or job.tier or job.bytes_granted
        job.work()
        is_last, is_first = job.finished.is_set(), job.result is not None and not had_result
        with self._changed:
            self._running.remove(job)
            if is_last:
                del self._tickets[job]
            elif job.trains and is_first and self._must_make_way(job):
                job.rewind()
            elif job.is_for_worker and not job.trains and job.tier:  # it is not quick, and would hold up training
                job.is_for_worker = False
                job.rewind()
            if job.tier > tier or (was_slow and (is_last or is_first)):
                self._changed.notify_all()
            queue = list(self._tickets) if was_slow and is_last else []
        job.tell(is_last or is_first)
        for waiting in queue:
            waiting.tell(is_urgent=True)
        if is_last:
            job.watchers.clear()  # the job is kept for the next to ask, and must not keep its viewers
            self._remember(job)
            if job.file_name and job.tier and not job.error:
                stored.save(job.file_name, job.result)


def _for_ever(chore: Callable[[], None]) -> None:
    while True:
        try:
            chore()
        except Exception:  # such as a result that cannot be stored; the pool must not lose a thread to it
            logging.getLogger(__name__).exception("The job pool met an error")
