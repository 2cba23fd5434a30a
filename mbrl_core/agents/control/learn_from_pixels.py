"""Control from pixels, after PlaNet (Hafner et al. 2019, algorithm 1).

    Collect transitions with random actions.
    Repeat:
        Fit       the encoder, dynamics, decoder and reward model to sequences of the transitions so far.
        Value     learn a terminal value over the latent states, for the rewards and for novelty.
        Collect   more transitions, exploring and exploiting in turns. At each real step:
                      Update the belief with the new frame, by the encoder.
                      Plan from the belief in the latent space, and take the plan's first action.

That is the loop of pets.py with a latent model, whose loss is in models/dynamics/latent_training.py.
"""

from typing import NamedTuple

import gymnasium
import numpy as np

from mbrl_core import checks
from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.history import History
from mbrl_core.agents.control.pets import LAST_SWEEPS, trained_agent, training, untrained_agent
from mbrl_core.models.dynamics.latent import Shape
from mbrl_core.models.dynamics.latent_training import LatentLearner
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.results import entry_point
from mbrl_core.runtime.chunks import Work
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import Env

MAX_PIXELS, MAX_PIXEL_STEPS = 128 * 128, 50_000
REAL_STEPS, UPDATES, LATENTS = 5000, 4500, 16
HOLD = 4  # steps: one step of an action moves too few pixels to learn from
_FIT_AT = (0.4, 0.6, 0.8, 1.0)  # shares of the real steps; those before the first are random
# A value over many latent numbers needs far more sweeps than one over a few observed ones. With too few its error
# outweighs the small rewards near a goal, and the planner lets go of it. They grow with the effort spent on the model.
_UPDATES_A_SWEEP = 15


@entry_point
@one_thread()
def learn_from_pixels(
    env: Env,
    real_steps: int = REAL_STEPS,
    seed: int = 0,
    *,
    latents: int = LATENTS,
    updates: int = UPDATES,
    aggregate: bool = True,
    explore: bool = True,
    terminal_value: bool = True,
    planning: Planning | None = None,
) -> ControlAgent:
    """Learn a latent model from frames, actions and rewards, and return an agent that plans in it."""
    run = pixel_run(env, real_steps, seed, latents, updates, aggregate, explore, terminal_value, planning)
    return trained_agent(run.work)


class PixelRun(NamedTuple):
    """A run that has yet to be worked through, with its learner and its agent, from which checkpoints can be taken."""

    learner: LatentLearner
    agent: ControlAgent
    work: Work[ControlAgent]


def pixel_run(
    env: Env,
    real_steps: int,
    seed: int,
    latents: int,
    updates: int,
    aggregate: bool = True,
    explore: bool = True,
    terminal_value: bool = True,
    planning: Planning | None = None,
) -> PixelRun:
    learner, times = latent_learner(env, real_steps, seed := checks.seed(seed), latents, updates, aggregate)
    agent = untrained_agent(env, seed, explore, terminal_value, planning, HOLD)
    sweeps = max(updates // _UPDATES_A_SWEEP, LAST_SWEEPS)
    options = {"explore": explore, "terminal_value": terminal_value, "last_sweeps": sweeps}
    return PixelRun(learner, agent, training(env, agent, learner, times, seed, History(seed), **options))


def latent_learner(
    env: Env, real_steps: int, seed: int, latents: int, updates: int, aggregate: bool = True
) -> tuple[LatentLearner, list[int]]:
    """With the numbers of real steps after which it is fitted."""
    space = checks.instance("env", env, gymnasium.Env, "a Gymnasium environment").observation_space
    if not (isinstance(space, gymnasium.spaces.Box) and space.is_bounded() and np.prod(space.shape) <= MAX_PIXELS):
        raise ValueError(f"env must show a bounded Box of at most {MAX_PIXELS:,} numbers, not {space}")
    actions = Actions(env.action_space)
    real_steps = checks.whole_number("real_steps", real_steps, 10, MAX_PIXEL_STEPS)
    sizes = int(np.prod(space.shape)), actions.size, checks.whole_number("latents", latents, 1, 256)
    times = [round(share * real_steps) for share in (_FIT_AT if aggregate else _FIT_AT[-1:])]
    shape = Shape(*sizes, float(space.low.min()), float(space.high.max()))
    return LatentLearner(shape, seed, checks.whole_number("updates", updates, 1, 1_000_000), len(times)), times
