"""Model-based control: collect, fit, plan, and again.

    Act at random for a while
    Repeat:
        Fit a model to all the real steps so far
        Act by planning with it for a while, and add those steps to the data

A planner goes where the model promises most, which is often where it knows least. Its own steps put that right.
"""

from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, cast

import gymnasium
import numpy as np

from mbrl_core import checks
from mbrl_core.dynamics import Model
from mbrl_core.models.dynamics.ensemble import EnsembleLearner
from mbrl_core.models.dynamics.experience import Steps
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import checked_reset, checked_step
from mbrl_core.worlds.control.tasks import Reward, task_of

Env = gymnasium.Env[Any, Any]

MAX_REAL_STEPS, MAX_OBSERVED = 100_000, 1000
_BETWEEN_FITS = 25  # at least; later, a quarter of the data


class Learner(Protocol):
    def fit(self, steps: Steps, seed: int) -> Generator[float, None, Model]: ...


class Fitting(NamedTuple):
    share: float  # 1 once the controller has the new model


def acting(env: Env, controller: Controller, seed: int) -> Iterator[tuple[Steps, bool]]:
    """Episode after episode: each step, and whether its episode is now over."""
    observation, is_over = checked_reset(env, seed), True
    while True:
        if is_first := is_over:
            controller.reset()
        after, reward, terminated, truncated = checked_step(env, controller.act(observation))
        assert controller.action is not None
        step = Steps(observation, controller.action.numpy().copy(), reward, after, terminated, is_first)
        yield step, (is_over := terminated or truncated)
        observation = checked_reset(env) if is_over else step.next_observation


def fit_times(real_steps: int, aggregate: bool = True) -> list[int]:
    times = [_BETWEEN_FITS] if aggregate else [real_steps]
    while times[-1] < real_steps:
        times.append(times[-1] + max(times[-1] // 4 // _BETWEEN_FITS, 1) * _BETWEEN_FITS)
    return [*times[:-1], real_steps]


def learning(
    env: Env, controller: Controller, learner: Learner, times: Sequence[int], seed: int
) -> Iterator[Steps | Fitting]:
    """Takes times[-1] real steps, and gives the controller a new model at each of the `times`."""
    steps: list[Steps] = []
    source = acting(env, controller, seed)
    for time in times:
        while len(steps) < time:
            steps.append(next(source)[0])
            yield steps[-1]
        fit = learner.fit(Steps.stacked(steps), seed)
        try:
            while True:
                yield Fitting(min(next(fit), 0.99))
        except StopIteration as end:
            controller.model = end.value
        yield Fitting(1.0)
    controller.reset()


def episode_returns(env: Env, controller: Controller, episodes: int, seed: int) -> Generator[None, None, list[float]]:
    """Of fresh episodes, whose starts depend on the seed alone. Pauses after each step."""
    returns = [0.0] * episodes
    for episode in range(episodes):
        for step, is_over in acting(env, controller, seed + episode):
            returns[episode] += step.reward
            yield
            if is_over:
                break
    return returns


def check_env(env: Env) -> Actions:
    checks.instance("env", env, gymnasium.Env, "a Gymnasium environment")
    if not (hasattr(env, "observation_space") and hasattr(env, "action_space")):
        raise ValueError("env must set observation_space and action_space")
    space = env.observation_space
    if not isinstance(space, gymnasium.spaces.Box):
        raise ValueError(f"env must have a Box observation, not {space}; for a table of states use from_gymnasium")
    if np.prod(space.shape) > MAX_OBSERVED:
        raise ValueError(f"env must show at most {MAX_OBSERVED:,} numbers, not {space.shape}")
    return Actions(env.action_space)


def ensemble_learner(env: Env, members: int, hidden: int, reward: Reward | str | None) -> EnsembleLearner:
    actions, task, space = check_env(env), task_of(env), cast(gymnasium.spaces.Box, env.observation_space)
    members, hidden = checks.whole_number("members", members, 1, 100), checks.whole_number("hidden", hidden, 1, 1024)
    if callable(reward):
        return EnsembleLearner(space, actions, members, hidden, reward)
    if reward not in (None, "learned"):
        raise ValueError(
            f'reward must be "learned" or a function of (observations, actions, next ones), not {reward!r:.60}'
        )
    # A wrapper may have changed what the task pays or shows.
    is_listed = reward is None and task and space.shape == env.unwrapped.observation_space.shape
    return EnsembleLearner(
        space, actions, members, hidden, task.reward if task and is_listed else None, is_doubted=True
    )


@one_thread()
def learn_control(
    env: Env,
    real_steps: int = 200,
    seed: int = 0,
    *,
    reward: Reward | str | None = None,
    members: int = 5,
    hidden: int = 32,
    aggregate: bool = True,
    planning: Planning = Planning(),  # noqa: B008 (it is frozen)
) -> Controller:
    """Learn a model in so many calls of `env.step`, and return an agent that plans with it."""
    learner, seed = ensemble_learner(env, members, hidden, reward), checks.seed(seed)
    times = fit_times(checks.whole_number("real_steps", real_steps, 1, MAX_REAL_STEPS), aggregate)
    controller = Controller(
        None,
        env.observation_space,
        learner.actions,
        checks.instance("planning", planning, Planning, "a Planning"),
        seed,
    )
    for _ in learning(env, controller, learner, times, seed):
        pass
    return controller
