"""Compile the pages' kernels before anyone waits for them, without importing torch."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
from mbrl_core.experiments.search_run import record_search
from mbrl_core.experiments.search_settings import SearchPageSettings
from mbrl_core.experiments.situation import GAMES, PositionSettings
from mbrl_core.planning.puct import Guide, grow_guided, open_roots
from mbrl_core.planning.tree import plant


class _Indifferent:
    def __init__(self, moves: int) -> None:
        self._moves = moves

    def evaluate(self, features: Any) -> Any:
        return np.zeros((len(features), self._moves + 1), np.float32)


def _first_window(run: Iterator[tuple[float, Any]]) -> None:
    *_, (_, recording) = run
    recording.window(0, 1)


def _guided_search(name: str) -> None:
    game, start = PositionSettings(game=name).world_and_start()
    guide = Guide(_Indifferent(game.n_moves), trust=0.5)
    grow_guided(open_roots(plant(game, [start], [0], 1), game, guide), game, guide, 1, 1)


def _jobs() -> list[Callable[[], None]]:
    """In the order in which viewers are likely to need them."""
    dyna, sweeping = (record_dyna(DynaSettings(agent=agent, episodes=1)) for agent in ("dyna", "sweeping"))
    runs: list[Any] = [dyna, *(record_search(SearchPageSettings(game=game)) for game in GAMES), sweeping]
    guided = [partial(_guided_search, name) for name in ("connect-four", "tic-tac-toe", "go")]
    return [*(partial(_first_window, run) for run in runs), *guided]


_compiling = threading.Event()
is_compiling = _compiling.is_set


def compile_kernels() -> None:
    _compiling.set()
    for job in _jobs():
        job()
    _compiling.clear()


if __name__ == "__main__":
    compile_kernels()
