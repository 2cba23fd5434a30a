"""Find out what an environment's `step` really does, where a wrapper or a subclass stands between it and its table.

    Tabulate   Make each outcome of the table happen in turn, and note what `step` returns for it.
    Play       Take real steps, seeking out the least tried, and note what they return.
    Compare    If play contradicts the new table, `step` is no function of the state and the action: refuse.

The first stage needs a `step` that draws from `P`. For any other, play also has to supply the new table.
"""

import collections
import contextlib
import copy
import itertools
import math
from collections.abc import Iterator
from types import MethodType
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import wrappers
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv
from numpy.typing import NDArray

from mbrl_core.mdp import MDP
from mbrl_core.worlds.control.env_calls import Env, EnvError, checked_reset, checked_step
from mbrl_core.worlds.tabular.maze_env import MazeEnv

Result = tuple[int, float, bool]  # the next state, the reward and terminated
Pair = tuple[int, int]
Table = dict[Pair, dict[Result, float]]  # probabilities, or from play, counts

PLAYED_STEPS, START_SAMPLES = 20_000, 10_000
_KNOWN = (FrozenLakeEnv, CliffWalkingEnv, TaxiEnv, MazeEnv, gym.Env, gym.Wrapper)
# These only watch, or cut episodes short and begin new ones, which is no part of an MDP.
_ONLOOKERS = (
    wrappers.TimeLimit,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.Autoreset,
    wrappers.RecordEpisodeStatistics,
    wrappers.RecordVideo,
    wrappers.RenderCollection,
    wrappers.HumanRendering,
)


def _layers(env: Env) -> list[Any]:
    return [env, *_layers(env.env)] if isinstance(env, gym.Wrapper) else [env]


def _is_one_of(layer: Any, method: str, classes: tuple[type, ...]) -> bool:
    return method not in vars(layer) and getattr(type(layer), method) in [getattr(each, method) for each in classes]


def changers(env: Env, method: str) -> list[str]:
    """The names of the layers whose `step` or `reset` is not known to follow the table."""
    return [type(layer).__name__ for layer in _layers(env) if not _is_one_of(layer, method, _KNOWN + _ONLOOKERS)]


@contextlib.contextmanager
def _borrowed(env: Env) -> Iterator[None]:
    """Each layer works on copies of its attributes, and gets the originals back.

    A copy of the whole environment would not do: the user's functions may refer to the original.
    """
    layers = _layers(env)
    saved = [dict(vars(layer)) for layer in layers]
    shared = {id(each): each for each in [*layers, vars(env.unwrapped).get("P")]}
    try:
        for layer in layers:
            for name, value in list(vars(layer).items()):
                with contextlib.suppress(Exception):  # a file or a window cannot be copied
                    vars(layer)[name] = copy.deepcopy(value, shared)
        vars(env.unwrapped)["render_mode"] = None
        for layer in layers:
            if all(_is_one_of(layer, method, _ONLOOKERS) for method in ("step", "reset")):
                layer.step, layer.reset = (MethodType(each, layer) for each in (gym.Wrapper.step, gym.Wrapper.reset))
        yield
    finally:
        for layer, attributes in zip(layers, saved, strict=True):
            vars(layer).clear()
            vars(layer).update(attributes)


def _state(env: Env, observation: Any) -> int:
    if not 0 <= observation < env.observation_space.n or observation % 1:  # type: ignore[attr-defined]
        raise EnvError(f"env gave the observation {observation}, which is not in its {env.observation_space}")
    return int(observation)


def _step(env: Env, action: int) -> tuple[Result, bool]:
    observation, reward, terminated, truncated = checked_step(env, action)
    return (_state(env, observation), reward, terminated), truncated


def _is_far(count: Any, total: Any, probability: Any) -> Any:
    """Whether a count is too far from its expectation to be chance. A false alarm is rarer than one in a billion."""
    return np.abs(count - total * probability) > 6.5 * np.sqrt(total * probability * np.abs(1 - probability)) + 15


