"""A policy learned inside a model: Dyna (Sutton 1990), with networks.

    Collect transitions with random actions.
    Repeat:
        Act       take one real step: the actor's, or in an exploring turn that of a plan which seeks novelty.
        Fit       the model to all the real transitions, every so often.
        Imagine   short rollouts of the actor in the model, each branched from a real state.
        Learn     improve the actor and the critic on those, by dreamer.py or by mbpo.py.

Acting and fitting are the loop of control/pets.py, and background.py says how much is imagined when. The model is that
loop's ensemble, or for frames the latent model of control/learn_from_pixels.py. Either way it learns the reward too.
"""

from collections.abc import Sequence
from typing import NamedTuple

import gymnasium
import numpy as np

from mbrl_core import checks
from mbrl_core.agents.control import learn_from_pixels as pixels
from mbrl_core.agents.control import pets
from mbrl_core.agents.control.history import History
from mbrl_core.agents.imagination import options
from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.background import BackgroundPlanning
from mbrl_core.agents.imagination.dreamer import Dreamer
from mbrl_core.agents.imagination.mbpo import MBPO
from mbrl_core.planning.trajectory.options import SHORT_PLANNING
from mbrl_core.results import entry_point
from mbrl_core.runtime.chunks import Work
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import Env

_LEARNERS = {"dreamer": Dreamer, "mbpo": MBPO}
_REAL_STEPS, _MEMBERS, _HIDDEN = 400, 5, 32
_PIXEL_IMAGINED_STEPS = 200  # for each real one, of which frames take far more


@entry_point
@one_thread()
def learn_policy(
    env: Env,
    real_steps: int | None = None,
    seed: int = 0,
    *,
    method: str = "dreamer",
    rollout_length: int = options.ROLLOUT_LENGTH,
    imagined_steps: int | None = None,
    explore: bool = True,
    members: int = _MEMBERS,
    hidden: int = _HIDDEN,
) -> PolicyAgent:
    """Learn a model in so many calls of `env.step`, and return an agent whose policy was trained inside it.

    By default that is 400 real steps with 800 imagined steps for each, or from frames 5,000 with 200.
    """
    seed = checks.seed(seed)
    if shows_frames(env):
        if (members, hidden) != (_MEMBERS, _HIDDEN):
            raise ValueError("members and hidden are for an ensemble, but frames get a latent model, so leave them out")
        modelling = _of_frames(env, pixels.REAL_STEPS if real_steps is None else real_steps, seed)
        imagined_steps = _PIXEL_IMAGINED_STEPS if imagined_steps is None else imagined_steps
    else:
        modelling = of_numbers(env, _REAL_STEPS if real_steps is None else real_steps, members, hidden)
        imagined_steps = options.IMAGINED_STEPS if imagined_steps is None else imagined_steps
    run = PolicyRun(env, modelling, seed, method, rollout_length, imagined_steps, explore)
    return pets.trained_agent(run.work(History(seed)))


def shows_frames(env: Env) -> bool:
    """Whether an observation is a picture: an array of bytes, or one that is too large for an ensemble."""
    space = getattr(env, "observation_space", None)
    if not isinstance(space, gymnasium.spaces.Box) or len(space.shape) < 2:
        return False
    return bool(space.dtype == np.uint8 or np.prod(space.shape) > pets.MAX_OBSERVED)


class Modelling(NamedTuple):
    """How the model is learned."""

    learner: pets.ModelLearner
    times: Sequence[int]  # the real steps after which it is fitted
    state_size: int
    hold: int = 1  # steps, for which each random action is kept


def of_numbers(env: Env, real_steps: int, members: int = _MEMBERS, hidden: int = _HIDDEN) -> Modelling:
    learner = pets.ensemble_learner(env, members, hidden, "learned")
    times = pets.fit_times(checks.whole_number("real_steps", real_steps, 1, pets.MAX_REAL_STEPS))
    return Modelling(learner, times, int(np.prod(learner.observations.shape)))


def _of_frames(env: Env, real_steps: int, seed: int) -> Modelling:
    updates = checks.whole_number("real_steps", real_steps, 10, pixels.MAX_PIXEL_STEPS) * pixels.UPDATES
    learner, times = pixels.latent_learner(env, real_steps, seed, pixels.LATENTS, updates // pixels.REAL_STEPS)
    return Modelling(learner, times, pixels.LATENTS, pixels.HOLD)


class PolicyRun:
    """A run that has yet to be worked through."""

    def __init__(
        self,
        env: Env,
        modelling: Modelling,
        seed: int,
        method: str,
        rollout_length: int,
        imagined_steps: int,
        explore: bool,
    ) -> None:
        kind, actions = _LEARNERS[checks.one_of("method", method, options.METHODS)], Actions(env.action_space)
        rollout_length = checks.whole_number("rollout_length", rollout_length, 1, options.LONGEST_ROLLOUT)
        imagined_steps = checks.whole_number("imagined_steps", imagined_steps, 1, options.MOST_IMAGINED_STEPS)
        self._explore = checks.instance("explore", explore, bool, "True or False")
        self._env, self._modelling, self._seed = env, modelling, seed
        self.agent = PolicyAgent(None, env.observation_space, actions, SHORT_PLANNING, seed, modelling.hold)
        learner = kind(modelling.state_size, actions, rollout_length, seed)
        self.background = BackgroundPlanning(self.agent, learner, modelling.times[-1], imagined_steps)

    def work(self, history: History) -> Work[PolicyAgent]:
        """The loop of the box. Only an explorer needs a terminal value."""
        (learner, times, *_), explore = self._modelling, self._explore
        yield from pets.training(
            self._env,
            self.agent,
            learner,
            times,
            self._seed,
            history,
            explore=explore,
            terminal_value=explore,
            after_step=self.background.after_step,
        )
        return self.agent
