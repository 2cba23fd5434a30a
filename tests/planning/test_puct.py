import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.agents.self_play.game_batch import GameBatch, draw_moves, features_of, random_opening
from mbrl_core.models.policy_value import PolicyValueNetwork
from mbrl_core.planning.search.puct import Evaluator, add_root_noise, expand_roots, run_puct
from mbrl_core.planning.search.reuse import with_subtrees
from mbrl_core.planning.search.tree import init_trees, root_edges, root_visits
from mbrl_core.worlds.game import OVER, legal_moves, play, position_after, sign
from mbrl_core.worlds.games.features import symmetries

GAMES = {"tic-tac-toe": mb.TicTacToe(), "connect-four": mb.ConnectFour(), "go-5": mb.Go(5)}


class Fixed:
    """A network that gives one answer to everything."""

    def __init__(self, priors, value=0.0):
        self.answer = np.append(np.log(np.add(priors, 1e-30)), value).astype(np.float32)

    def evaluate(self, features):
        return np.tile(self.answer, (len(features), 1))


def searched(game, moves, evaluator, simulations, seed=0):
    trees = expand_roots(init_trees(game, [position_after(game, moves)], [seed], simulations), game, evaluator)
    return run_puct(trees, game, evaluator, 1.41, simulations)


def plain_puct(game, position, network, simulations, c):
    """The paper's search, by recursion on dictionaries."""

    def visit(position, node):
        if not node:
            answer, legal = network.evaluate(features_of(game, position[None]))[0], legal_moves(game, position)
            priors = torch.from_numpy(answer[legal]).softmax(0).tolist()
            node |= {
                move: {"P": prior, "N": 0, "W": 0.0, "below": {}} for move, prior in zip(legal, priors, strict=True)
            }
            return sign(game.player(position)) * float(answer[-1])
        total = max(sum(edge["N"] for edge in node.values()) + (node is not root), 1)
        scores = {m: e["W"] / max(e["N"], 1) + c * e["P"] * total**0.5 / (1 + e["N"]) for m, e in node.items()}
        move, after = max(scores, key=scores.get), position.copy()
        result = play(game, after, move)
        result += 0 if game.player(after) == OVER else visit(after, node[move]["below"])
        node[move]["N"] += 1
        node[move]["W"] += sign(game.player(position)) * result
        return result

    root = {}
    for _ in range(simulations + 1):
        visit(position, root)
    return root


@pytest.mark.parametrize("name", GAMES)
def test_the_search_equals_a_plain_recursive_one(name):
    game, network = GAMES[name], mb.pretrained(name, generation=2)
    found = mb.mcts(game, [0, 4], 300, 1.41, network=network)
    for move, edge in plain_puct(game, position_after(game, [0, 4]), network, 300, 1.41).items():
        assert found.visits[move] == edge["N"]
        assert (found.values[move], found.priors[move]) == pytest.approx(
            (edge["W"] / max(edge["N"], 1), edge["P"]), abs=1e-5
        )
    assert found.visits.sum() == 300
    assert found.action == found.visits.argmax()


@pytest.mark.parametrize("name", GAMES)
def test_a_batched_search_equals_the_same_searches_one_by_one(name):
    game, network, generator = GAMES[name], mb.pretrained(name), np.random.default_rng(0)
    openings = [random_opening(game, length % 8, generator) for length in range(24)]
    trees = expand_roots(
        init_trees(game, [position for position, _ in openings], list(range(24)), 60), game, Evaluator(network)
    )
    together = root_visits(run_puct(trees, game, Evaluator(network), 2**0.5, 60))
    alone = [mb.mcts(game, moves, 60, seed=seed, network=network).visits for seed, (_, moves) in enumerate(openings)]
    assert np.array_equal(together, alone)


@given(seed=st.integers(0, 2**32))
def test_the_first_pick_follows_the_prior(seed):
    trees = searched(mb.ConnectFour(), [], Evaluator(Fixed([0.1, 0.8, 0.1, 0, 0, 0, 0])), 1, seed)
    assert root_visits(trees)[0].tolist() == [0, 1, 0, 0, 0, 0, 0]


def test_search_overrules_a_prior_that_would_lose():
    visits = root_visits(searched(mb.TicTacToe(), [0, 4, 1], Evaluator(Fixed([0, 0, 0.05, 0.95, 0, 0, 0, 0, 0])), 3000))
    assert visits.argmax() == 2


def test_the_heads_can_be_switched_off():
    game, biased = mb.TicTacToe(), Fixed([0.92, *[0.01] * 8], value=0.5)
    assert searched(game, [], Evaluator(biased, uses_policy=False), 1).children(0)["prior"] == pytest.approx(1 / 9)
    values = {
        value_weight: {
            round(
                searched(game, [], Evaluator(biased, value_weight=value_weight), 1, seed).children(0)["value"].sum(), 6
            )
            for seed in range(60)
        }
        for value_weight in (1, 0.5, 0)
    }
    assert values == {1: {-0.5}, 0.5: {-0.75, -0.25, 0.25}, 0: {-1, 0, 1}}


