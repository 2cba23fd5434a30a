"""The workers are real processes. Their experiments tell what they do, and are held up, through files."""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
import torch

from mbrl_core.player import runs as runs_module
from mbrl_core.player.runs import Runs
from mbrl_core.runtime.memory import room_for
from mbrl_core.runtime.pickles import pickled
from mbrl_core.runtime.pool import Pool
from mbrl_core.runtime.worker_process import WORKER_BYTES, portable, trains
from mbrl_core.settings import Refusal


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@trains
def gated(gate):
    """Its first result comes at once, and its last when the gate's file exists."""
    try:
        yield 0.1, ("first", os.getpid())
        while not gate.exists():
            gate.with_suffix(".waits").touch()
            time.sleep(0.01)
            yield 0.5, None
        if gate.read_text() == "refuse":
            raise Refusal("Too much.")
        yield 1.0, ("last", os.getpid())
    finally:
        gate.with_suffix(".left").touch()


class Viewer:
    is_there = True

    def is_present(self):
        return self.is_there

    def hear(self, is_urgent):
        pass


@pytest.fixture(scope="module")
def pool():
    return Pool(2)


def watched(pool, gate, viewer=None):
    pool.watch(job := pool.job(gated, gate), viewer or Viewer())
    return job


def test_everyone_has_a_first_result_and_then_jobs_finish_in_order_on_all_the_workers(pool, tmp_path):
    gates = [tmp_path / name for name in "abcde"]
    jobs = [watched(pool, gate) for gate in gates]
    eventually(lambda: all(job.result for job in jobs) and [pool.place_of(job) for job in jobs] == [0, 0, 1, 2, 3])
    eventually(lambda: all(gate.with_suffix(".waits").exists() for gate in gates[:2]))
    for number, (gate, job) in enumerate(zip(gates, jobs, strict=True)):
        assert not any(later.with_suffix(".waits").exists() for later in gates[number + 2 :])
        gate.touch()
        assert job.finished.wait(120)
    processes = {job.result[1] for job in jobs}
    assert {job.result[0] for job in jobs} == {"last"}
    assert len(processes - {os.getpid()}) == 2


def test_a_run_is_freed_when_its_viewer_goes_and_a_refusal_crosses(pool, tmp_path):
    job = watched(pool, gate := tmp_path / "gate", viewer := Viewer())
    eventually(gate.with_suffix(".waits").exists)
    viewer.is_there = False
    eventually(gate.with_suffix(".left").exists)
    (tmp_path / "draft").write_text("refuse")
    (tmp_path / "draft").rename(gate)
    pool.watch(job, Viewer())
    assert job.finished.wait(120)
    assert (type(job.error), str(job.error), job.result[0]) == (Refusal, "Too much.", "first")


def test_a_worker_that_dies_costs_one_job_with_a_message(monkeypatch, tmp_path):
    pool = Pool(1)
    monkeypatch.setattr(runs_module, "_shared_pool", lambda: pool)
    unlucky, waiting, reloaded = (Runs(lambda: None, lambda: None, {}) for _ in range(3))
    for each in (unlucky, waiting):
        each.connect(True)
    with unlucky.asking():
        (_, worker), _ = unlucky.so_far(gated, tmp_path / "a")
    with waiting.asking():
        waiting.so_far(gated, tmp_path / "b")
    (tmp_path / "a.waits").unlink(missing_ok=True)
    eventually((tmp_path / "a.waits").exists)
    psutil.Process(worker).kill()
    for _ in range(2):  # the page's script asks again, and that must not start it again
        with unlucky.asking(), pytest.raises(Refusal, match="has died"):
            unlucky.result(gated, tmp_path / "a")
    for name, runs in (("b", waiting), ("a", reloaded)):
        (tmp_path / name).touch()
        with runs.asking():
            assert runs.result(gated, tmp_path / name)[0] == "last"


SERVER = """
import os, time
from mbrl_core.runtime.worker_process import WorkerProcess
worker = WorkerProcess()
print(worker._call(os.getpid), flush=True)
time.sleep(120)
"""


def test_a_worker_ends_when_its_server_is_killed():
    with subprocess.Popen([sys.executable, "-c", SERVER], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.send_signal(signal.SIGKILL)
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_tensors_cross_unchanged():
    tensors = [torch.rand(3, 4).T, torch.arange(5)[1::2], torch.tensor(True), torch.rand(2, requires_grad=True)]
    for before, after in zip(tensors, pickle.loads(pickled(tensors)), strict=True):
        assert (after.dtype, after.requires_grad) == (before.dtype, before.requires_grad)
        assert torch.equal(before, after)


def test_a_large_job_waits_for_training_and_then_takes_the_idle_workers_memory(tmp_path):
    def large(_):
        yield from room_for(2 * WORKER_BYTES)
        eventually(lambda: not worker.is_running())
        yield 1.0, "done"

    pool = Pool(1)
    training = watched(pool, gate := tmp_path / "gate")
    eventually(lambda: training.result)
    worker = psutil.Process(training.result[1])
    pool.watch(job := pool.job(large, 0), Viewer())
    eventually(lambda: pool.place_of(job) == 1)
    gate.touch()
    assert job.finished.wait(120)
    assert (training.result[0], job.result) == ("last", "done")
    (tmp_path / "next").touch()
    assert watched(pool, tmp_path / "next").finished.wait(120)


@portable
def located(settings):
    _, seconds = settings
    deadline = time.thread_time() + seconds
    while time.thread_time() < deadline:
        yield 0.5, None
    yield 1.0, os.getpid()


def test_a_crowded_server_sends_quick_portable_jobs_to_a_worker_and_keeps_slow_ones():
    def place(seconds):
        pool.watch(job := pool.job(located, (next(names), seconds)), Viewer())
        assert job.finished.wait(120)
        return job.result

    def held(_):
        may_end.wait()
        yield 1.0, None

    pool, names, may_end = Pool(4), itertools.count(), threading.Event()
    assert place(0) == os.getpid()
    for number in range(4):
        pool.watch(pool.job(held, number), Viewer())
    eventually(lambda: place(0) != os.getpid())
    assert place(0.6) == os.getpid()
    may_end.set()
