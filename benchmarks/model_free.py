"""Stable-Baselines3 on its default settings, marked as it learns."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mbrl_core.worlds.control.env_calls import Env


def model_free_name(env: Env) -> str:
    """SAC takes no discrete actions."""
    return "SAC" if env.action_space.shape else "PPO"


def model_free_curve(make: Any, stops: Sequence[int], seed: int, episodes: range) -> Iterator[tuple[float, float]]:
    """At each stop, the mean return of the episodes with those seeds, and the CPU seconds spent on learning so far."""
    import stable_baselines3

    env, seconds = make(), 0.0
    learner = getattr(stable_baselines3, model_free_name(env))("MlpPolicy", make(), seed=seed, device="cpu")
    for stop in stops:
        began = time.process_time()
        learner.learn(stop - learner.num_timesteps, reset_num_timesteps=False)
        seconds += time.process_time() - began
        returns = np.zeros(len(episodes))
        for at, episode in enumerate(episodes):
            observation, is_over = env.reset(seed=episode)[0], False
            while not is_over:
                observation, reward, *ends, _ = env.step(learner.predict(observation, deterministic=True)[0])
                returns[at], is_over = returns[at] + reward, any(ends)
        yield float(returns.mean()), seconds
