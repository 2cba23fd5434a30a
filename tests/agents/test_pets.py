import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env

import mbrl_core as mb
from mbrl_core.agents.control.acting import acting, episode_returns
from mbrl_core.agents.control.pets import ensemble_learner, fit_times
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.tasks import TrueModel, task_of

QUICK = mb.Planning(horizon=4, plans=16, rounds=2)


def random_transitions(env, count):
    source = acting(env, Controller(None, env.observation_space, Actions(env.action_space), QUICK, 0), 0)
    return Transitions.stacked([next(source)[0] for _ in range(count)])


def one_step(model, transitions):
    return model.imagine(torch.from_numpy(transitions.observation), torch.from_numpy(transitions.action)[None], None)


def mean_return(env, agent, episodes):
    return np.mean(completed(episode_returns(env, agent, episodes, 100)))


@pytest.mark.parametrize(
    ("name", "options", "slack"),
    [
        ("Pendulum-v1", {}, 1e-4),
        ("Pendulum-v1", {"g": 4.0}, 1e-4),
        ("CartPole-v1", {}, 1e-4),
        ("mbrl/River-v0", {}, 0.03),
        ("MountainCar-v0", {}, 1e-5),
        ("MountainCarContinuous-v0", {}, 1e-5),
        ("Acrobot-v1", {}, 1e-4),
    ],
)
def test_the_true_model_is_the_environment(name, options, slack):
    env = gym.make(name, **options)
    transitions = random_transitions(env, 600)
    trajectories = one_step(TrueModel(env, task_of(env)), transitions)
    assert trajectories.states[0, 0].numpy() == pytest.approx(transitions.next_observation, abs=slack)
    assert trajectories.rewards[0, 0].numpy() == pytest.approx(transitions.reward, abs=slack)
    assert np.array_equal(
        transitions.terminated,
        np.zeros(600)
        if trajectories.termination_probabilities is None
        else trajectories.termination_probabilities[0, 0] > 0.5,
    )


def test_the_river_is_a_proper_environment():
    env = gym.make("mbrl/River-v0")
    check_env(env.unwrapped, skip_render_check=True)
    assert random_transitions(env, 200).observation[:, 0].max() < 0


def test_the_pendulum_is_swung_up_after_200_real_steps():
    calls = []
    env = gym.wrappers.TransformAction(gym.make("Pendulum-v1"), lambda action: calls.append(1) or action, None)
    agent = mb.learn_control(env, real_steps=200, seed=0)
    assert len(calls) == 200
    assert mean_return(env, agent, 3) > -300  # random actions get about -1,200


def test_terminations_are_learned_and_time_limits_are_not():
    env = gym.make("CartPole-v1")
    agent, transitions = mb.learn_control(env, 300, aggregate=False), random_transitions(env, 600)
    ends = one_step(agent.model, transitions).termination_probabilities[0].mean(0).numpy()
    assert ends[transitions.terminated].mean() > 10 * ends[~transitions.terminated].mean()
    assert mean_return(gym.make("CartPole-v1", max_episode_steps=100), agent, 2) == 100
    assert (
        one_step(mb.learn_control(env, 50, aggregate=False, reward="learned").model, transitions).rewards == 1
    ).all()
    river = gym.make("mbrl/River-v0")
    assert (
        one_step(
            mb.learn_control(river, 100, aggregate=False).model, random_transitions(river, 5)
        ).termination_probabilities
        is None
    )


def test_a_wrapper_that_changes_the_reward_has_it_learned():
    plain = gym.make("mbrl/River-v0")
    flipped = gym.wrappers.TransformReward(gym.make("mbrl/River-v0"), lambda reward: -100 * reward)
    given, learned = (mb.learn_control(env, 100, aggregate=False).model for env in (plain, flipped))
    assert given.reward
    assert not learned.reward
    transitions = random_transitions(flipped, 40)
    assert one_step(learned, transitions).rewards[0].mean(0).numpy() == pytest.approx(transitions.reward, rel=0.05)


def test_a_reward_of_ones_own_is_followed():
    env = gym.make("mbrl/River-v0")
    agent = mb.learn_control(env, 50, reward=lambda before, action, after: after[:, 1], planning=QUICK)
    assert np.mean([agent.act([-0.85, 0])[1] for _ in range(8)]) > 0.7


class Shaped(gym.Env):
    """Odd shapes, large units, and actions that do not count from 0."""

    observation_space, action_space = (
        gym.spaces.Box(-np.inf, np.inf, (2, 2), np.float64),
        gym.spaces.Discrete(3, start=-1),
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = np.array([[self.np_random.uniform(-4e3, 4e3), 5.0], [0, 0]])
        return self.seen, {}

    def step(self, action):
        self.seen[0, 0] += 1000 * action  # in place, as environments often do
        return self.seen, -abs(self.seen[0, 0]), False, False, {}


def test_any_box_and_discrete_environment_can_be_learned():
    env = gym.wrappers.TimeLimit(Shaped(), 10)
    agent = mb.learn_control(env, 75, planning=QUICK)
    for place, action in ((3000, -1), (-3000, 1)):
        agent.reset()
        assert agent.act([[place, 5], [0, 0]]) == action
    with pytest.raises(ValueError, match=r"observation must be finite numbers of shape \(2, 2\)"):
        agent.act([1, 2])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"observation_space": gym.spaces.Discrete(4)}, "must have a Box observation"),
        ({"observation_space": gym.spaces.Box(0, 1, (64, 64))}, "at most 1,000 numbers"),
        ({"action_space": gym.spaces.MultiBinary(2)}, "Discrete actions or a bounded Box"),
        ({"action_space": gym.spaces.Box(-np.inf, np.inf, (1,))}, "bounded Box"),
    ],
)
def test_other_spaces_are_refused(change, words):
    with pytest.raises(ValueError, match=words):
        mb.learn_control(type("Odd", (Shaped,), change)())


def test_fits_come_often_at_first_and_always_at_the_end():
    assert fit_times(200) == [25, 50, 75, 100, 150, 200]
    assert (fit_times(10), fit_times(60), fit_times(60, aggregate=False)) == ([10], [25, 50, 60], [60])
    assert len(fit_times(100_000)) < 40


def test_a_learned_reward_is_never_better_than_the_best_one_seen():
    generator = np.random.default_rng(0)
    before, pushes = generator.uniform(-1, 0, (60, 3)), generator.uniform(-1, 1, (60, 1)).astype(np.float32)
    never = np.zeros(60, bool)
    data = Transitions(
        observation=before,
        action=pushes,
        reward=before[:, 0],
        next_observation=before,
        terminated=never,
        is_first=~never,
    )
    model = completed(ensemble_learner(gym.make("Pendulum-v1"), 2, 8, "learned").fit(data, 0))
    rewards = model.imagine(torch.ones(3), torch.zeros(1, 1, 1), None).rewards
    assert rewards.max().item() == pytest.approx(data.reward.max())
