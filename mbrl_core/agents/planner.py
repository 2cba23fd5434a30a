"""A player that plans each move when it comes: at random, by rollouts, by tree search, or by a user's function."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mbrl_core import checks
from mbrl_core.planning.search.config import Function, SearchConfig, move_by
from mbrl_core.planning.search.learned_rules import is_model
from mbrl_core.planning.search.mcts import (
    MAX_PUCT_SIMULATIONS,
    MAX_SIMULATIONS,
    check_network,
    own_functions,
    puct_evaluator,
)
from mbrl_core.planning.search.puct import expand_roots, running_puct
from mbrl_core.planning.search.result import FINAL_MOVES, result_of
from mbrl_core.planning.search.reuse import reroot
from mbrl_core.planning.search.rollout import estimating, rollout_policy
from mbrl_core.planning.search.tree import TreeBatch, init_trees
from mbrl_core.planning.search.uct import EXPANSIONS, running_uct
from mbrl_core.runtime.chunks import Work, completed
from mbrl_core.worlds.game import Game, Position, legal_moves

METHODS = {"mcts": "Tree search", "rollout": "Rollouts", "random": "Random play"}


@dataclass(frozen=True)
class Planner:
    """`simulations` is the budget for one move. Rollouts share it evenly among the legal moves, one each at least."""

    method: str = "mcts"
    simulations: int = 1000
    c: float = 2**0.5
    rollout: str | Function = "random"
    final: str = "visits"
    temperature: float = 1.0
    reuse: bool = False
    network: Any = None  # makes the tree search PUCT
    expand: str = "one"
    score: Function | None = None  # this, `evaluator` and a `rollout` function are as in `mcts`
    evaluator: Function | None = None

    def __post_init__(self) -> None:
        checks.one_of("method", self.method, METHODS)
        checks.whole_number(
            "simulations", self.simulations, 1, MAX_SIMULATIONS if self.network is None else MAX_PUCT_SIMULATIONS
        )
        checks.number("c", self.c, 0)
        own_functions(self.score, self.rollout, self.evaluator, self.network)
        checks.one_of("expand", self.expand, EXPANSIONS)
        checks.one_of("final", self.final, FINAL_MOVES)
        checks.number("temperature", self.temperature, 0)
        checks.instance("reuse", self.reuse, bool, "True or False")
        if self.reuse and is_model(self.network):
            raise ValueError("reuse cannot go with a MuZero network, whose every search starts from the real position")
        for name in ("network", "score", "evaluator"):
            if getattr(self, name) is not None and self.method != "mcts":
                raise ValueError(f'{name} guides a tree search, so method must be "mcts"')


def runs_own_code(planner: Planner | Function) -> bool:
    return callable(planner) or any(map(callable, (planner.score, planner.rollout, planner.evaluator)))


class Player:
    """One planner in one game. It keeps its own tree, and shares it with nobody."""

    def __init__(self, game: Game, planner: Planner | Function, generator: np.random.Generator) -> None:
        self.game, self.planner, self.generator = game, planner, generator
        self._network = None if callable(planner) or planner.network is None else check_network(planner.network, game)
        self._trees: TreeBatch | None = None
        self._searched_after = 0  # how many moves had been made then

    def choose(self, position: Position, moves: list[int]) -> int:
        """`moves` are the players' moves that led to `position`."""
        return completed(self.choosing(position, moves))

    def choosing(self, position: Position, moves: list[int]) -> Work[int]:
        game, planner, seed = self.game, self.planner, int(self.generator.integers(2**63))
        if callable(planner):
            return move_by(planner, game, position)
        if planner.method != "mcts":
            legal = legal_moves(game, position)
            if planner.method == "random":
                return legal[seed % len(legal)]
            rollouts, policy = max(planner.simulations // len(legal), 1), rollout_policy("rollout", planner.rollout)
            return (yield from estimating(game, position, rollouts, policy, seed)).action
        if self._trees is None:
            trees = init_trees(game, [position], [seed], planner.simulations)
        else:
            trees = reroot(self._trees, game, moves[self._searched_after :], position, seed, planner.simulations)
        own = own_functions(planner.score, planner.rollout, planner.evaluator, self._network)
        if puct := puct_evaluator(game, position, self._network, own):
            trees = expand_roots(trees, game, puct)
            trees = yield from running_puct(trees, game, puct, planner.c, planner.simulations, own=own)
        else:
            config = SearchConfig(float(planner.c), planner.expand == "all", planner.rollout == "heuristic")
            visits = int(trees.nodes["visits"][0]) + planner.simulations
            trees = yield from running_uct(trees, game, config, visits, own=own)
        self._trees, self._searched_after = trees if planner.reuse else None, len(moves)
        self.result = result_of(trees, 0, planner.final, planner.temperature)
        return self.result.action
