"""MuZero's search, against a plain recursive one, against minimax, and with the rules taken away."""

import math

import numpy as np
import pytest
from plain_games import Noughts

import mbrl_core as mb
from mbrl_core.agents.self_play.game_batch import GameBatch, features_of, random_opening
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tree import init_trees, root_visits
from mbrl_core.worlds.game import OVER, legal_moves, play, position_after, sign
from mbrl_core.worlds.games.checked_game import checked

GAME = mb.TicTacToe()


class Node:
    """The paper's pseudocode, with an object for each node. `total` is for the player who chose the edge."""

    def __init__(self, prior, unvisited):
        self.prior, self.unvisited, self.visits, self.total, self.children = prior, unvisited, 0, 0.0, {}

    @property
    def q(self):
        return self.total / self.visits if self.visits else self.unvisited

    def expand(self, network, hidden, moves, unvisited):
        self.hidden, (*logits, value) = hidden, network.prediction(hidden)[0].tolist()
        total = sum(math.exp(logits[move]) for move in moves)
        self.children = {move: Node(math.exp(logits[move]) / total, unvisited) for move in moves}
        return value

    def simulate(self, network, c, depth=1):
        """Returns the leaf's value for the player to move here."""
        weight = c * math.sqrt(max(self.visits, 1))
        move, child = max(self.children.items(), key=lambda it: it[1].q + weight * it[1].prior / (1 + it[1].visits))
        if child.children:
            value = -child.simulate(network, c, depth + 1)
        else:
            moves = range(9 if depth < GAME.max_length else 0)
            value = -child.expand(network, network.dynamics(self.hidden, np.array([move])), moves, -1.0)
            child.visits += 1
        child.total += value
        self.visits += 1
        return value


@pytest.mark.parametrize("generation", [0, 4, 16])
@pytest.mark.parametrize("moves", [[], [4, 0], [0, 4, 8, 2]])
def test_it_agrees_with_a_plain_recursive_search(generation, moves):
    network, position, root = mb.pretrained("muzero-tic-tac-toe", generation), position_after(GAME, moves), Node(1, 0)
    root.expand(network, network.representation(features_of(GAME, position[None])), legal_moves(GAME, position), 0.0)
    for _ in range(40):
        root.simulate(network, 2.0)
    found = mb.mcts(GAME, moves, 40, c=2.0, network=network)
    assert {move: found.visits[move] for move in root.children} == {m: n.visits for m, n in root.children.items()}
    assert [found.values[move] for move in root.children] == pytest.approx([n.q for n in root.children.values()])


class Oracle:
    """A model that is exactly right. Its state is the true position, and then the result for the player to move."""

    def representation(self, features):
        raise AssertionError("the test gives the roots their states")

    def dynamics(self, hidden, moves):
        after = hidden.copy()
        for state, move in zip(after, moves, strict=True):
            position = state[:-1].astype(np.int64)
            if GAME.player(position) == OVER:
                state[-1] *= -1
            elif move in legal_moves(GAME, position):
                state[-1] = -sign(GAME.player(position)) * play(GAME, position, move)
                state[:-1] = position
            else:
                state[:-1], state[-1] = position_after(GAME, [0, 3, 1, 4, 2]), 1  # whoever tries that has lost
        return after

    def prediction(self, hidden):
        outputs = np.zeros((len(hidden), 10), np.float32)
        for row, state in zip(outputs, hidden, strict=True):
            if legal := legal_moves(GAME, state[:-1].astype(np.int64)):
                row[:9] = np.where(np.isin(range(9), legal), 0, -20)
        outputs[:, -1] = hidden[:, -1]
        return outputs


@pytest.mark.parametrize("moves", [[0, 4, 1], [0, 3, 1, 4], [4, 0, 8, 2], [0, 1, 4, 8]])
def test_with_a_true_model_it_finds_minimaxs_move(moves):
    position, oracle = position_after(GAME, moves), Oracle()
    oracle.representation = lambda features: np.array([[*position, 0]], np.float32)
    trees = expand_roots(init_trees(GAME, [position], [0], 1), GAME, Evaluator(oracle))
    truth = mb.minimax(GAME, moves)
    assert truth[root_visits(run_puct(trees, GAME, Evaluator(oracle), 4.0, 600))[0].argmax()] == max(truth.values())


class Counted(Noughts):
    calls = 0

    def legal_moves(self):
        Counted.calls += 1
        return super().legal_moves()

    def play(self, move):
        Counted.calls += 1
        super().play(move)

    def result(self):
        Counted.calls += 1
        return super().result()

    def features(self):
        Counted.calls += 1
        return [cell == mark for mark in "XO" for cell in self.cells]


def test_the_rules_are_not_called_below_the_root():
    with checked(Counted()) as (game, _):
        model = Evaluator(MuZeroNetwork.drawn(game, 8, 8, 1, np.random.default_rng(0)))
        trees = expand_roots(init_trees(game, [game.start()], [0], 1), game, model)
        at_the_root = Counted.calls
        trees = run_puct(trees, game, model, 1.5, 300)
        assert at_the_root > 0
        assert Counted.calls == at_the_root
    assert root_visits(trees).sum() == 300


def test_only_the_root_is_held_to_legal_moves():
    found = mb.mcts(GAME, [0, 4, 8], 100, network=mb.pretrained("muzero-tic-tac-toe", 0))
    assert np.flatnonzero(found.priors).tolist() == [1, 2, 3, 5, 6, 7]
    below = found.trees.nodes[7 : found.trees.n_nodes[0]]
    assert below["visits"][np.isin(below["move"], [0, 4, 8])].sum() > 0


def test_a_search_may_go_on_past_the_longest_game():
    found = mb.mcts(GAME, [0, 3, 1, 4], 400, c=0, network=mb.pretrained("muzero-tic-tac-toe"))
    assert found.trees.depths[0] == GAME.max_length
    assert found.visits.sum() == 400


def test_a_batch_of_trees_equals_each_alone():
    network, generator = mb.pretrained("muzero-tic-tac-toe", 8), np.random.default_rng(0)
    batch = GameBatch(GAME, [random_opening(GAME, length % 8, generator) for length in range(24)])
    trees = expand_roots(init_trees(GAME, batch.positions, list(range(24)), 1), GAME, Evaluator(network))
    together = root_visits(run_puct(trees, GAME, Evaluator(network), 2**0.5, 30))
    alone = [mb.mcts(GAME, moves, 30, seed=seed, network=network).visits for seed, moves in enumerate(batch.records)]
    assert (together == alone).all(axis=1).sum() >= 23  # a batch rounds its sums otherwise, which can tip a near tie


def test_a_planner_cannot_keep_its_tree():
    with pytest.raises(ValueError, match="reuse cannot go with a MuZero network"):
        mb.Planner(network=mb.pretrained("muzero-tic-tac-toe"), reuse=True)
