import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import exact_values, mdp_from, random_mdps

import mbrl_core as mb


def walk(mdp, policy):
    state, terminated, steps = int(mdp.start_states[0]), False, 0
    while not terminated and steps < 10 * mdp.n_states:
        _, state, _, terminated = mdp.outcomes(state, policy[state])[0]
        steps += 1
    return steps


def test_the_dyna_maze_takes_fourteen_steps():
    mdp = mb.DYNA_MAZE.mdp()
    best = mb.value_iteration(mdp, gamma=0.95)
    assert best.start_value == pytest.approx(0.95**13, rel=1e-12)
    assert walk(mdp, best.policy) == 14
    assert best.q.max(axis=1) == pytest.approx(best.v)


@given(random_mdps(), st.floats(0, 0.99))
def test_the_policy_earns_the_values_and_nothing_beats_it(mdp, gamma):
    best = mb.value_iteration(mdp, gamma)
    assert exact_values(mdp, best.policy, gamma) == pytest.approx(best.v, abs=1e-5)
    assert (best.q <= best.v[:, None] + 1e-6).all()


def test_values_too_small_to_notice_still_give_the_way():
    mdp = mb.read_maze("S" + "." * 998 + "G").mdp()
    best = mb.value_iteration(mdp, gamma=0.9)
    assert best.start_value == pytest.approx(0.9**998, rel=1e-9, abs=0)
    assert walk(mdp, best.policy) == 999


def test_without_discount_the_policy_still_arrives():
    mdp = mb.DYNA_MAZE.mdp()
    best = mb.value_iteration(mdp, gamma=1)
    assert best.start_value == 1
    assert walk(mdp, best.policy) < mdp.n_states


def test_without_discount_a_free_loop_holds_no_false_hope():
    wait, bait, trap = [(1, 0, 0, False)], [(1, 1, 1, False)], [(1, 1, -10, True)]
    assert mb.value_iteration(mdp_from([[wait, bait], [trap, trap]]), gamma=1).start_value == 0


def test_endless_reward_without_discount_is_refused():
    with pytest.raises(ValueError, match="gamma must be below 1"):
        mb.value_iteration(mdp_from([[[(1, 0, 1, False)]]]), gamma=1)


def test_a_goal_out_of_reach_is_worth_nothing():
    assert not np.any(mb.value_iteration(mb.read_maze("S.#G").mdp()).v)
