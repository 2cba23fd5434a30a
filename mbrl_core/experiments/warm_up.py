"""Compile the pages' kernels before anyone waits for them, without importing torch."""

import contextlib
import threading
from typing import Any

import numpy as np
from numba.core import event

from mbrl_core.agents.self_play.game_batch import GameBatch, features_of
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.experiments.rollouts.run import RolloutSettings, record_rollouts
from mbrl_core.experiments.saved import experiment
from mbrl_core.experiments.shared.search.own_games import OWN_GAMES
from mbrl_core.experiments.shared.search.root_position import GAMES, PositionSettings
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.planning.search.minimax import solve
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tree import init_trees
from mbrl_core.runtime.chunks import Chunks, finished

_compiling = threading.Event()
is_compiling = _compiling.is_set  # as against loading what an earlier start compiled


class _Lookout(event.Listener):
    def on_start(self, _: Any) -> None:
        _compiling.set()

    on_end = on_start


class _Indifferent:
    def __init__(self, moves: int) -> None:
        self._moves = moves

    def evaluate(self, features: Any) -> Any:
        return np.zeros((len(features), self._moves + 1), np.float32)


class _IndifferentModel(_Indifferent):
    representation = prediction = _Indifferent.evaluate

    def dynamics(self, hidden: Any, moves: Any) -> Any:
        return hidden


def _show(run: Chunks[Any]) -> None:
    finished(run).window(0, 1)


def _in_order_of_need() -> None:
    for name in list(OWN_GAMES)[:1]:  # they all share one kernel
        with contextlib.suppress(ValueError):  # a fault in the game is for its page to report
            finished(record_search(SearchPageSettings(game=name, simulations=1)))
    _show(record_dyna(DynaSettings(episodes=1)))
    for name in GAMES:
        _show(record_search(SearchPageSettings(game=name)))
    _show(record_dyna(DynaSettings(agent="sweeping", episodes=1)))
    experiment("models", {"solver": "policy-iteration"})
    experiment("compare", {"learners": [["none", "none", "reinforce", False, 0, 0.1]], "seeds": 1, "episodes": 1})
    experiment("compare", {"for": "solved", "seeds": 1})
    experiment("mcts", {"moves": [0, 4], "reuse": True})
    for name in GAMES:
        _show(record_rollouts(RolloutSettings(game=name, rounds=1)))
        if name != "table":
            _compile_for_networks(*PositionSettings(game=name).world_and_start())
    experiment("uncertainty", {"tab": "plan", "model": "process"})
    experiment("compare", {"world": "abg", "simulations": 5, "seeds": 1, "episodes": 1})


def _compile_for_networks(game: Any, start: Any) -> None:
    for evaluator in (
        Evaluator(_Indifferent(game.n_moves), value_weight=0.5),
        Evaluator(_IndifferentModel(game.n_moves)),
    ):
        run_puct(expand_roots(init_trees(game, [start], [0], 1), game, evaluator), game, evaluator, 1, 1)
    features_of(game, start[None])
    solve(game, start, 1)
    GameBatch(game, [(start, [])]).play(np.zeros(1, np.int64), np.zeros(1, np.int64))


def compile_kernels() -> None:
    try:
        with event.install_listener("numba:compile", _Lookout()):
            _in_order_of_need()
    finally:
        _compiling.clear()


if __name__ == "__main__":
    compile_kernels()
