"""How a page waits for an experiment, and shows it meanwhile. The work goes on for as long as someone is watching."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.experiments.warm_up import is_compiling
from mbrl_core.runtime.chunks import Experiment, R
from mbrl_core.runtime.jobs import Job, Pool
from mbrl_core.settings import Refusal

_QUICK_SECONDS = 0.1  # work that ends within this needs no progress bar
_POLL_SECONDS, _GLANCE_SECONDS = 0.4, 0.02

BEFORE = "Still running. Before the change: "

_pool = Pool()


@dataclass(eq=False)
class _Following(Generic[R]):
    job: Job[R]
    shown: R | None = None  # may be from an earlier job

    def renew(self) -> None:
        self.job.watch(id(self))


def _follow(experiment: Experiment[R], settings: Hashable, purpose: str = "") -> _Following[R]:
    """A viewer follows one job of each experiment, so asking for a new one lets go of the old."""
    job = _pool.job(experiment, settings)
    following: _Following[R] = st.session_state.setdefault("follows", {}).setdefault(
        (experiment, purpose), _Following(job)
    )
    if following.job is not job:
        following.job.leave(id(following))
        following.job = job
    following.renew()
    return following


def leave_all() -> None:
    for following in st.session_state.pop("follows", {}).values():
        following.job.leave(id(following))


def begin_page() -> None:
    st.session_state["is-whole"] = True


def is_whole() -> bool:
    """Whether all that the page has drawn so far comes from experiments that have ended."""
    return bool(st.session_state["is-whole"])


def _words(job: Job[Any], running: str) -> str:
    if place := job.place:
        return f"The host is busy. You are number {place} in the queue"
    return running if job.progress else "Waiting for the compiler" if is_compiling() else "Preparing"


def tell_of_compiling() -> None:
    @st.fragment(run_every=2)
    def sign() -> None:
        if is_compiling():
            st.caption("First start: compiling the algorithms. Later starts skip this.")

    if is_compiling():
        sign()


def _wait(following: _Following[R], status: DeltaGenerator, is_enough: Callable[[], bool]) -> None:
    """Each look at the progress lets Streamlit stop this run for a newer one."""
    job, shown = following.job, time.monotonic()
    began = shown
    while not (is_enough() or job.finished.wait(_GLANCE_SECONDS)):
        if time.monotonic() > shown + _POLL_SECONDS:
            shown = time.monotonic()
            following.renew()
            status.progress(job.progress, _words(job, "Running"))
    if shown > began:
        status.empty()
    if job.error and not (is_enough() and isinstance(job.error, Refusal)):
        raise Refusal(str(job.error)) if isinstance(job.error, Refusal) else job.error


def wait_for(experiment: Experiment[R], settings: Hashable, status: DeltaGenerator, purpose: str = "") -> R:
    following = _follow(experiment, settings, purpose)
    _wait(following, status, lambda: False)
    return cast(R, following.job.result)


def _rerun_when(following: _Following[R], is_due: Callable[[], bool], status: Callable[[], object]) -> None:
    @st.fragment(run_every=_POLL_SECONDS)
    def poll() -> None:
        following.renew()
        if is_due():
            st.rerun()
        status()

    st.session_state["is-whole"] = False
    poll()


def when_ready(experiment: Experiment[R], settings: Hashable, purpose: str = "") -> R | None:
    """The result if it is there. Otherwise None, and the page runs again once it is."""
    following = _follow(experiment, settings, purpose)
    if (job := following.job).finished.is_set():
        return None if job.error else job.result
    _rerun_when(following, job.finished.is_set, lambda: None)
    return None


def so_far(experiment: Experiment[R], settings: Hashable, status: DeltaGenerator, purpose: str = "") -> tuple[R, bool]:
    """The first result or a later one, and whether it is the last. The page runs again whenever there is a new one."""
    following = _follow(experiment, settings, purpose)
    job = following.job
    _wait(following, status, lambda: job.result is not None)
    is_last, result = job.finished.is_set(), job.result
    if job.error:
        status.caption(str(job.error))
    elif not is_last:
        with status.container():
            _rerun_when(
                following,
                lambda: job.result is not result or job.finished.is_set(),
                lambda: st.progress(job.progress, _words(job, "Running, live")),
            )
    return cast(R, result), is_last


def stream(experiment: Experiment[R], settings: Hashable, draw: Callable[[R, str], None]) -> None:
    """Draw the experiment's result as it grows. Until it has one, the viewer's previous result stays up.

    `draw` also gets the words with which its caption should begin.
    """
    following = _follow(experiment, settings)
    job = following.job
    for glance in range(round(_POLL_SECONDS / _GLANCE_SECONDS) if job.result is None else 0):
        if job.finished.wait(_GLANCE_SECONDS) or (
            job.result is not None and glance * _GLANCE_SECONDS >= _QUICK_SECONDS
        ):
            break
    was_finished = job.finished.is_set()
    st.session_state["is-whole"] &= was_finished

    @st.fragment(run_every=None if was_finished else _POLL_SECONDS)
    def show() -> None:
        if job.finished.is_set() and not was_finished:
            st.rerun()  # only a full rerun stops the polling
        if job.error and not isinstance(job.error, Refusal):
            raise job.error
        following.renew()
        # Hidden rather than removed, so that the chart below it stays put.
        with st.container(key=f"{'finished' if was_finished and not job.error else 'working'}-{experiment.__name__}"):
            if job.error:
                st.info(str(job.error))
            else:
                st.progress(job.progress, _words(job, "") if job.place else None)
        following.shown = job.result or (None if job.error else following.shown)
        if following.shown is not None:
            running = "Still running. So far: " if job.result else BEFORE
            draw(following.shown, "" if was_finished else running)

    show()


def finish(experiment: Experiment[R], settings: Hashable, /) -> R:
    """For a download, which is made outside any page's run."""
    job, viewer = _pool.job(experiment, settings), object()
    job.watch(viewer)
    while not job.finished.wait(_POLL_SECONDS):
        job.watch(viewer)
    if job.error:
        raise job.error
    return cast(R, job.result)