def sampled_start(env: Env, stated: NDArray[np.float64] | None) -> NDArray[np.float64]:
    """The stated distribution if `reset` bears it out, since it is exact. Otherwise the counts."""
    with _borrowed(env):
        starts = [_state(env, checked_reset(env, None if sample else 0)) for sample in range(START_SAMPLES)]
    counts = np.bincount(starts, minlength=env.observation_space.n)  # type: ignore[attr-defined]
    if stated is None or stated.shape != counts.shape or not stated[starts].all():
        return counts.astype(np.float64)
    return counts.astype(np.float64) if _is_far(counts, START_SAMPLES, stated / stated.sum()).any() else stated


class _Rigged:
    """Stands in for `P` during the innermost `step`. It lists one sure outcome, and notes the pairs looked up."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp, self.number = mdp, 0  # which of a pair's outcomes is to happen
        self.target: int | None = None  # a state to jump to instead
        self.pairs: set[Pair] = set()

    def __getitem__(self, state: int) -> _RiggedRow:
        return _RiggedRow(self, int(state))

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        self.pairs.add((state, action))
        if self.target is not None:
            return [(1.0, self.target, 0.0, False)]
        listed = self.mdp.outcomes(state, action)
        return [(1.0, *listed[min(self.number, len(listed) - 1)][1:])]


class _RiggedRow:
    def __init__(self, table: _Rigged, state: int) -> None:
        self.table, self.state = table, state

    def __getitem__(self, action: int) -> list[tuple[float, int, float, bool]]:
        return self.table.outcomes(self.state, int(action))


def _rig(base: Any, mdp: MDP) -> _Rigged:
    """For a borrowed environment. Outside the innermost `step`, wrappers still see the real table."""
    rigged, step, table = _Rigged(mdp), base.step, base.P

    def rigged_step(action: Any) -> Any:
        vars(base)["P"] = rigged
        try:
            return step(action)
        finally:
            vars(base)["P"] = table

    base.step = rigged_step
    return rigged


def _tabulated(env: Env, mdp: MDP, n_actions: int) -> tuple[Table, str]:
    """By the state as `env` shows it, or empty; and the cause to name if play should contradict it.

    A state is reached by a step that jumps there, so a wrapper that remembers the last observation has the right one.
    """
    table, cause = Table(), "depends on earlier steps, or on chance that is not in P"
    rigged = _rig(env.unwrapped, mdp)

    def tried(state: int, action: int, number: int) -> tuple[int | None, Result]:
        checked_reset(env)
        rigged.target, rigged.pairs, shown = state, set(), None
        for jump in range(n_actions):  # a wrapper may hold an action back
            (seen, _, _), _ = _step(env, jump)
            if rigged.pairs:
                shown = seen
                break
        rigged.target, rigged.number, rigged.pairs = None, number, set()
        return shown, _step(env, action)[0]

    for state, action in np.ndindex(mdp.n_states, n_actions):
        try:
            shown, result = tried(state, action, 0)
            if shown is None:
                return {}, "does not follow P"
            if len(rigged.pairs) > 1:
                return {}, "takes several of P's steps in one"
            probabilities = [each.probability for each in mdp.outcomes(*rigged.pairs.pop())] if rigged.pairs else [1.0]
            results = collections.defaultdict(float, {result: probabilities[0]})
            for number, probability in enumerate(probabilities[1:], 1):
                results[tried(state, action, number)[1]] += probability
        except EnvError:  # it may object to a state that never occurs; play meets any real error again
            continue
        if table.setdefault((shown, action), results) != results:
            cause = "shows states that differ as one observation"
    return table, cause


def _played(env: Env, n_states: int, n_actions: int, avoided: set[Pair]) -> Table:
    """It follows optimistic values of a bonus for novelty, since a random walk would seldom reach a far goal."""
    counts: Table = collections.defaultdict(lambda: collections.defaultdict(float))
    tries, novelty = np.zeros((n_states, n_actions)), np.full((n_states, n_actions), 20.0)
    for pair in avoided:
        novelty[pair] = 0
    state, generator = _state(env, checked_reset(env, 0)), np.random.default_rng(1)
    for _ in range(PLAYED_STEPS):
        pair = state, int((novelty[state] * generator.uniform(1, 1.01, n_actions)).argmax())
        if not (is_over := pair in avoided):
            result, truncated = _step(env, pair[1])
            counts[pair][result] += 1
            tries[pair] += 1
            state, _, terminated = result
            ahead = 0.0 if terminated else novelty[state].max()
            novelty[pair] += 0.3 * (tries[pair] ** -0.5 + 0.95 * ahead - novelty[pair])
            is_over = terminated or truncated
        if is_over:
            state = _state(env, checked_reset(env))
    return dict(counts)


def _is_same(one: Result, other: Result) -> bool:
    return one[::2] == other[::2] and math.isclose(one[1], other[1], rel_tol=1e-6, abs_tol=1e-9)


def _words(result: Result) -> str:
    return f"state {result[0]} with reward {result[1]:.7g}{' and an ending' * result[2]}"


def _contradiction(table: Table, counts: Table) -> str:
    """The first step of play that the table does not explain, or "" if there is none."""
    for (state, action), seen in counts.items():
        where, listed, total = f"action {action} in state {state}", table.get((state, action), {}), sum(seen.values())
        for result in seen:
            if not any(_is_same(result, each) for each in listed):
                nearest = min(listed, key=lambda each: each[0] != result[0], default=None)
                return f"{where} led to {_words(result)}" + (f", and not {_words(nearest)}" if nearest else "")
        for result in listed:
            count, p = (sum(n for each, n in of.items() if _is_same(result, each)) for of in (seen, listed))
            if _is_far(count, total, p):
                return f"{where} led to {_words(result)} {count:.0f} times in {total:.0f}, and not {total * p:.0f}"
    return ""


def _with_played_rewards(table: Table, counts: Table) -> Table | None:
    """The table's next states and probabilities, with the rewards and terminations of play, if play met them all."""
    met = {(pair, result[0]): result for pair, seen in counts.items() for result in seen}
    entered = {state for state, _ in counts} | {state for state, _, terminated in met.values() if not terminated}
    mended = dict(table)
    for pair, listed in table.items():
        if pair[0] in entered:
            if len({result[0] for result in listed}) < len(listed) or any(
                (pair, each[0]) not in met for each in listed
            ):
                return None
            mended[pair] = {met[pair, result[0]]: probability for result, probability in listed.items()}
    return mended


