"""Control from pixels: the loop of control.py and the planners of shooting.py, with a latent model."""

from collections.abc import Iterator
from typing import NamedTuple

import gymnasium
import numpy as np

from mbrl_core import checks
from mbrl_core.agents.control.pets import Env, Fitting, learning
from mbrl_core.models.dynamics.experience import Steps
from mbrl_core.models.dynamics.latent import Shape
from mbrl_core.models.dynamics.latent_training import LatentLearner
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions

MAX_PIXELS, MAX_PIXEL_STEPS = 128 * 128, 50_000
_HOLD = 4  # steps: one step of an action moves too few pixels to learn from
_FIT_AT = (0.6, 0.8, 1.0)  # shares of the real steps; those before the first are random


class PixelRun(NamedTuple):
    controller: Controller
    learner: LatentLearner
    events: Iterator[Steps | Fitting]


def pixel_run(
    env: Env, real_steps: int, seed: int, latents: int, updates: int, planning: Planning, aggregate: bool = True
) -> PixelRun:
    space = checks.instance("env", env, gymnasium.Env, "a Gymnasium environment").observation_space
    if not (isinstance(space, gymnasium.spaces.Box) and space.is_bounded() and np.prod(space.shape) <= MAX_PIXELS):
        raise ValueError(f"env must show a bounded Box of at most {MAX_PIXELS:,} numbers, not {space}")
    actions, seed = Actions(env.action_space), checks.seed(seed)
    real_steps = checks.whole_number("real_steps", real_steps, 10, MAX_PIXEL_STEPS)
    sizes = int(np.prod(space.shape)), actions.size, checks.whole_number("latents", latents, 1, 256)
    times = [round(share * real_steps) for share in (_FIT_AT if aggregate else _FIT_AT[-1:])]
    shape = Shape(*sizes, float(space.low.min()), float(space.high.max()))
    learner = LatentLearner(shape, seed, checks.whole_number("updates", updates, 1, 1_000_000), len(times))
    controller = Controller(
        None, space, actions, checks.instance("planning", planning, Planning, "a Planning"), seed, _HOLD
    )
    return PixelRun(controller, learner, learning(env, controller, learner, times, seed))


@one_thread()
def learn_from_pixels(
    env: Env,
    real_steps: int = 5000,
    seed: int = 0,
    *,
    latents: int = 16,
    updates: int = 4500,
    aggregate: bool = True,
    planning: Planning = Planning(),  # noqa: B008 (it is frozen)
) -> Controller:
    """Learn a latent model from frames, actions and rewards, and return an agent that plans in it."""
    run = pixel_run(env, real_steps, seed, latents, updates, planning, aggregate)
    for _ in run.events:
        pass
    return run.controller
