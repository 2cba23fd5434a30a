import functools
from typing import NamedTuple

import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.planning.search.result import result_of
from mbrl_core.planning.search.tree import init_trees
from mbrl_core.planning.search.uct import SearchConfig, run_uct
from mbrl_core.worlds.game import CHANCE, FIRST, OVER, position_after


def test_uct_keeps_the_minimax_value_in_tic_tac_toe():
    unfinished = {}

    @functools.cache
    def value_for_x(board):
        state = unfinished[board]
        return (min if state.current_player() else max)(value_after(state, move) for move in state.legal_actions())

    def value_after(state, move):
        child = state.child(move)
        if child.is_terminal():
            return child.returns()[0]
        unfinished.setdefault(str(child), child)
        return value_for_x(str(child))

    start = pyspiel.load_game("tic_tac_toe").new_initial_state()
    unfinished[str(start)] = start
    assert [value_after(start, move) for move in range(9)] == [0] * 9
    kept = [
        value_after(state, mb.mcts(mb.TicTacToe(), state.history(), 10_000, seed=seed).action) == value_for_x(board)
        for seed, (board, state) in enumerate(unfinished.items())
    ]
    assert len(kept) == 4520
    assert np.mean(kept) >= 0.999


def test_rollouts_are_uniform():
    values = [mb.mcts(mb.TicTacToe(), simulations=9, seed=seed).values.mean() for seed in range(5000)]
    assert np.mean(values) == pytest.approx(0.584921 - 0.288095, abs=0.015)


def test_each_player_plays_for_itself():
    assert mb.mcts(mb.TicTacToe(), [0, 4, 1], 2000).action == 2
    found = mb.mcts(mb.ConnectFour(), [0, 6, 0, 6, 1, 6, 1], 2000)
    assert (found.action, found.values[6]) == (6, 1)


def test_a_draw_is_worth_nothing():
    assert mb.mcts(mb.TicTacToe(), [0, 4, 8, 1, 7, 6, 2, 5], 10).values.tolist() == [0] * 9


def test_the_first_move_tried_is_not_always_the_same():
    assert {mb.mcts(mb.ConnectFour(), simulations=1, seed=seed).action for seed in range(80)} == set(range(7))


@given(st.integers(1, 3000), st.floats(0, 20), st.integers(0, 99))
def test_every_simulation_is_counted_once(simulations, c, seed):
    found = mb.mcts(mb.ConnectFour(), [3] * 6, simulations, c, seed)
    assert found.visits.sum() == simulations
    assert found.visits[3] == 0
    assert found.visits[found.action] == found.visits.max()
    assert np.abs(found.values).max() <= 1


def test_a_batch_equals_the_same_searches_one_by_one():
    game, openings = mb.ConnectFour(), [[], [3], [0, 1, 0]]
    # Sized for too few simulations, so the pool has to grow on the way.
    trees = run_uct(
        init_trees(game, [position_after(game, moves) for moves in openings], [0, 1, 2], 5),
        game,
        SearchConfig(1.0),
        500,
    )
    for tree, moves in enumerate(openings):
        alone = mb.mcts(game, moves, 500, 1.0, seed=tree)
        assert np.array_equal(result_of(trees, tree).visits, alone.visits)
        assert np.array_equal(result_of(trees, tree).values, alone.values)


class Gamble(NamedTuple):
    """Move 0 takes a sure 0.2. Move 1 tosses a coin for +1 or -1."""

    heads: float
    n_moves: int = 2
    max_length: int = 2

    def start(self):
        return np.array([FIRST])

    def player(self, position):
        return position[0]

    def legal_moves(self, position, moves):
        moves[0], moves[1] = 0, 1
        return 2

    def chances(self, position, odds):
        odds[0], odds[1] = self.heads, 1 - self.heads

    def play(self, position, move):
        was_chance = position[0] == CHANCE
        position[0] = OVER if was_chance or move == 0 else CHANCE
        return 1.0 - 2 * move if was_chance else 0.2 * (1 - move)


def test_chance_outcomes_are_averaged_and_not_chosen():
    assert mb.mcts(Gamble(0.5), simulations=5000).action == 0
    found = mb.mcts(Gamble(0.8), simulations=20_000)
    assert found.action == 1
    assert found.values == pytest.approx([0.2, 0.6], abs=0.02)