def test_a_low_temperature_does_not_overflow():
    visits = np.tile([1600, 800, 0], (3000, 1))
    assert not draw_moves(visits, 0.01, np.random.default_rng(0)).any()
    assert np.bincount(draw_moves(visits, 1, np.random.default_rng(0)), minlength=3) / 3000 == pytest.approx(
        [2 / 3, 1 / 3, 0], abs=0.03
    )


def test_root_noise_is_for_legal_moves_at_the_root_and_only_when_asked():
    game, network = mb.TicTacToe(), mb.pretrained("tic-tac-toe")
    plain, again, noisy = (
        mb.mcts(game, [4, 0], 50, seed=seed, network=network, noise=noise) for seed, noise in ((0, 0), (1, 0), (0, 1.0))
    )
    assert plain.priors == pytest.approx(again.priors)
    assert not noisy.priors[[4, 0]].any()
    added = (noisy.priors - 0.75 * plain.priors) / 0.25
    assert (added.min(), added.sum()) == pytest.approx((0, 1), abs=1e-5)
    assert added != pytest.approx(plain.priors, abs=0.01)


def test_a_reused_subtree_keeps_its_visits_and_gets_fresh_noise():
    game, evaluator, generator = mb.ConnectFour(), Evaluator(Fixed([1 / 7] * 7)), np.random.default_rng(0)
    batch, both = GameBatch(game, [(game.start(), [])] * 2), np.arange(2)
    trees = expand_roots(batch.init_trees(both, 100, generator), game, evaluator)
    add_root_noise(trees, 1.0, generator)
    trees = run_puct(trees, game, evaluator, 1.41, 100)
    moves, (roots, edges) = root_visits(trees).argmax(axis=1), root_edges(trees)
    batch.play(both, moves)
    kept = with_subtrees(
        batch.init_trees(both, 100, generator), trees, edges[trees.nodes["move"][edges] == moves[roots]]
    )
    assert np.array_equal(root_visits(kept).sum(axis=1) + 1, root_visits(trees).max(axis=1))
    assert kept.children(0)["prior"] == pytest.approx(1 / 7)
    add_root_noise(kept, 1.0, generator)
    assert len({tuple(sorted(each.children(tree)["prior"])) for each in (trees, kept) for tree in both}) == 4


@pytest.mark.parametrize(("name", "count"), [("tic-tac-toe", 8), ("connect-four", 2), ("go-5", 8)])
@given(seed=st.integers(0, 2**32), length=st.integers(0, 30))
def test_a_symmetry_turns_the_board_and_the_moves_alike(name, count, seed, length):
    game = GAMES[name]
    position, moves = random_opening(game, length, np.random.default_rng(seed))
    assert len({tuple(each.features) for each in symmetries(game)}) == count
    for features, order in symmetries(game):
        turned = position_after(game, np.argsort(order)[moves].tolist())
        assert np.array_equal(features_of(game, turned[None])[0], features_of(game, position[None])[0][features])


def test_the_go_network_is_told_of_a_ko_and_a_pass():
    game, ko = mb.Go(5), [6, 7, 10, 13, 16, 17, 0, 11, 12]
    seen, after_pass = (features_of(game, position_after(game, moves)[None])[0] for moves in (ko, [*ko, 25]))
    assert np.flatnonzero(seen[50:75]).tolist() == legal_moves(game, position_after(game, ko))[:-1]
    assert (seen[50 + 11], seen[75], after_pass[75]) == (0, 0, 1)


def test_the_shipped_networks_play_well():
    assert mb.mcts(mb.Go(5), simulations=200, network=mb.pretrained("go-5")).action == 12
    puct = mb.Planner(simulations=50, network=mb.pretrained("connect-four"), reuse=True)
    assert mb.arena(mb.ConnectFour(), puct, mb.Planner(simulations=500), games=20, opening_moves=2).score > 0.7


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: mb.mcts(mb.ConnectFour(), network=mb.pretrained("go-5")), "trained for Go"),
        (
            lambda: mb.mcts(mb.Go(5, 0.5), network=mb.pretrained("go-5")),
            r"komi=7.5\), and cannot play Go\(size=5, komi=0.5",
        ),
        (lambda: mb.mcts(mb.TicTacToe(), network="tic-tac-toe"), "network must be"),
        (lambda: mb.mcts(mb.TicTacToe(), noise=1), "needs a network"),
        (
            lambda: mb.mcts(mb.TicTacToe(), network=PolicyValueNetwork("TicTacToe(opener=0)", [np.zeros((3, 3))] * 4)),
            "other features",
        ),
        (lambda: mb.Planner("random", network=mb.pretrained("go-5")), "method must be"),
        (lambda: mb.pretrained("chess"), "name must be one of"),
        (lambda: mb.pretrained("go-5", generation=3), r"generation must be one of \[0, 1, 2, 4"),
    ],
)
def test_a_network_that_does_not_fit_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()
