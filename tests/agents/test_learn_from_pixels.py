import functools

import gymnasium as gym
import numpy as np
import pytest
import torch

import mbrl_core as mb
from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pixel_training import REAL_STEPS, UPDATES, pixel_training, read_checkpoints
from mbrl_core.agents.pretrained import PIXEL_NAMES, shipped
from mbrl_core.cli.train import train
from mbrl_core.experiments.latent.settings import shipped_checkpoints
from mbrl_core.formats.weights_file import named, write_weights
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS


class Slider(gym.Env):
    """s' = s + a, seen as a blur on a line. Episodes are so short that one step in five would cross a reset."""

    observation_space, action_space = gym.spaces.Box(0, 1, (16,)), gym.spaces.Box(-1, 1, (1,))

    @staticmethod
    def frame(place):
        return np.exp(-(((np.linspace(-5, 5, 16) - place) / 1.5) ** 2)).astype(np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = self.np_random.uniform(-3, 3)
        return self.frame(self.place), {}

    def step(self, action):
        self.place += action[0]
        return self.frame(self.place), float(action[0] / 2 - abs(self.place) / 4), False, False, {}


def test_a_tiny_task_is_learned_and_each_prediction_follows_its_own_steps_action():
    agent = mb.learn_from_pixels(
        gym.wrappers.TimeLimit(Slider(), 5),
        1500,
        latents=3,
        updates=700,
        aggregate=False,
        planning=mb.Planning(horizon=3),
    )
    model, places = agent.model, np.linspace(-5, 5, 201)
    plans = torch.tensor([[0.9, -0.9, 0.9], [-0.9, 0.9, 0.9]]).T[..., None]
    for start in (-1.0, 0.5):
        trajectories = model.imagine(model.believe(None, None, Slider.frame(start)), plans, None)
        misfits = (
            model.decoded(trajectories.states[:, 0])[:, :, None] - torch.tensor(np.array([*map(Slider.frame, places)]))
        ).square()
        true = start + plans[..., 0].cumsum(0).numpy()
        assert places[misfits.sum(-1).argmin(-1)] == pytest.approx(true, abs=0.25)
        assert trajectories.rewards[:, 0].numpy() == pytest.approx(
            plans[..., 0].numpy() / 2 - np.abs(true) / 4, abs=0.2
        )
    # The terminal value is rough after so little training, and may soften a push. The model alone asks for a full one.
    for objective, least in ((agent.objective, 0), (Objective(), 0.9)):
        agent.objective = objective
        for start in (-2.5, 2.5):
            agent.reset()
            assert agent.act(Slider.frame(start))[0] * -np.sign(start) > least


def test_the_shipped_agent_swings_up_from_pixels():
    env, agent = gym.make("mbrl/PixelPendulum-v0"), mb.pretrained("pixel-pendulum")
    for seed in (0, 1):
        frame, rewards = env.reset(seed=seed)[0], []
        agent.reset()
        for _ in range(100):
            frame, reward, *_ = env.step(agent.act(frame))
            rewards.append(reward)
        assert np.mean(rewards[-10:]) > -0.2


def test_the_agent_behind_the_screen_keeps_the_rod_up():
    env, agent = gym.make("mbrl/PixelPendulum-v0", screen=True), mb.pretrained("pixel-pendulum-screen")
    assert completed(episode_returns(env, agent, 1, 0))[0] > -300


def test_the_shipped_files_are_small_and_from_the_commands_recipe():
    assert sum(shipped(name).stat().st_size for name in PIXEL_NAMES) < 2e6
    assert {
        (shipped_checkpoints(each).real_steps, max(shipped_checkpoints(each).models)) for each in PIXEL_VARIANTS
    } == {(REAL_STEPS, UPDATES)}


def test_every_shipped_agent_has_a_terminal_value_but_not_for_an_earlier_model():
    assert all(mb.pretrained(name).objective.value for name in PIXEL_NAMES)
    early = shipped_checkpoints("plain").agent(100)
    assert (early.objective.value, early.planning) == (None, mb.Planning())


def test_the_command_writes_the_agent_that_was_trained(tmp_path, monkeypatch):
    brief, last = functools.partial(pixel_training, real_steps=20, updates=8, latents=2), []

    def training(*arguments):
        for progress in brief(*arguments):
            last[:] = [progress.result]
            yield progress

    monkeypatch.setattr("mbrl_core.agents.control.pixel_training.pixel_training", training)
    train(["pixel-pendulum-noise", "--out", str(tmp_path)])
    read, states = read_checkpoints(tmp_path / "pixel-pendulum-noise.safetensors"), torch.randn(50, 2)
    assert torch.equal(read.value(states), last[0].value(states))
    frame = np.zeros((32, 32), np.uint8)
    assert read.agent().act(frame) == last[0].agent().act(frame)


def test_a_file_without_a_terminal_value_opens_and_plans_further_ahead(tmp_path):
    model, path = shipped_checkpoints("plain").models[UPDATES], tmp_path / "released.safetensors"
    facts = {"variant": "plain", "shape": model.shape._asdict(), "kept": [4500], "real_steps": 5000, "seconds": 240.0}
    write_weights(path, "latent models, format 1", facts, {"losses": np.ones((225, 5)), **named(4500, model.arrays())})
    agent = read_checkpoints(path).agent()
    assert (agent.objective.value, agent.planning) == (None, mb.Planning())
    assert abs(agent.act(np.zeros((32, 32), np.uint8))[0]) <= 2


def test_live_training_makes_a_model_alone():
    first, *_, last = (each.result for each in pixel_training("plain", 0, 30, 10, every=5))
    assert (list(first.models), len(first.losses), list(last.models), last.value) == ([0], 0, [10], None)


@pytest.mark.parametrize("is_on", [False, True])
def test_exploration_and_the_terminal_value_can_be_turned_off(is_on):
    env = gym.wrappers.TimeLimit(Slider(), 1)  # the shortest sequences that there can be
    agent = mb.learn_from_pixels(env, 20, latents=2, updates=8, aggregate=False, explore=is_on, terminal_value=is_on)
    assert [each is not None for each in agent.objective[:2]] == [is_on, is_on]
    assert (agent.planning == mb.Planning()) != is_on
    assert all(each.isfinite().all() for each in agent.model.parameters())


def test_blank_frames_and_a_constant_reward_give_a_warning():
    env = gym.wrappers.TransformReward(gym.wrappers.TransformObservation(Slider(), np.zeros_like, None), lambda _: 0.0)
    with pytest.warns(UserWarning, match="nothing to aim for"):
        agent = mb.learn_from_pixels(env, 20, updates=8, aggregate=False)
    assert np.isfinite(agent.act(np.zeros(16, np.float32))).all()


def test_an_unbounded_observation_is_refused():
    with pytest.raises(ValueError, match="bounded Box"):
        mb.learn_from_pixels(gym.make("CartPole-v1"))
