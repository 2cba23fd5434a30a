"""How a page evaluates on an environment, reports its failure, and repeats a run on a copy of a caller's own."""

import copy
import logging
from typing import Protocol

import gymnasium
import numpy as np

from mbrl_core.agents.control.dataset import Dataset
from mbrl_core.experiments.shared.control.views import OWN_TIME_LIMIT, View
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import Env, EnvError

EVALUATION_EPISODES, EVALUATION_SEED = 4, 1000  # every curve, live or recorded, is evaluated on the same episodes
INSTEAD = "agent.plot() shows its learning curve."
_DIFFERS = "The environment did not repeat itself under the same seed, so this run is not the one behind your agent."


def reported(error: EnvError, view: View) -> str:
    """Visitors are told how the environment failed, and the host's log gets the traceback."""
    logging.getLogger(__name__).exception("%s failed", view.title)
    return f"This environment cannot be run. The {error.summary}. The host's log has the details."


def copy_of(env: Env, real_steps: int) -> Env:
    """With a time limit for the test episode if it has none, which no episode of the learning can reach."""
    try:
        env = copy.deepcopy(env)
    except Exception as error:
        raise Refusal(f"The player learns again on a copy of env, which could not be made: {error}") from error
    has_limit = env.spec and env.spec.max_episode_steps
    return env if has_limit else gymnasium.wrappers.TimeLimit(env, max(real_steps + 1, OWN_TIME_LIMIT))


class Repeated(Protocol):
    transitions: Transitions
    length: int
    warning: str


def _repeats(recording: Repeated, data: Dataset) -> bool:
    steps, rows = recording.transitions, slice(min(recording.length, len(data.rewards)))
    pairs = (steps.reward, data.rewards), (steps.next_observation, data.next_observations)
    return all(np.allclose(now[rows].ravel(), then[rows].ravel(), atol=1e-4) for now, then in pairs)


def as_trained[R: Repeated](chunks: Chunks[R], data: Dataset | None) -> Chunks[R]:
    """On one thread, as an agent was trained, or sums would round otherwise. It warns if the steps are not the data."""
    while progress := one_thread()(next)(chunks, None):
        if data and progress.result and not _repeats(progress.result, data):
            progress.result.warning = _DIFFERS
        yield progress
