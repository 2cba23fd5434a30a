"""Timing, and the rows of the table."""

import multiprocessing
import os
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Row(NamedTuple):
    work: str
    ours: str
    other: str  # the peer or baseline, and its figure
    result: float
    target: str = ""  # such as ">= 2"

    def __str__(self) -> str:
        verdict = ""
        if self.target:
            relation, bound = self.target.split()
            verdict = (
                "" if (self.result >= float(bound) if relation == ">=" else self.result <= float(bound)) else " MISSED"
            )
        return f"| {self.work} | {self.ours} | {self.other} | {self.result:,.2f} | {self.target}{verdict} |"


def median_seconds(*contenders: Callable[[int], Any], repeats: int = 9) -> list[float]:
    """Ours is first. Each is called with a seed. They take turns, so that a busy moment slows all of them alike."""
    times: list[list[float]] = [[] for _ in contenders]
    contenders[0](repeats)  # ours may have to compile
    for seed in range(repeats):
        for contender, taken in zip(contenders, times, strict=True):
            start = time.perf_counter()
            contender(seed)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def _one_thread() -> None:
    import torch

    torch.set_num_threads(1)


def on_all_cores(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Each call has a process, and one thread, to itself."""
    with multiprocessing.get_context("spawn").Pool(os.cpu_count(), _one_thread) as pool:
        return pool.starmap(function, cases, chunksize=1)
