"""Slow work is a generator. After each bounded chunk it yields the share done, and its result so far or None."""

import collections
import os
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar, cast

R = TypeVar("R")
Chunks = Iterator[tuple[float, R | None]]
Experiment = Callable[[Any], Chunks[R]]

MOST_SECONDS = float(os.environ.get("MBRL_SECONDS", 300))  # of processor time, for one of a page's experiments


class Finisher(Protocol):
    """Gets an experiment's last result. The app's shares the work between visitors."""

    def __call__(self, experiment: Experiment[R], settings: Any, /) -> R: ...


def finished(chunks: Chunks[R]) -> R:
    [(_, result)] = collections.deque(chunks, maxlen=1)
    return cast(R, result)


def run_here(experiment: Experiment[R], settings: Any, /) -> R:
    return finished(experiment(settings))
