"""Stable-Baselines3, marked as it learns: on its default settings, and on those that RL Baselines3 Zoo has tuned."""

import functools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from mbrl_core.worlds.control.env_calls import Env


class Recipe(NamedTuple):
    algorithm: str
    budget: int  # the zoo's, which also sets DQN's schedule of exploration
    between_tests: int
    settings: dict[str, Any]


def _dqn(rate: float, batch: int, buffer: int, starts: int, gamma: float, target: int, **more: Any) -> dict[str, Any]:
    return more | {
        "learning_rate": rate,
        "batch_size": batch,
        "buffer_size": buffer,
        "learning_starts": starts,
        "gamma": gamma,
        "target_update_interval": target,
        "policy_kwargs": {"net_arch": [256, 256]},
    }


# fmt: off
ZOO = {
    "Pendulum-v1": Recipe("SAC", 20_000, 500, {"learning_rate": 1e-3}),
    "MountainCarContinuous-v0": Recipe("SAC", 50_000, 2000, {
        "learning_rate": 3e-4, "buffer_size": 50_000, "batch_size": 512, "ent_coef": 0.1, "train_freq": 32,
        "gradient_steps": 32, "gamma": 0.9999, "tau": 0.01, "learning_starts": 0, "use_sde": True,
        "policy_kwargs": {"log_std_init": -3.67, "net_arch": [64, 64]},
    }),
    "MountainCar-v0": Recipe("DQN", 120_000, 2000, _dqn(
        4e-3, 128, 10_000, 1000, 0.98, 600,
        train_freq=16, gradient_steps=8, exploration_fraction=0.2, exploration_final_eps=0.07,
    )),
    "Acrobot-v1": Recipe("DQN", 100_000, 2000, _dqn(
        6.3e-4, 128, 50_000, 0, 0.99, 250,
        train_freq=4, gradient_steps=-1, exploration_fraction=0.12, exploration_final_eps=0.1,
    )),
    "CartPole-v1": Recipe("DQN", 50_000, 1000, _dqn(
        2.3e-3, 64, 100_000, 1000, 0.99, 10,
        train_freq=256, gradient_steps=128, exploration_fraction=0.16, exploration_final_eps=0.04,
    )),
}
# fmt: on


def _mean_return(learner: Any, make: Callable[[], Env], episodes: range) -> float:
    """Of the episodes with those seeds. They run side by side, as a policy answers twenty about as fast as one."""
    envs, total = [make() for _ in episodes], 0.0
    running = {env: env.reset(seed=seed)[0] for env, seed in zip(envs, episodes, strict=True)}
    while running:
        actions, _ = learner.predict(np.stack(list(running.values())), deterministic=True)
        for env, action in zip(list(running), actions, strict=True):
            running[env], reward, terminated, truncated, _ = env.step(action)
            total += float(reward)
            if terminated or truncated:
                del running[env]
    return total / len(episodes)


def steps_to_score(name: str, score: float, seed: int, episodes: range) -> int | None:
    """The real steps after which the zoo's recipe first has this mean return, or None if its budget runs out."""
    import stable_baselines3

    recipe, make = ZOO[name], functools.partial(gymnasium.make, name)
    algorithm = getattr(stable_baselines3, recipe.algorithm)
    learner = algorithm("MlpPolicy", make(), seed=seed, device="cpu", **recipe.settings)
    has_passed = False

    def goes_on(*_: Any) -> bool:
        nonlocal has_passed
        is_due = learner.num_timesteps % recipe.between_tests == 0
        has_passed = is_due and _mean_return(learner, make, episodes) >= score
        return not has_passed

    learner.learn(recipe.budget, goes_on)
    return learner.num_timesteps if has_passed else None


def model_free_name(env: Env) -> str:
    """SAC takes no discrete actions."""
    return "SAC" if env.action_space.shape else "PPO"


def model_free_curve(
    make: Callable[[], Env], stops: Sequence[int], seed: int, episodes: range
) -> Iterator[tuple[float, float]]:
    """At each stop, the mean return of the episodes with those seeds, and the CPU seconds spent on learning so far."""
    import stable_baselines3

    env, seconds = make(), 0.0
    learner = getattr(stable_baselines3, model_free_name(env))("MlpPolicy", env, seed=seed, device="cpu")
    for stop in stops:
        began = time.process_time()
        learner.learn(stop - learner.num_timesteps, reset_num_timesteps=False)
        seconds += time.process_time() - began
        yield _mean_return(learner, make, episodes), seconds
