"""Run slow experiments in the background, a chunk at a time, for as long as someone is watching.

An experiment is a generator that yields (share done, result so far or None) after each bounded chunk of work.
"""

import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.settings import Refusal

R = TypeVar("R")
Experiment = Callable[[Any], Iterator[tuple[float, R | None]]]

_QUICK_SECONDS = 0.12  # work that ends within this needs no progress bar
_POLL_SECONDS, _GLANCE_SECONDS = 0.4, 0.03
_ABANDONED_SECONDS = 3.0

_pool = ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="experiment")


class Job(Generic[R]):
    """Shared by everyone who asks for the same thing."""

    def __init__(self, experiment: Experiment[R], settings: Hashable) -> None:
        self.progress = 0.0
        self.result: R | None = None
        self._latest: R | None = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self._start = lambda: experiment(settings)
        self._chunks = self._start()
        self._watchers: dict[Hashable, float] = {}
        self._is_queued = False
        self._lock = threading.Lock()

    def watch(self, viewer: Hashable) -> None:
        with self._lock:
            self._watchers[viewer] = time.monotonic()
            if not self._is_queued and not self.finished.is_set():
                self._is_queued = True
                _pool.submit(self._work)

    def leave(self, viewer: Hashable) -> None:
        with self._lock:
            self._watchers.pop(viewer, None)

    def _work(self) -> None:
        """One chunk, then to the back of the queue, so that long jobs take turns."""
        try:
            progress, self._latest = next(self._chunks)
            if progress >= self.progress:  # a job that was abandoned starts again, and must first catch up
                self.progress, self.result = progress, self._latest or self.result
        except StopIteration:
            self.result = self._latest
            self.finished.set()
        except Exception as error:
            self.error = error
            self.finished.set()
        with self._lock:
            cutoff = time.monotonic() - _ABANDONED_SECONDS
            self._watchers = {viewer: seen for viewer, seen in self._watchers.items() if seen > cutoff}
            self._is_queued = bool(self._watchers) and not self.finished.is_set()
            if self._is_queued:
                _pool.submit(self._work)
            elif not self.finished.is_set():
                self._chunks = self._start()  # a paused search would keep its whole tree in memory


_job_for = lru_cache(maxsize=64)(Job)


def _follow(experiment: Experiment[R], settings: Hashable) -> tuple[Job[R], dict[str, Any]]:
    """A viewer follows one job of each experiment, so asking for a new one lets go of the old."""
    job: Job[R] = _job_for(experiment, settings)
    state = st.session_state.setdefault(f"follows-{experiment.__name__}", {"viewer": object(), "job": job})
    if state["job"] is not job:
        state["job"].leave(state["viewer"])
        state["job"] = job
    job.watch(state["viewer"])
    return job, state


def _wait(job: Job[R], state: dict[str, Any], status: DeltaGenerator, is_enough: Callable[[], bool]) -> None:
    """Each look at the progress lets Streamlit stop this run for a newer one."""
    shown = time.monotonic()
    while not (is_enough() or job.finished.wait(_GLANCE_SECONDS)):
        if time.monotonic() > shown + _POLL_SECONDS:
            shown = time.monotonic()
            job.watch(state["viewer"])
            status.progress(job.progress, "Running" if job.progress else "Preparing; the very first run also compiles")
    status.empty()
    if job.error:
        raise job.error


def wait_for(experiment: Experiment[R], settings: Hashable, status: DeltaGenerator) -> R:
    job, state = _follow(experiment, settings)
    _wait(job, state, status, lambda: False)
    assert job.result is not None
    return job.result


def when_ready(experiment: Experiment[R], settings: Hashable) -> R | None:
    """The result if it is there. Otherwise None, and the page runs again once it is."""
    job, state = _follow(experiment, settings)
    was_finished = job.finished.is_set()

    @st.fragment(run_every=None if was_finished else _POLL_SECONDS)
    def poll() -> None:
        job.watch(state["viewer"])
        if job.finished.is_set() and not was_finished:
            st.rerun()

    poll()
    return job.result if was_finished else None


def so_far(experiment: Experiment[R], settings: Hashable, status: DeltaGenerator) -> tuple[R, bool]:
    """The first result or a later one, and whether it is the last. The page runs again whenever there is a new one."""
    job, state = _follow(experiment, settings)
    _wait(job, state, status, lambda: job.result is not None)
    is_last, result = job.finished.is_set(), job.result
    assert result is not None

    @st.fragment(run_every=None if is_last else _POLL_SECONDS)
    def poll() -> None:
        job.watch(state["viewer"])
        if job.result is not result or job.finished.is_set() != is_last:
            st.rerun()

    with st.container(key="unseen-poll"):
        poll()
    if not is_last:
        status.progress(job.progress, "Learning, live")
    return result, is_last


def stream(experiment: Experiment[R], settings: Hashable, draw: Callable[[R, str], None]) -> None:
    """Draw the experiment's result as it grows. Until it has one, the viewer's previous result stays up.

    `draw` also gets the words with which its caption should begin.
    """
    job, state = _follow(experiment, settings)
    was_finished = job.finished.wait(_QUICK_SECONDS if job.result is None else 0)

    @st.fragment(run_every=None if was_finished else _POLL_SECONDS)
    def show() -> None:
        if job.finished.is_set() and not was_finished:
            st.rerun()  # only a full rerun stops the polling
        if isinstance(job.error, Refusal):
            st.info(str(job.error))
            return
        if job.error:
            raise job.error
        job.watch(state["viewer"])
        # Hidden rather than removed, so that the chart below it stays put.
        st.container(key=f"{'finished' if was_finished else 'working'}-{experiment.__name__}").progress(job.progress)
        state["result"] = job.result or state.get("result")
        if state["result"] is not None:
            draw(
                state["result"],
                "" if was_finished else "Still running. So far: " if job.result else "Still running. Before: ",
            )

    show()
