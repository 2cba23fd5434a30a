import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import exact_values, mdp_from, random_mdps

import mbrl_core as mb


@pytest.fixture(params=[mb.value_iteration, mb.policy_iteration], scope="module")
def solve(request):
    return request.param


def walk(mdp, policy):
    state, terminated, steps = int(mdp.start_states[0]), False, 0
    while not terminated and steps < 10 * mdp.n_states:
        _, state, _, terminated = mdp.outcomes(state, policy[state])[0]
        steps += 1
    return steps


def test_the_dyna_maze_takes_fourteen_steps(solve):
    mdp = mb.DYNA_MAZE.mdp()
    best = solve(mdp, gamma=0.95)
    assert best.start_value == pytest.approx(0.95**13, rel=1e-12)
    assert walk(mdp, best.policy) == 14
    assert best.q.max(axis=1) == pytest.approx(best.v)


@given(mdp=random_mdps(), gamma=st.floats(0, 0.99))
def test_the_policy_earns_the_values_and_nothing_beats_it(solve, mdp, gamma):
    best = solve(mdp, gamma)
    assert exact_values(mdp, best.policy, gamma) == pytest.approx(best.v, abs=1e-5)
    assert (best.q <= best.v[:, None] + 1e-6).all()


def test_values_too_small_to_notice_still_give_the_way(solve):
    mdp = mb.read_maze("S" + "." * 998 + "G").mdp()
    best = solve(mdp, gamma=0.9)
    assert best.start_value == pytest.approx(0.9**998, rel=1e-9, abs=0)
    assert walk(mdp, best.policy) == 999


def test_without_discount_the_policy_still_arrives(solve):
    mdp = mb.DYNA_MAZE.mdp()
    best = solve(mdp, gamma=1)
    assert best.start_value == 1
    assert walk(mdp, best.policy) < mdp.n_states


def test_without_discount_a_free_loop_holds_no_false_hope(solve):
    wait, bait, trap = [(1, 0, 0, False)], [(1, 1, 1, False)], [(1, 1, -10, True)]
    assert solve(mdp_from([[wait, bait], [trap, trap]]), gamma=1).start_value == 0


def test_endless_reward_without_discount_is_refused(solve):
    with pytest.raises(ValueError, match="gamma must be lower"):
        solve(mdp_from([[[(1, 0, 1, False)]]]), gamma=1)


def test_a_goal_out_of_reach_is_worth_nothing(solve):
    assert not np.any(solve(mb.read_maze("S.#G").mdp()).v)


def test_without_discount_staying_for_free_beats_paying_to_leave(solve):
    assert solve(mdp_from([[[(1, 0, -1, True)], [(1, 0, 0, False)]]]), gamma=1).start_value == 0


def test_equal_actions_do_not_keep_it_going(solve):
    thirds = [(1 / 3, 0, 0.1, False), (1 / 3, 0, 0.2, False), (1 / 3, 0, 0.3, False)]
    assert solve(mdp_from([[thirds, thirds[::-1]]]), 0.9).start_value == pytest.approx(2)


@given(random_mdps(), st.floats(0, 0.95))
def test_both_iterations_and_planning_to_quiescence_agree(mdp, gamma):
    best = mb.value_iteration(mdp, gamma)
    assert mb.policy_iteration(mdp, gamma).q == pytest.approx(best.q, abs=1e-6)
    # Every state is a start and every action is tried, so planning reaches every pair.
    anywhere = mdp._replace(
        start_states=np.arange(mdp.n_states, dtype=np.int32), start_probability=np.full(mdp.n_states, 1 / mdp.n_states)
    )
    planner = mb.Learner(model="true", expected=True, planning_steps=100, gamma=gamma, epsilon=1, alpha=1e-12)
    assert mb.learn(anywhere, planner, steps=3000, max_episode_steps=1).q == pytest.approx(best.q, abs=1e-6)


@given(random_mdps(), st.floats(0, 0.99), st.integers(0, 99))
def test_evaluating_a_policy(mdp, gamma, seed):
    policy = np.random.default_rng(seed).integers(mdp.n_actions, size=mdp.n_states)
    assert mb.evaluate_policy(mdp, policy, gamma).v == pytest.approx(exact_values(mdp, policy, gamma), abs=1e-5)
