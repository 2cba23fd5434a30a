"""Read the transition table of a Gymnasium environment."""

import math
from itertools import chain
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.mdp import MDP, build_mdp
from mbrl_core.worlds.tabular.gymnasium_probe import changers, real_table, sampled_start
from mbrl_core.worlds.tabular.maze import MAX_SIDE

_FORM = "(probability, next state, reward, terminated)"


def from_gymnasium(env: gym.Env[Any, Any]) -> MDP:
    """The MDP of an environment whose `P[state][action]` lists (probability, next state, reward, terminated).

    Where a wrapper or a subclass changes `step` or `reset`, the MDP holds what they really do. `env` is left as it was.
    A time limit is no part of an MDP, so it is left out.
    """
    base = checks.instance("env", env, gym.Env, "a Gymnasium environment").unwrapped
    if getattr(base, "fickle_passenger", False):
        raise ValueError("env has a fickle passenger, whose change of mind is not in its table")
    table = getattr(base, "P", None)
    if table is None:
        raise ValueError(f"env has no transition table: {type(base).__name__} lacks the attribute P")
    sizes, start = _sizes(env), _stated_start(base)
    if start is None or len(start) != sizes[0] or changers(env, "reset"):
        start = sampled_start(env, start)
    if changers(env, "step"):
        stated, is_empty = _read(table, np.ones(_sizes(base)[0]), *_sizes(base))
        table = real_table(env, stated, is_empty, *sizes)
    mdp, is_empty = _read(table, start, *sizes)
    _refuse_actions_without_outcome(mdp, is_empty)
    return mdp


def _read(table: Any, start: NDArray[np.float64], n_states: int, n_actions: int) -> tuple[MDP, NDArray[np.bool_]]:
    """Also says which pairs list nothing. Tables often leave their terminal states so, and those end the episode."""
    listed = [_listed(table, state, action) for state in range(n_states) for action in range(n_actions)]
    lengths = np.fromiter(map(len, listed), np.int64)
    for pair in np.flatnonzero(is_empty := lengths == 0):
        listed[pair] = [(1, pair // n_actions, 0, True)]
    pairs = np.repeat(np.arange(len(listed)), lengths + is_empty)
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
    counts = np.bincount(pairs).reshape(n_states, n_actions)
    return build_mdp(start, counts, *columns), is_empty.reshape(counts.shape)


def _refuse_actions_without_outcome(mdp: MDP, is_empty: NDArray[np.bool_]) -> None:
    """Beside actions that have some, it would be a way to end the episode for nothing."""
    is_acted_in = np.zeros(mdp.n_states, np.bool_)
    is_acted_in[mdp.start_states] = is_acted_in[mdp.next_state[~mdp.terminated]] = True
    for state, action in np.argwhere(is_empty & (is_acted_in & ~is_empty.all(axis=1))[:, None])[:1]:
        raise ValueError(
            f"env's P[{state}][{action}] lists no outcome, though that state is not terminal. Every action needs one: "
            "a forbidden action might stay in place, at a cost"
        )


def _sizes(env: gym.Env[Any, Any]) -> tuple[int, int]:
    n_states, n_actions = _size("observation", env.observation_space), _size("action", env.action_space)
    if n_states * n_actions > 4 * MAX_SIDE**2:
        raise ValueError(f"env has {n_states * n_actions:,} state-action pairs; the limit is {4 * MAX_SIDE**2:,}")
    return n_states, n_actions


def _size(name: str, space: gym.Space[Any]) -> int:
    if not isinstance(space, gym.spaces.Discrete) or space.start != 0:
        raise ValueError(f"env must have a Discrete {name} space that starts at 0, not {space}")
    return int(space.n)


def _listed(table: Any, state: int, action: int) -> Any:
    try:
        outcomes = table[state][action]
        if set(map(len, outcomes)) <= {4}:
            return outcomes
    except LookupError, TypeError:
        pass
    raise ValueError(f"env's P[{state}][{action}] must be a list of {_FORM}")


def _merged(pairs: NDArray[np.int64], numbers: NDArray[Any]) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
    """A table lists an outcome once for each way that it can happen, so equal ones are summed."""
    order = np.lexsort((numbers[:, 3], numbers[:, 2], pairs * 2**23 + numbers[:, 1]))
    pairs, numbers = pairs[order], numbers[order]
    differs = (np.diff(pairs) != 0) | (np.diff(numbers[:, 1:], axis=0) != 0).any(axis=1)
    firsts = np.flatnonzero(np.append(True, differs))
    return pairs[firsts], [np.add.reduceat(numbers[:, 0], firsts), *numbers[firsts, 1:].T]


def _stated_start(base: gym.Env[Any, Any]) -> NDArray[np.float64] | None:
    stated, n_states = getattr(base, "initial_state_distrib", None), _sizes(base)[0]
    if stated is None:
        return None
    start = np.asarray(stated, np.float64)
    if start.shape != (n_states,) or not (start >= 0).all() or not 0 < start.sum() < math.inf:
        raise ValueError(f"env must start by a distribution over its {n_states} states")
    return start
