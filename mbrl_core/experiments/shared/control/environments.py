"""How a page evaluates on an environment, reports its failure, and repeats a run on a copy of a caller's own."""

import copy
import logging

import gymnasium
import numpy as np

from mbrl_core.agents.control.dataset import Dataset
from mbrl_core.experiments.shared.control.views import OWN_TIME_LIMIT, VIEWS
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import Env, EnvError

EVALUATION_EPISODES, EVALUATION_SEED = 4, 1000  # every curve, live or recorded, is evaluated on the same episodes
DIFFERS = "The environment did not repeat itself under the same seed, so this run is not the one behind your agent."


def reported(error: EnvError, task: str) -> str:
    """Visitors are told how the environment failed, and the host's log gets the traceback."""
    logging.getLogger(__name__).exception("%s failed", VIEWS[task].title)
    return f"This environment cannot be run. The {error.summary}. The host's log has the details."


def copy_of(env: Env, real_steps: int) -> Env:
    """With a time limit for the test episode if it has none, which no episode of the learning can reach."""
    try:
        env = copy.deepcopy(env)
    except Exception as error:
        raise Refusal(f"The player learns again on a copy of env, which could not be made: {error}") from error
    has_limit = env.spec and env.spec.max_episode_steps
    return env if has_limit else gymnasium.wrappers.TimeLimit(env, max(real_steps + 1, OWN_TIME_LIMIT))


def repeats(steps: Transitions, count: int, data: Dataset) -> bool:
    """Whether the first so many of these steps are an agent's own."""
    rows = slice(min(count, len(data.rewards)))
    pairs = (steps.reward, data.rewards), (steps.next_observation, data.next_observations)
    return all(np.allclose(now[rows].ravel(), then[rows].ravel(), atol=1e-4) for now, then in pairs)
