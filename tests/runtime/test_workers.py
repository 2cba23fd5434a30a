import builtins
import io
import os
import signal
import subprocess
import sys
import threading

import pytest

from mbrl_core.runtime import workers
from mbrl_core.runtime.workers import usable_cores, work_through

# The helper is still multiplying when the main thread, which has run out of work, is interrupted.
INTERRUPTED_SCRIPT = """
import signal, sys, threading, time
import torch
from mbrl_core.runtime import workers

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
workers._FIRST_SLICE_SECONDS = 1000
both_began = threading.Barrier(2)

def task():
    both_began.wait()
    if threading.current_thread() is not threading.main_thread():
        for _ in range(int(sys.argv[1])):
            time.sleep(0.2)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        for _ in range(200):
            torch.ones(300, 300) @ torch.ones(300, 300)
        print("helper done", flush=True)
    yield

try:
    list(workers.work_through([task(), task()], 2))
except KeyboardInterrupt:
    print("interrupted", flush=True)
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="this system cannot signal one thread")
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_leaves_no_thread_inside_torch(presses):
    ended = subprocess.run([sys.executable, "-c", INTERRUPTED_SCRIPT, str(presses)], capture_output=True, text=True)
    lines = ended.stdout.splitlines()
    assert (ended.returncode, ended.stderr, sorted(lines)) == (0, "", ["helper done", "interrupted"])
    assert presses == 2 or lines[0] == "helper done"


def test_an_error_stops_the_other_threads(monkeypatch):
    monkeypatch.setattr(workers, "_FIRST_SLICE_SECONDS", 1e9)
    both_began = threading.Barrier(2)

    def task():
        both_began.wait()
        if threading.current_thread() is caller:
            raise ValueError("broken")
        while True:
            yield

    caller, tasks = threading.current_thread(), [task(), task()]
    with pytest.raises(ValueError, match="broken"):
        next(work_through(tasks, 2))
    assert not any(each.gi_running for each in tasks)


def test_a_process_that_is_bound_to_one_core_starts_no_helper(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {5}, raising=False)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    assert usable_cores() == 1
    assert list(work_through([iter([None]) for _ in range(8)]))[-1] == (1.0, 8)


@pytest.mark.parametrize(("quota", "cores"), [("50000", 1), ("250000", 3), ("max", 32)])
def test_a_containers_quota_limits_the_cores(monkeypatch, quota, cores):
    path, exists, opened = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.setattr(os, "cpu_count", lambda: 32)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(32)), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda name: name == path or exists(name))
    monkeypatch.setattr(
        builtins,
        "open",
        lambda name, *rest, **more: io.StringIO(f"{quota} 100000\n") if name == path else opened(name, *rest, **more),
    )
    assert usable_cores() == cores
