import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from benchmarks.latent import widening
from mbrl_core.agents.control.pixel_training import REAL_STEPS, UPDATES
from mbrl_core.agents.pretrained import PIXEL_NAMES, shipped
from mbrl_core.experiments.latent.episodes import random_episode
from mbrl_core.experiments.latent.probes import probes_of
from mbrl_core.experiments.latent.run import BeliefRecording, SteerRecording, record_dream
from mbrl_core.experiments.latent.settings import LatentSettings, shipped_checkpoints
from mbrl_core.models.dynamics.latent import Gaussian
from mbrl_core.models.dynamics.latent_training import sequence_starts
from mbrl_core.runtime.chunks import finished
from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS, pixel_env
from pages.shell.charts.latent import baselines_compared, sizes_compared


def frame_at(env, angle, spin, torque=0.0):
    env.reset(seed=0)
    env.unwrapped._pendulum.state, env.unwrapped._pendulum.last_u = np.array([angle, spin]), torque
    return env.unwrapped._seen()[0]


@pytest.mark.parametrize("variant", PIXEL_VARIANTS)
def test_each_variant_is_a_proper_environment(variant):
    check_env(pixel_env(variant).unwrapped, skip_render_check=True)
    assert pixel_env(variant).reset(seed=0)[0].shape == (32, 32)


def test_it_is_gymnasiums_pendulum():
    seen, plain = gym.make("mbrl/PixelPendulum-v0", noise=0.1, distractor=True), gym.make("Pendulum-v1")
    seen.reset(seed=3), plain.reset(seed=3)
    for torque in np.random.default_rng(0).uniform(-2, 2, (200, 1)).astype(np.float32):
        (_, *ours, info), (observation, *theirs, _) = seen.step(torque), plain.step(torque)
        assert ours == theirs
        assert [np.cos(info["state"][0]), np.sin(info["state"][0]), info["state"][1]] == pytest.approx(
            observation, abs=1e-5
        )


def test_a_frame_shows_the_angle_alone_and_the_screen_hides_even_that():
    plain, screened = pixel_env("plain"), pixel_env("screen")
    assert np.array_equal(frame_at(plain, 1.0, 5.0, 2.0), frame_at(plain, 1.0, -5.0, -2.0))
    assert frame_at(plain, 0, 0)[:12].sum() > 0 == frame_at(plain, 0, 0)[20:].sum()
    assert np.array_equal(frame_at(screened, 1.8, 0), frame_at(screened, 2.4, 0))
    assert not np.array_equal(frame_at(screened, -1.8, 0), frame_at(screened, -2.4, 0))


@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=6), wanted=st.integers(1, 12))
def test_no_sequence_crosses_a_reset_and_none_is_missed(lengths, wanted):
    is_first = np.concatenate([np.arange(length) == 0 for length in lengths])
    starts, length = sequence_starts(is_first, wanted)
    assert len(starts) == sum(max(each - length + 1, 0) for each in lengths) > 0
    assert not any(is_first[start + 1 : start + length].any() for start in starts)


def test_the_divergence_is_torchs():
    a, b = (Gaussian(*torch.rand(2, 5, 3, generator=torch.Generator().manual_seed(seed)) + 0.1) for seed in (0, 1))
    theirs = torch.distributions.kl_divergence(torch.distributions.Normal(*a), torch.distributions.Normal(*b))
    assert torch.allclose(a.kl_from(b), theirs.sum(-1), atol=1e-5)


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


def test_the_shipped_belief_knows_the_velocity_and_its_dreams_beat_the_baselines():
    probes = probes_of(LatentSettings().model, "plain")
    assert probes.from_belief.explained > 0.9
    assert probes.from_frame.explained < 0.2
    assert probes.errors["dream"][14] < 0.6 * min(probes.errors["last frame"][14], probes.errors["mean frame"][14])


def test_the_shipped_belief_widens_behind_the_screen_and_tightens_after():
    before, behind, after = widening(episodes=8)
    assert behind > 2 * max(before, after)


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


def test_steering_gives_the_dream_and_the_real_system_the_same_torques():
    def last_frames(torque):
        tables = SteerRecording(LatentSettings(steered=(torque,) * 12)).window(0, 12).tables
        assert np.array_equal(tables["real"]["pixel"][:1024], random_episode("plain", 0).frames[8].ravel())
        return [tables[name]["pixel"][-1024:].astype(float) for name in ("real", "dream")]

    (real, dream), (other_real, _) = last_frames(2), last_frames(-2)
    assert np.abs(dream - real).sum() < 0.5 * np.abs(dream - other_real).sum()


def test_the_belief_counts_its_hidden_frames_and_every_episode_starts_near_rest():
    for seed in range(4):
        steps = BeliefRecording(LatentSettings(variant="screen", seed=seed)).tables["steps"]
        assert steps["hidden"].any()
        assert np.array_equal(steps["hiddenFor"], steps["hidden"] * (np.append(0, steps["hiddenFor"][:-1]) + 1))
    assert max(abs(pixel_env("plain").reset(seed=seed)[1]["state"][1]) for seed in range(100)) <= 1


def test_the_dreams_are_measured_against_the_last_frame_seen():
    tables = finished(record_dream(LatentSettings(close=5))).tables
    real, dreams = tables["real"]["pixel"].reshape(81, 1, -1) / 255, tables["dreams"]["pixel"].reshape(76, 3, -1) / 255
    frozen, rollout = (np.square(guess - real[5:]).sum(axis=2) for guess in (real[5], dreams))
    assert tables["openLoop"]["frozen"] == pytest.approx(frozen[:, 0])
    assert tables["openLoop"]["dreams"] == pytest.approx(rollout.mean(axis=1))


def test_the_captions_follow_their_charts():
    assert sizes_compared([2, 8, 32], [0.2, 0.1, 0.15]).endswith(
        "8 numbers: 0.100, against 0.200 with 2 and 0.150 with 32."
    )
    assert sizes_compared([2, 8, 32], [0.2, 0.1, 0.05]).endswith("32 numbers: 0.050, against 0.200 with 2.")
    trained, untrained = (probes_of(LatentSettings(stage=stage).model, "plain") for stage in (UPDATES, 20))
    assert "at all 30 horizons" in baselines_compared(trained)
    assert "at none of these 30 horizons" in baselines_compared(untrained)


def test_an_unbounded_observation_is_refused():
    with pytest.raises(ValueError, match="bounded Box"):
        mb.learn_from_pixels(gym.make("CartPole-v1"))
