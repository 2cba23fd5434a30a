"""Timing, and the rows of the table."""

import contextlib
import multiprocessing
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import psutil

from mbrl_core.runtime.workers import usable_cores


class Row(NamedTuple):
    work: str
    ours: str
    other: str  # the peer or baseline, and its figure
    result: float | None
    target: str = ""  # such as ">= 2"

    def __str__(self) -> str:
        figure, verdict = "" if self.result is None else f"{self.result:,.2f}", ""
        if self.target and self.result is not None:
            relation, bound = self.target.split()
            is_met = self.result >= float(bound) if relation == ">=" else self.result <= float(bound)
            verdict = "" if is_met else " MISSED"
        return f"| {self.work} | {self.ours} | {self.other} | {figure} | {self.target}{verdict} |"


def milliseconds(*seconds: float) -> str:
    return " / ".join(f"{1000 * each:,.{0 if each > 0.01 else 1 if each > 0.001 else 2}f}" for each in seconds) + " ms"


def median_seconds(*contenders: Callable[[int], Any], repeats: int = 9, enough_seconds: float = 10) -> list[float]:
    """Each is called with a seed. They take turns, so that a busy moment slows all of them alike."""
    times: list[list[float]] = [[] for _ in contenders]
    for seed in range(repeats):
        for contender, taken in zip(contenders, times, strict=True):
            start = time.perf_counter()
            contender(seed)
            taken.append(time.perf_counter() - start)
        if sum(map(sum, times)) > enough_seconds:
            break
    return [statistics.median(taken) for taken in times]


def megabytes(pid: int) -> float:
    """The proportional set size of a process and of all that it has started."""
    total = 0
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def _one_thread() -> None:
    import torch

    torch.set_num_threads(1)


def on_all_cores(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Each call has a process, and one thread, to itself."""
    with multiprocessing.get_context("spawn").Pool(usable_cores(), _one_thread) as pool:
        return pool.starmap(function, cases, chunksize=1)
