"""Rollouts, minimax, search in single-agent worlds, and the arena."""

import gymnasium as gym
import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python.algorithms.minimax import alpha_beta_search
from scipy import stats
from tables import mdp_from, random_mdps

import mbrl_core as mb
from mbrl_core.agents.arena import Match
from mbrl_core.planning.search.exact_rollouts import exact_ladder
from mbrl_core.planning.search.result import move_probabilities
from mbrl_core.worlds.game import legal_moves, position_after

LAKE = mb.from_gymnasium(gym.make("FrozenLake-v1"))
FOOLING = [8, 6]


def test_rollouts_improve_on_the_random_walk_and_still_fall_short():
    game = mb.as_game(mb.DYNA_MAZE.mdp(), horizon=200)
    ladder = exact_ladder(game, game.start(), "random")
    assert ladder.rollout_policy == pytest.approx(0.0014, abs=5e-5)
    assert ladder[2:] == pytest.approx((0.463, 0.513), abs=5e-4)


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@pytest.mark.parametrize("game", [mb.TicTacToe(), mb.as_game(LAKE, 10, 30)], ids=["game", "world"])
def test_estimates_converge_to_the_rollout_policys_values(game, policy):
    ladder, found = exact_ladder(game, game.start(), policy), mb.rollout(game, rollouts=20_000, policy=policy)
    for move, limit in ladder.limits.items():
        assert found.values[move] == pytest.approx(limit, abs=4 * found.errors[move])
    assert ladder.rollout_policy < ladder.improved_policy <= ladder.optimum + 1e-12


def test_random_tic_tac_toe_exactly():
    game = mb.TicTacToe()
    assert exact_ladder(game, game.start(), "random").rollout_policy == pytest.approx(0.584921 - 0.288095, abs=2e-6)


def test_a_position_that_fools_rollouts_and_not_search():
    game = mb.TicTacToe()
    limits = exact_ladder(game, position_after(game, FOOLING), "random").limits
    assert max(limits, key=limits.get) == mb.rollout(game, FOOLING, 50_000).action == 4
    assert [move for move, value in mb.minimax(game, FOOLING).items() if value == 1] == [0, 2, 5]
    assert {mb.mcts(game, FOOLING, 10_000, seed=seed).action for seed in range(20)} <= {0, 2, 5}


def test_the_heuristic_wins_before_it_blocks():
    game = mb.ConnectFour()
    assert legal_moves(game, position_after(game, [0, 6, 0, 6, 0]), only_sensible=True) == [0]
    assert legal_moves(game, position_after(game, [0, 6, 0, 6, 0, 6, 1]), only_sensible=True) == [6]


@pytest.mark.parametrize(
    ("game", "name", "played"), [(mb.TicTacToe(), "tic_tac_toe", 3), (mb.ConnectFour(), "connect_four", 32)]
)
def test_minimax_agrees_with_open_spiel(game, name, played):
    oracle, rng, checked = pyspiel.load_game(name), np.random.default_rng(0), 0
    while checked < 15:
        state = oracle.new_initial_state()
        while not state.is_terminal() and len(state.history()) < played:
            state.apply_action(rng.choice(state.legal_actions()))
        if not state.is_terminal():
            checked, me = checked + 1, state.current_player()
            exact = {
                move: alpha_beta_search(oracle, state.child(move), maximizing_player_id=me)[0]
                for move in state.legal_actions()
            }
            assert mb.minimax(game, state.history()) == exact


def test_uct_on_frozen_lake_succeeds_near_the_goal_and_fails_from_the_start():
    for seed in range(5):
        found = mb.mcts(mb.as_game(LAKE, state=14, horizon=3), simulations=100_000, seed=seed)
        assert found.values[found.action] == pytest.approx(0.506, abs=0.01)
    assert mb.mcts(mb.as_game(LAKE), simulations=100_000).values.max() < 0.3 * mb.value_iteration(LAKE).start_value


def test_one_slippery_step_meets_all_its_outcomes_by_their_odds():
    tree = mb.mcts(mb.as_game(LAKE, state=9, horizon=1), simulations=12_000).graph()
    for action in tree[0]:
        visits = np.array([tree.nodes[outcome]["visits"] for outcome in tree[action]])
        assert visits / visits.sum() == pytest.approx([1 / 3] * 3, abs=0.04)


def test_a_sure_thing_beats_a_fair_coin():
    coin, sure = [(0.5, 0, 1, True), (0.5, 0, -1, True)], [(1, 0, 0.2, True)]
    assert mb.mcts(mb.as_game(mdp_from([[coin, sure]])), simulations=5000).action == 1


@given(random_mdps(), st.sampled_from([2.0**-10, 2.0**10]), st.sampled_from(["random", "heuristic"]))
def test_the_constant_means_the_same_whatever_the_rewards_scale(mdp, scale, rollout):
    plain, scaled = (
        mb.mcts(mb.as_game(each, horizon=6), simulations=200, rollout=rollout)
        for each in (mdp, mdp._replace(reward=scale * mdp.reward))
    )
    assert np.array_equal(plain.visits, scaled.visits)


def test_rewards_are_discounted_and_a_goal_out_of_reach_ends_the_search():
    chain = mdp_from([[[(1, 1, 1, False)]], [[(0.5, 0, 10, True), (0.5, 1, 10, True)]]])
    assert mb.mcts(mb.as_game(chain, gamma=0.5), simulations=50).values[0] == 6
    assert not mb.mcts(mb.as_game(mb.read_maze("S.#G").mdp()), simulations=500).values.any()


def test_search_on_a_learned_model_believes_it():
    learned = mb.learn(mb.read_maze("S.G").mdp(), mb.Learner(epsilon=1), 20).model
    assert mb.mcts(mb.as_game(learned), simulations=2000).action == 1


def test_final_move_rules():
    assert move_probabilities(np.array([1600, 800]), 0.01) == pytest.approx([1, 0])
    assert move_probabilities(np.array([3, 1, 0]), 1).tolist() == [0.75, 0.25, 0]
    found = mb.mcts(mb.ConnectFour(), simulations=30, final="value")
    assert found.values[found.action] == found.values.max()
    assert len({mb.mcts(mb.ConnectFour(), simulations=200, final="sample", seed=seed).action for seed in range(40)}) > 4


def test_arena_games_are_independent_and_colours_alternate():
    same = mb.Planner(simulations=30, reuse=True)
    match = mb.arena(mb.ConnectFour(), same, same, games=100)
    assert len({tuple(record) for record in match.records}) == 100
    assert match.interval[0] < 0.5 < match.interval[1]
    # A game that the first player won has an odd number of moves.
    won_as_first = [len(record) % 2 == 1 for record in match.records]
    assert all(
        result == 0 or (result > 0) == (first == (game % 2 == 0))
        for game, (result, first) in enumerate(zip(match.results, won_as_first, strict=True))
    )


def test_search_beats_rollouts_and_rollouts_beat_random_play():
    planners = [mb.Planner(simulations=2000), mb.Planner("rollout", 100), mb.Planner("random")]
    for stronger, weaker in [planners[:2], planners[1:]]:
        assert mb.arena(mb.ConnectFour(), stronger, weaker, games=40).interval[0] > 0.5


def test_the_interval_is_wilsons():
    expected = stats.binomtest(7, 10).proportion_ci(method="wilson")
    assert Match(np.array([1] * 7 + [-1] * 3), []).interval == pytest.approx(tuple(expected), abs=1e-6)
