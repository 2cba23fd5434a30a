import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS, pixel_env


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
