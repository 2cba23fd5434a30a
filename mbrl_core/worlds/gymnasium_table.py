"""Read the transition table of a Gymnasium environment."""

import math
from itertools import chain
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.mdp import MDP, build_mdp
from mbrl_core.worlds.maze import MAX_SIDE

_START_SAMPLES = 10_000
_FORM = "(probability, next state, reward, terminated)"


def from_gymnasium(env: gym.Env[Any, Any]) -> MDP:
    """`env.unwrapped.P[state][action]` must list (probability, next state, reward, terminated).

    The start distribution is `initial_state_distrib`; without one it is estimated by resetting the environment.
    A time limit is no part of an MDP, so it is left out.
    """
    checks.instance("env", env, gym.Env, "a Gymnasium environment")
    _refuse_what_the_table_omits(env)
    table = getattr(env.unwrapped, "P", None)
    if table is None:
        raise ValueError(f"env has no transition table: {type(env.unwrapped).__name__} lacks the attribute P")
    n_states, n_actions = _size("observation", env.observation_space), _size("action", env.action_space)
    if n_states * n_actions > 4 * MAX_SIDE**2:
        raise ValueError(f"env has {n_states * n_actions:,} state-action pairs; the limit is {4 * MAX_SIDE**2:,}")
    listed = [_listed(table, state, action) for state in range(n_states) for action in range(n_actions)]
    pairs = np.repeat(np.arange(len(listed)), [len(outcomes) for outcomes in listed])
    try:
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(listed)), np.float64).reshape(-1, 4)
    except (TypeError, ValueError) as error:
        raise ValueError(f"env's P must list numbers, as {_FORM}: {error}") from None
    probability, next_state, reward, _ = numbers.T
    totals = np.bincount(pairs, probability)
    is_state = (next_state >= 0) & (next_state < n_states) & (next_state == next_state.round())
    for is_sound, fault in [
        ((probability >= 0) & (abs(totals[pairs] - 1) < 1e-5), "probabilities that are negative or do not sum to 1"),
        (is_state, "a next state that does not exist"),
        (np.isfinite(reward), "a reward that is not finite"),
    ]:
        if not is_sound.all():
            state, action = divmod(pairs[is_sound.argmin()], n_actions)
            raise ValueError(f"env's P[{state}][{action}] has {fault}")
    pairs, columns = _merged(pairs[probability > 0], numbers[probability > 0])
    columns[0] /= totals[pairs]
    return build_mdp(_start_distribution(env, n_states), np.bincount(pairs).reshape(n_states, n_actions), *columns)


def _refuse_what_the_table_omits(env: gym.Env[Any, Any]) -> None:
    if getattr(env.unwrapped, "fickle_passenger", False):
        raise ValueError("env has a fickle passenger, whose change of mind is not in its table")
    while isinstance(env, gym.Wrapper):
        if isinstance(env, gym.RewardWrapper | gym.ActionWrapper | gym.ObservationWrapper):
            raise ValueError(f"env is wrapped in {type(env).__name__}, which its table knows nothing of")
        env = env.env


def _size(name: str, space: gym.Space[Any]) -> int:
    if not isinstance(space, gym.spaces.Discrete) or space.start != 0:
        raise ValueError(f"env must have a Discrete {name} space that starts at 0, not {space}")
    return int(space.n)


def _listed(table: Any, state: int, action: int) -> list[Any]:
    try:
        outcomes = table[state][action]
        if set(map(len, outcomes)) <= {4}:
            return outcomes or [(1, state, 0, True)]  # tables often leave their terminal states empty
    except (LookupError, TypeError):
        pass
    raise ValueError(f"env's P[{state}][{action}] must be a list of {_FORM}")


def _merged(pairs: NDArray[np.int64], numbers: NDArray[Any]) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
    """A table lists an outcome once for each way that it can happen, so equal ones are summed."""
    order = np.lexsort((numbers[:, 3], numbers[:, 2], pairs * 2**23 + numbers[:, 1]))
    pairs, numbers = pairs[order], numbers[order]
    differs = (np.diff(pairs) != 0) | (np.diff(numbers[:, 1:], axis=0) != 0).any(axis=1)
    firsts = np.flatnonzero(np.append(True, differs))
    return pairs[firsts], [np.add.reduceat(numbers[:, 0], firsts), *numbers[firsts, 1:].T]


def _start_distribution(env: gym.Env[Any, Any], n_states: int) -> NDArray[np.float64]:
    stated = getattr(env.unwrapped, "initial_state_distrib", None)
    if stated is None:
        starts = [env.unwrapped.reset(seed=None if sample else 0)[0] for sample in range(_START_SAMPLES)]
        stated = np.bincount(starts, minlength=n_states)
    start = np.asarray(stated, np.float64)
    if start.shape != (n_states,) or not (start >= 0).all() or not 0 < start.sum() < math.inf:
        raise ValueError(f"env must start by a distribution over its {n_states} states")
    return start
