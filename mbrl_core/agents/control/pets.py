"""PETS: probabilistic ensembles with trajectory sampling (Chua et al. 2018, algorithm 1).

    Collect transitions with a random controller.
    Repeat:
        Fit       a bootstrap ensemble of dynamics models to all the transitions so far.
        Collect   more transitions by model predictive control. At each real step:
                      Sample action sequences, by the cross-entropy method.
                      Propagate a particle through each member, and score each sequence by its mean return.
                      Take the best sequence's first action.

A planner goes where the model promises most, which is often where it knows least. Its own transitions put that right.
The ensemble is in models/dynamics/ensemble.py, and the controller in planning/trajectory/mpc.py.
"""

from collections.abc import Sequence
from typing import Protocol, cast

import gymnasium
import numpy as np

from mbrl_core import checks
from mbrl_core.agents.control.acting import Recorder, acting, collect
from mbrl_core.dynamics import Model
from mbrl_core.models.dynamics.ensemble import EnsembleLearner
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.runtime.chunks import Progress, Work, between, completed
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import Env
from mbrl_core.worlds.control.tasks import Reward, task_of

MAX_REAL_STEPS, MAX_OBSERVED = 100_000, 1000
_BETWEEN_FITS = 25  # at least; later, a quarter of the data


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
    checks.instance("planning", planning, Planning, "a Planning")
    controller = Controller(None, env.observation_space, learner.actions, planning, seed)
    return completed(pets(env, controller, learner, times, seed))


class ModelLearner(Protocol):
    def fit(self, data: Transitions, seed: int) -> Work[Model]: ...


def pets(
    env: Env,
    controller: Controller,
    learner: ModelLearner,
    times: Sequence[int],
    seed: int,
    tape: Recorder | None = None,
) -> Work[Controller]:
    """The loop of the box, with a fit after each of these numbers of real steps. Progress counts real steps."""
    data, experience = list[Transitions](), acting(env, controller, seed, tape)
    for time in times:
        begun, done = len(data) / times[-1], time / times[-1]
        data += yield from between(begun, done, collect(experience, time - len(data)))
        controller.model = yield from between(done, done, learner.fit(Transitions.stacked(data), seed))
        if tape:
            tape.note_model(controller)
        yield Progress(done)
    controller.reset()
    return controller


def fit_times(real_steps: int, aggregate: bool = True) -> list[int]:
    """The numbers of real steps after which the model is fitted."""
    times = [_BETWEEN_FITS] if aggregate else [real_steps]
    while times[-1] < real_steps:
        times.append(times[-1] + max(times[-1] // 4 // _BETWEEN_FITS, 1) * _BETWEEN_FITS)
    return [*times[:-1], real_steps]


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
        space, actions, members, hidden, task.reward if task and is_listed else None, checks_reward=True
    )
