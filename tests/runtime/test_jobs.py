import threading

import pytest

import mbrl_core as mb
from mbrl_core.runtime import jobs
from mbrl_core.runtime.jobs import Pool
from mbrl_core.settings import Refusal


class Gated:
    """An experiment that counts to its limit, and waits at 3 until it is let through."""

    def __init__(self):
        self.reached, self.may_go_on, self.has_let_go = threading.Event(), threading.Event(), threading.Event()

    def __call__(self, limit):
        try:
            for number in range(1, limit + 1):
                if number == 3:
                    self.reached.set()
                    self.may_go_on.wait()
                yield number / limit, number
        finally:
            self.has_let_go.set()


class Viewer:
    def __init__(self):
        self.is_there, self.news = True, []

    def is_present(self):
        return self.is_there

    def hear(self, is_urgent):
        self.news.append(is_urgent)


def watched(pool, experiment, settings, seconds_used=0.0, viewer=None):
    job = pool.job(experiment, settings)
    job.seconds = seconds_used
    job.watch(viewer or Viewer())
    return job


def test_a_job_runs_while_watched_stops_when_left_and_starts_again():
    job = watched(Pool(1), count := Gated(), 10, viewer=(viewer := Viewer()))
    assert count.reached.wait(30)
    assert viewer.news == [True, False]
    job.leave(viewer)
    count.may_go_on.set()
    assert count.has_let_go.wait(30)
    assert job.result == 3
    job.watch(Viewer())
    assert job.finished.wait(30)
    assert (job.progress, job.result) == (1, 10)


def test_a_viewer_who_vanishes_without_a_word_is_given_up():
    job = watched(Pool(1), count := Gated(), 10, viewer=(viewer := Viewer()))
    assert count.reached.wait(30)
    viewer.is_there = False
    count.may_go_on.set()
    assert count.has_let_go.wait(30)
    assert not job.finished.is_set()


def test_heavy_jobs_queue_in_order_and_quick_ones_go_past():
    pool, gates = Pool(1), [Gated() for _ in range(3)]
    heavy = [watched(pool, gate, 5, seconds_used=3.0) for gate in gates]
    assert gates[0].reached.wait(30)
    assert [job.place for job in heavy] == [0, 1, 2]
    assert watched(pool, Gated(), 2).finished.wait(30)
    gates[0].may_go_on.set()
    assert gates[1].reached.wait(30)
    assert [(job.place, job.result) for job in heavy] == [(0, 5), (0, 2), (1, None)]


def test_viewers_who_ask_for_the_same_thing_share_one_job():
    pool, count = Pool(1), Gated()
    assert pool.job(count, 2) is pool.job(count, 2) is not pool.job(count, 1)


def test_an_endless_job_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_SECONDS", 0.05)
    job = watched(Pool(1), lambda _: iter(lambda: (0.5, "so far"), None), None)
    assert job.finished.wait(30)
    assert (type(job.error), job.result) == (Refusal, "so far")


def test_a_failure_reaches_the_viewer():
    job = watched(Pool(1), lambda divisor: ((1, 1 / divisor) for _ in range(1)), 0)
    assert job.finished.wait(30)
    assert isinstance(job.error, ZeroDivisionError)


def test_settings_that_are_each_allowed_can_be_refused_together():
    with pytest.raises(Refusal, match="Lower the seeds"):
        mb.experiment("compare", {"for": "steps", "steps": 500_000, "seeds": 1000, "sweep": "alpha"})
