import gymnasium as gym
import numpy as np
import pytest
import torch

import mbrl_core as mb
from mbrl_core.agents.control.pixel_training import REAL_STEPS, UPDATES
from mbrl_core.agents.pretrained import PIXEL_NAMES, shipped
from mbrl_core.experiments.latent.settings import shipped_checkpoints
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
    assert agent.act(Slider.frame(-2.5))[0] > 0.5


def test_the_shipped_agent_swings_up_from_pixels():
    env, agent = gym.make("mbrl/PixelPendulum-v0"), mb.pretrained("pixel-pendulum")
    for seed in (0, 1):
        frame, rewards = env.reset(seed=seed)[0], []
        agent.reset()
        for _ in range(100):
            frame, reward, *_ = env.step(agent.act(frame))
            rewards.append(reward)
        assert np.mean(rewards[-10:]) > -0.2


def test_the_shipped_files_are_small_and_from_the_commands_recipe():
    assert sum(shipped(name).stat().st_size for name in PIXEL_NAMES) < 2e6
    assert {
        (shipped_checkpoints(each).real_steps, max(shipped_checkpoints(each).models)) for each in PIXEL_VARIANTS
    } == {(REAL_STEPS, UPDATES)}


def test_an_unbounded_observation_is_refused():
    with pytest.raises(ValueError, match="bounded Box"):
        mb.learn_from_pixels(gym.make("CartPole-v1"))
