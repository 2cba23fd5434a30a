import numpy as np
import pytest
from tables import mdp_from

import mbrl_core as mb

MAZE = mb.DYNA_MAZE.mdp()

# Steps in episodes 2, 3, 5, 10, 25 and 50 of the Dyna maze: (mean, standard deviation) of 3,000 runs.
EPISODES = [2, 3, 5, 10, 25, 50]
REFERENCE = {
    0: [(682, 610), (503, 429), (265, 210), (132, 104), (25.1, 18), (17.9, 3.8)],
    5: [(150, 68), (62.0, 38), (23.4, 12), (17.1, 2.7), (16.8, 2.5), (16.7, 2.4)],
    50: [(39.3, 9.6), (17.6, 3.5), (17.0, 3.3), (17.0, 3.4), (16.8, 2.8), (16.6, 2.6)],
}


@pytest.mark.parametrize("n", REFERENCE)
def test_the_dyna_maze_matches_the_reference_table(n):
    lengths = np.array([mb.dyna_q(MAZE, n, seed=seed).episode_lengths for seed in range(3000)])
    assert lengths[:, 0].mean() == pytest.approx(868.7, abs=3.5 * lengths[:, 0].std() / 3000**0.5)
    for episode, (mean, spread) in zip(EPISODES, REFERENCE[n], strict=True):
        rounding = 0.5 if mean > 100 else 0.05
        assert lengths[:, episode - 1].mean() == pytest.approx(mean, abs=3.5 * spread * (2 / 3000) ** 0.5 + rounding)


def test_the_first_episode_is_the_same_for_every_n():
    for seed in range(5):
        assert len({mb.dyna_q(MAZE, n, 1, seed=seed).episode_lengths[0] for n in (0, 5, 50)}) == 1


def test_ties_do_not_go_to_the_first_action():
    exits = mdp_from([[[(1, 0, 0, True)]] * 4])
    firsts = [mb.dyna_q(exits, 0, 1, epsilon=0, seed=seed).model.n_outcomes for seed in range(2000)]
    assert np.mean(firsts, axis=0) == pytest.approx([0.25] * 4, abs=0.035)


def test_the_direct_update_is_counted():
    assert mb.dyna_q(MAZE, 5, 1, max_episode_steps=10).updates == 60


def test_a_time_limit_is_not_a_termination():
    for terminated, value in [(False, 10), (True, 1)]:
        loop = mdp_from([[[(1, 0, 1, terminated)]]])
        run = mb.dyna_q(loop, 0, 400, alpha=1, gamma=0.9, max_episode_steps=1)
        assert run.q[0, 0] == pytest.approx(value)
        assert run.truncated.all() != terminated


def test_a_chain_by_hand():
    chain = mdp_from([[[(1, 1, 0, False)]], [[(1, 1, 1, True)]]])
    assert mb.dyna_q(chain, 0, 1, alpha=0.5, gamma=0.9).q[:, 0].tolist() == [0, 0.5]
    assert mb.dyna_q(chain, 0, 2, alpha=0.5, gamma=0.9).q[:, 0].tolist() == [0.225, 0.75]


def test_enough_exploring_and_planning_find_the_optimal_values():
    run = mb.dyna_q(MAZE, 50, 40, alpha=1, epsilon=1)
    tried = run.model.n_outcomes.reshape(-1, 4) > 0
    assert tried.sum() == 46 * 4
    assert run.q[tried] == pytest.approx(mb.value_iteration(MAZE).q[tried])


def test_a_run_ends_when_the_goal_is_out_of_reach():
    run = mb.dyna_q(mb.read_maze("S.#G").mdp(), 5, 3)
    assert run.truncated.tolist() == [True] * 3
