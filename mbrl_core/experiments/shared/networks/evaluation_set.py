"""Tic-tac-toe, solved, to score a network by. Training never sees it."""

import functools

import numpy as np
from numpy.typing import NDArray

from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.search.minimax import solve
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tree import init_trees, root_edges, root_visits
from mbrl_core.runtime.cache import cached
from mbrl_core.worlds.game import legal_moves, play
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe

EVALUATION_SIMULATIONS = 16
_GAME = TicTacToe()


@functools.cache
def evaluation_set() -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Every tic-tac-toe position in which some move is a mistake, and which of its moves are optimal."""
    waiting, answers = [_GAME.start()], {}
    for position in waiting:
        if (key := tuple(position.tolist())) in answers or not legal_moves(_GAME, position):
            continue
        answers[key] = solve(_GAME, position, 10**6) or {}
        for move in answers[key]:
            waiting.append(position.copy())
            play(_GAME, waiting[-1], move)
    hard = {key: values for key, values in answers.items() if len(set(values.values())) > 1}
    optimal = [[values.get(move) == max(values.values()) for move in range(9)] for values in hard.values()]
    return np.array(list(hard)), np.array(optimal)


@cached
def optimal_shares(network: PolicyValueNetwork) -> tuple[float, float]:
    """Of the policy head's first choice, and of a short search's."""
    (positions, optimal), evaluator = evaluation_set(), Evaluator(network)
    trees = expand_roots(
        init_trees(_GAME, positions, list(range(len(positions))), EVALUATION_SIMULATIONS, 9), _GAME, evaluator
    )
    (roots, edges), priors = root_edges(trees), np.zeros(optimal.shape)
    priors[roots, trees.nodes["move"][edges]] = trees.nodes["prior"][edges]
    visits = root_visits(run_puct(trees, _GAME, evaluator, 2**0.5, EVALUATION_SIMULATIONS))
    alone, searched = (float(optimal[np.arange(len(optimal)), by.argmax(axis=1)].mean()) for by in (priors, visits))
    return alone, searched
