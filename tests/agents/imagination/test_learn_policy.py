"""`learn_policy` as a caller meets it. How well it learns is in the Imagination page's claims."""

import itertools

import gymnasium as gym
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.agents.control.agent import KIND
from mbrl_core.agents.control.history import History
from mbrl_core.agents.imagination.background import highest_value, value_unit
from mbrl_core.agents.imagination.learn_policy import PolicyRun, of_numbers
from mbrl_core.formats.weights_file import read_weights, write_weights
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.chunks import completed

QUICK = {"imagined_steps": 100, "rollout_length": 3, "explore": False}
SMALL = QUICK | {"members": 2, "hidden": 4}


def actions_of(agent, env):
    observation, actions = env.reset(seed=1)[0], []
    agent.reset()
    for _ in range(5):
        actions.append(agent.act(observation))
        observation = env.step(actions[-1])[0]
    return np.array(actions)


@pytest.mark.parametrize(
    ("name", "options"),
    [("Pendulum-v1", SMALL), ("CartPole-v1", SMALL | {"method": "mbpo"}), ("mbrl/PixelPendulum-v0", QUICK)],
)
def test_it_takes_just_its_real_steps_and_acts_alike_once_saved_and_loaded(name, options, tmp_path):
    env = gym.wrappers.RecordEpisodeStatistics(gym.make(name))
    agent = mb.learn_policy(env, 20, **options)
    assert sum(env.length_queue) + env.episode_lengths * (not agent.data.terminated[-1]) == 20
    agent.save(path := tmp_path / "agent.safetensors")
    loaded, actions = mb.load_agent(path), actions_of(agent, env)
    assert all(env.action_space.contains(each) for each in actions)
    assert np.array_equal(actions_of(loaded, env), actions)
    assert repr(loaded) == "<PolicyAgent from 20 steps, acting by a policy learned in its model>"
    assert loaded.table() == agent.table()

    facts, arrays = read_weights(path, KIND)
    write_weights(path, KIND, facts, {key: each for key, each in arrays.items() if not key.startswith("actor")})
    with pytest.raises(ValueError, match="is damaged"):
        mb.load_agent(path)


def test_the_budget_is_spent_exactly_and_a_finished_agent_needs_no_model_to_act(monkeypatch):
    env, counts = gym.make("Pendulum-v1"), []
    run = PolicyRun(env, of_numbers(env, 44, 1, 4), 0, "dreamer", 2, 500, False)
    history = History(0)
    run.background.note = lambda batch: counts.append((len(history.data().rewards), batch.rollouts.rewards.numel()))
    agent = completed(run.work(history))
    assert counts == [(32, 1000), (40, 1000), *[(44, 1000)] * 20]
    for method in ("imagine", "follow"):
        monkeypatch.setattr(agent.model, method, None)
    assert np.array_equal(actions_of(agent, env), actions_of(agent.checkpoints[44], env))
    assert not np.array_equal(actions_of(agent, env), actions_of(agent.checkpoints[25], env))


@pytest.mark.parametrize("method", ["dreamer", "mbpo"])
def test_the_last_model_gets_a_new_actor_and_critic(method):
    env, networks = gym.make("Pendulum-v1"), []
    run = PolicyRun(env, of_numbers(env, 44, 1, 4), 0, method, 2, 500, False)
    learner = run.background.learner
    run.background.note = lambda batch: networks.append((learner.critic, learner.actor.network.parameters))
    agent = completed(run.work(History(0)))
    kept = [[a is b for a, b in zip(*pair, strict=True)] for pair in itertools.pairwise(networks)]
    assert kept == [[True, True], [False, False], *[[True, True]] * 19]
    assert agent.actor is learner.actor


@pytest.mark.parametrize(
    ("rewards", "unit", "highest"),
    [([1, 1, 1], 3, 100), ([-1, -3, -2], 6, 0), ([-0.1, 0, 90], 30, 90), ([1000, 1000, 1000], 3000, 100_000)],
)
def test_the_critics_unit_and_bound_follow_the_rewards(rewards, unit, highest):
    data = Transitions(None, None, np.array(rewards, float), None, np.array([False, False, True]), None)
    assert (value_unit(data), highest_value(data)) == pytest.approx((unit, highest))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("FrozenLake-v1", {}, "env must have a Box observation"),
        ("Pendulum-v1", {"method": "ppo"}, "method must be one of dreamer, mbpo"),
        ("Pendulum-v1", {"rollout_length": 0}, "rollout_length must be a whole number from 1 to 200"),
        ("Pendulum-v1", {"imagined_steps": 0}, "imagined_steps must be a whole number from 1"),
        ("Pendulum-v1", {"real_steps": 0}, "real_steps must be a whole number from 1"),
        ("Pendulum-v1", {"explore": "yes"}, "explore must be True or False"),
        ("mbrl/PixelPendulum-v0", {"members": 2}, "frames get a latent model"),
    ],
)
def test_what_it_cannot_do_is_refused(name, options, words):
    with pytest.raises(ValueError, match=words):
        mb.learn_policy(gym.make(name), **options)
