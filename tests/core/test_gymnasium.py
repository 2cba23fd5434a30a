import gymnasium as gym
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.world_catalogue import MAZES


@pytest.mark.parametrize("solve", [mb.value_iteration, mb.policy_iteration])
def test_known_values(solve):
    assert solve(mb.from_gymnasium(gym.make("FrozenLake-v1")), 0.99).start_value == pytest.approx(0.542026, abs=1e-6)
    assert solve(mb.from_gymnasium(gym.make("FrozenLake-v1")), 1).start_value == pytest.approx(14 / 17, abs=1e-6)
    assert solve(mb.from_gymnasium(gym.make("CliffWalking-v1")), 1).start_value == -13


def test_our_cliff_is_gymnasiums():
    ours, theirs = MAZES["cliff"].maze.mdp(step_cost=1), mb.from_gymnasium(gym.make("CliffWalking-v1"))
    assert all(ours.outcomes(s, a) == theirs.outcomes(s, a) for s in range(37) for a in range(4))


@pytest.mark.parametrize(
    ("name", "gamma"),
    [("FrozenLake-v1", 0.99), ("FrozenLake-v1", 1), ("CliffWalkingSlippery-v1", 0.98), ("Taxi-v4", 0.9)],
)
def test_the_policy_earns_in_the_real_environment_what_was_predicted(name, gamma):
    env = gym.make(name).unwrapped
    best, returns = mb.value_iteration(mb.from_gymnasium(env), gamma), []
    for seed in range(1000):
        (state, _), total, weight, terminated = env.reset(seed=seed), 0, 1, False
        while not terminated:
            state, reward, terminated, _, _ = env.step(best.policy[state])
            total, weight = total + weight * reward, weight * gamma
        returns.append(total)
    assert np.mean(returns) == pytest.approx(best.start_value, abs=3.5 * np.std(returns) / 1000**0.5)


class Own(gym.Env):
    def __init__(self, first_outcomes):
        self.observation_space, self.action_space = gym.spaces.Discrete(3), gym.spaces.Discrete(1)
        # The goal, state 1, is not absorbing.
        self.P = [[first_outcomes], [[(1.0, 0, 100, False)]], [[]]]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 2 * int(self.np_random.random() < 0.25), {}


def test_repeats_are_summed_endings_honoured_and_the_start_found():
    mdp = mb.from_gymnasium(Own([(0.25, 1, 1, True), (0.5, 1, 3, True), (0.25, 1, 1, True), (0, 2, 9, False)]))
    assert mdp.outcomes(0, 0) == [(0.5, 1, 1, True), (0.5, 1, 3, True)]
    assert mb.value_iteration(mdp).start_value == pytest.approx(0.75 * 2, abs=0.03)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (Own([(0.5, 1, 0, True)]), r"P\[0\]\[0\] has probabilities"),
        (Own([(1, 3, 0, True)]), "a next state that does not exist"),
        (Own([(1, 1, np.nan, True)]), "a reward that is not finite"),
        (Own([(1, 1, 0)]), r"P\[0\]\[0\] must be a list of"),
        (Own([(1, "goal", 0, True)]), "must list numbers"),
        (gym.make("CartPole-v1"), "no transition table"),
        (gym.make("Taxi-v4", fickle_passenger=True), "fickle passenger"),
        (gym.wrappers.TransformReward(gym.make("FrozenLake-v1"), abs), "wrapped in TransformReward"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(env, message):
    with pytest.raises(ValueError, match=message):
        mb.from_gymnasium(env)
