import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv

import mbrl_core as mb
from mbrl_core.experiments.shared.tabular.world_catalogue import MAZES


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
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(env, message):
    with pytest.raises(ValueError, match=message):
        mb.from_gymnasium(env)


def lake(**options):
    return gym.make("FrozenLake-v1", **{"is_slippery": False} | options)


class Changed(gym.Wrapper):
    """`change` gets this wrapper, the action and the inner `step`."""

    def __init__(self, env, change):
        super().__init__(env)
        self.change, self.last, self.steps = change, 0, 0

    def reset(self, **options):
        self.last, info = self.env.reset(**options)
        self.steps = 0
        return self.last, info

    def step(self, action):
        state, reward, terminated = self.change(self, action, lambda action: self.env.step(action)[:3])
        self.last, self.steps = state, self.steps + 1
        return state, reward, terminated, False, {}


def paying(reward):
    def change(wrapper, action, step):
        state, paid, terminated = step(action)
        return state, reward(wrapper, state, paid), terminated

    return change


COST = paying(lambda wrapper, state, paid: paid - 0.1)


class CostlyLake(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 0.1, *rest


class Corridor(gym.Env):
    """Its `step` has the rules written out again, and never reads `P`."""

    def __init__(self, stride=1):
        self.observation_space, self.action_space, self.stride = gym.spaces.Discrete(7), gym.spaces.Discrete(2), stride
        ahead = [(max(state - 1, 0), min(state + 1, 6)) for state in range(7)]
        self.P = [[[(1, to, float(to == 6), to == 6)] for to in row] for row in ahead]

    def reset(self, *, seed=None, options=None):
        self.place = 0
        return 0, {}

    def step(self, action):
        self.place = min(max(self.place + (self.stride if action else -1), 0), 6)
        return self.place, float(self.place == 6), self.place == 6, False, {}


def never_left(wrapper, action, step):
    return COST(wrapper, action, step) if action else (wrapper.last, -1.0, False)


def patched():
    env = lake()
    step = env.step
    env.step = lambda action: (lambda state, reward, *rest: (state, reward - 0.1, *rest))(*step(action))
    return env


def walk_value(env):
    return mb.value_iteration(mb.from_gymnasium(env), 1).start_value


@pytest.mark.parametrize(
    ("make", "value"),
    [
        (lambda: Changed(lake(), COST), 0.4),
        (lambda: CostlyLake(is_slippery=False), 0.4),
        (lambda: gym.wrappers.Autoreset(gym.wrappers.TransformReward(lake(), lambda reward: reward - 0.1)), 0.4),
        (patched, 0.4),
        (lambda: Changed(lake(), never_left), 0.4),
        (lambda: Changed(Corridor(), COST), 0.4),
        (lambda: Changed(gym.make("mbrl/Maze-v0", maze="S.....G"), COST), 0.4),
        (lambda: Changed(lake(), paying(lambda wrapper, state, paid: state - wrapper.last)), 15),  # shaping
        (lambda: gym.wrappers.TransformObservation(lake(), lambda state: 15 - state, gym.spaces.Discrete(16)), 1),
    ],
)
def test_the_table_holds_what_step_really_does(make, value):
    assert walk_value(make()) == pytest.approx(value)


def test_each_outcome_of_a_slippery_step_is_tabulated_however_far_away():
    options = {"map_name": "8x8", "is_slippery": True}
    turned = Changed(lake(**options), lambda wrapper, action, step: COST(wrapper, 3 - action, step))
    ours, plain = mb.from_gymnasium(turned), mb.from_gymnasium(lake(**options))
    for state, action in np.ndindex(64, 4):
        expected = [each._replace(reward=each.reward - 0.1) for each in plain.outcomes(state, 3 - action)]
        assert np.array(ours.outcomes(state, action)) == pytest.approx(np.array(expected))


def sticky(wrapper, action, step):
    return step(0 if wrapper.np_random.random() < 0.01 else action)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gym.wrappers.NormalizeReward(lake()), "step of NormalizeReward depends on earlier steps"),
        (lambda: Changed(lake(), sticky), "chance that is not in P"),
        (lambda: Changed(lake(), paying(lambda wrapper, state, paid: paid - (wrapper.steps > 8))), "earlier steps"),
        (lambda: Changed(lake(), lambda wrapper, action, step: step(action) and step(action)), "several of P's steps"),
        (lambda: gym.wrappers.TransformObservation(lake(), lambda state: state // 2, None), "as one observation"),
        (lambda: Corridor(stride=2), "step of Corridor does not follow P: action 1 in state 0 led to state 2"),
        (lambda: Changed(lake(), paying(lambda *_: np.nan)), "reward must be finite"),
    ],
)
def test_a_step_that_is_no_table_is_refused_with_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        mb.from_gymnasium(make())


def test_the_start_is_where_reset_really_puts_it():
    class Late(FrozenLakeEnv):
        def reset(self, **options):
            super().reset(**options)
            self.s = 14
            return 14, {}

    assert mb.from_gymnasium(Late()).start_states.tolist() == [14]


def test_the_environment_is_left_as_it_was():
    env = gym.wrappers.RecordEpisodeStatistics(gym.wrappers.NormalizeReward(lake(is_slippery=True)))
    env.reset(seed=3)
    env.step(1)
    unstated = Own([(1, 1, 0, True)])
    unstated.reset(seed=3)
    before = pickle.dumps([env, unstated])
    mb.from_gymnasium(unstated)
    with pytest.raises(ValueError, match="NormalizeReward"):
        mb.from_gymnasium(env)
    assert pickle.dumps([env, unstated]) == before


def test_an_action_with_no_outcome_is_no_free_exit():
    env = gym.make("CliffWalking-v1")
    env.unwrapped.P[47][0] = []  # nobody acts at the goal
    assert walk_value(env) == -13
    env.unwrapped.P[24][3] = []
    for each in (env, Changed(env, COST)):
        with pytest.raises(ValueError, match=r"P\[24\]\[3\] lists no outcome"):
            mb.from_gymnasium(each)
