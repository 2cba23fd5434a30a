import itertools
import time

import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.alphazero.parts import record_parts
from mbrl_core.experiments.alphazero.search import PuctSearch
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.runtime import stopwatch
from mbrl_core.runtime.chunks import finished

TICK = 1 / 64


@pytest.fixture(autouse=True)
def _forget_the_clock():
    stopwatch._is_coarse.cache_clear()
    yield
    stopwatch._is_coarse.cache_clear()


@pytest.fixture
def _windows_clock(monkeypatch):
    fine = time.thread_time
    monkeypatch.setattr(time, "thread_time", lambda: fine() // TICK * TICK)


@pytest.mark.parametrize(
    ("tick", "used", "elapsed", "expected"),
    [
        (1e-9, 0.002, 0.010, 0.002),  # a fine clock leaves out the wait for a core
        (TICK, 0.002, 0.002, 0.002),  # between two ticks
        (TICK, 0.012, 0.012, 0.012),  # across one
        (TICK, 1.0, 5.0, 1.0 + TICK),  # a long wait adds at most a tick
    ],
)
def test_what_a_stopwatch_reads(monkeypatch, tick, used, elapsed, expected):
    now, readings = {"processor": 0.01, "wall": 7.0}, itertools.count()
    monkeypatch.setattr(time, "thread_time", lambda: (now["processor"] + 1e-8 * next(readings)) // tick * tick)
    monkeypatch.setattr(time, "perf_counter", lambda: now["wall"])
    watch = stopwatch.Stopwatch()
    now["processor"] += used
    now["wall"] += elapsed
    assert watch.seconds() == pytest.approx(expected, abs=1e-6)


@pytest.mark.usefixtures("_windows_clock")
def test_every_search_takes_some_time_on_a_coarse_clock():
    frames = finished(record_parts(PuctSearch.of(AlphaZeroSettings()))).facts["frames"]
    assert frames
    for alone, by_count, by_time, both in frames:
        assert min(alone["seconds"], by_count["seconds"], both["seconds"]) > 0
        assert by_time["seconds"] >= 0.98 * both["seconds"]


@pytest.mark.usefixtures("_windows_clock")
def test_every_episode_takes_some_time_on_a_coarse_clock():
    curves = mb.compare(mb.read_maze("S..\n..G").mdp(), {"Dyna-Q": mb.Learner()}, seeds=8, episodes=5)["Dyna-Q"]
    assert (np.diff(curves.seconds, prepend=0) > 0).all()
