import functools
import threading

import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.runtime import jobs, stored
from mbrl_core.runtime.cache import CACHE
from mbrl_core.runtime.memory import room_for
from mbrl_core.runtime.pool import Pool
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
        self.is_there, self.news, self.has_heard = True, [], threading.Event()

    def is_present(self):
        return self.is_there

    def hear(self, is_urgent):
        self.news.append(is_urgent)
        self.has_heard.set()


def watched(pool, experiment, settings, seconds_used=0.0, viewer=None):
    job = pool.job(experiment, settings)
    job.seconds = seconds_used
    pool.watch(job, viewer or Viewer())
    return job


def test_a_job_runs_while_watched_stops_when_left_and_starts_again():
    job = watched(pool := Pool(1), count := Gated(), 10, viewer=(viewer := Viewer()))
    assert count.reached.wait(30)
    assert viewer.news == [True, False]
    job.leave(viewer)
    count.may_go_on.set()
    assert count.has_let_go.wait(30)
    assert job.result == 3
    pool.watch(job, Viewer())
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
    assert [pool.place_of(job) for job in heavy] == [0, 1, 2]
    assert watched(pool, Gated(), 2).finished.wait(30)
    gates[0].may_go_on.set()
    assert gates[1].reached.wait(30)
    assert [(pool.place_of(job), job.result) for job in heavy] == [(0, 5), (0, 2), (1, None)]


def test_a_job_waits_for_the_memory_that_it_needs_and_a_smaller_one_goes_past():
    def needing(megabytes, gate):
        yield from room_for(megabytes * 10**6)
        yield from gate(5)

    pool, gates = Pool(3, 100 * 10**6), [Gated() for _ in range(3)]
    first = watched(pool, functools.partial(needing, 70), gates[0], 3.0)
    assert gates[0].reached.wait(30)
    second = watched(pool, functools.partial(needing, 500), gates[1], 3.0, viewer := Viewer())
    third = watched(pool, functools.partial(needing, 30), gates[2], 3.0)
    assert gates[2].reached.wait(30)
    assert viewer.has_heard.wait(30)
    assert (pool.place_of(second), second.result) == (1, None)
    for gate in gates:
        gate.may_go_on.set()
    assert all(job.finished.wait(30) and job.result == 5 for job in (first, second, third))


def test_a_finished_job_is_charged_to_the_cache_for_its_result():
    job = watched(pool := Pool(1), lambda size: iter([(1.0, np.zeros(size, np.uint8))]), 10**6)
    assert job.finished.wait(30)
    assert pool.job(job.experiment, 10**6) is job is CACHE.get(job)
    assert 10**6 < job.size < 1.01 * 10**6


def test_a_presets_result_outlasts_the_server_unless_its_file_is_damaged(monkeypatch, tmp_path):
    monkeypatch.setattr(stored, "_folder", lambda: tmp_path)
    saved, save = threading.Event(), stored.save
    monkeypatch.setattr(stored, "save", lambda *arguments: (save(*arguments), saved.set()))
    job = (pool := Pool(1)).job(count := Gated(), 2, "preset")
    job.seconds = 3.0
    pool.watch(job, Viewer())
    assert saved.wait(30)
    again = Pool(1).job(count, 2, "preset")
    assert (again.finished.is_set(), again.result) == (True, 2)
    whole = (tmp_path / "preset").read_bytes()
    for damaged in (whole[:-1], whole[:5] + bytes([whole[5] ^ 1]) + whole[6:], b""):
        (tmp_path / "preset").write_bytes(damaged)
        assert not Pool(1).job(count, 2, "preset").finished.is_set()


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