def real_table(env: Env, mdp: MDP, is_empty: NDArray[np.bool_], n_states: int, n_actions: int) -> list[list[list[Any]]]:
    """In the form of `P`. `mdp` is what `P` says, and `is_empty` marks the pairs for which it lists nothing."""
    stated, empty = Table(), set[Pair]()
    if (n_states, n_actions) == is_empty.shape:
        empty = {(state, action) for state, action in np.argwhere(is_empty).tolist()}
        pairs = itertools.product(range(n_states), range(n_actions))
        stated = {pair: {each[1:]: each[0] for each in mdp.outcomes(*pair)} for pair in pairs if pair not in empty}
    with _borrowed(env):
        checked_reset(env, 0)
        tabulated, cause = _tabulated(env, mdp, n_actions)
    with _borrowed(env):
        counts = _played(env, n_states, n_actions, empty)
    table = stated | {pair: results for pair, results in tabulated.items() if pair not in empty}
    if fault := _contradiction(table, counts):
        mended = _with_played_rewards(table, counts)
        if mended is None or _contradiction(mended, counts):
            names = " or ".join(changers(env, "step"))
            raise ValueError(f"env cannot be tabulated, as the step of {names} {cause}: {fault}")
        table = mended
    return [
        [[(p, *each) for each, p in table.get((state, action), {}).items()] for action in range(n_actions)]
        for state in range(n_states)
    ]
