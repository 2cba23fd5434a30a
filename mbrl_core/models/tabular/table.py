"""Models that are tables: of each tried action's last outcome, or of how often each outcome has followed it.

They replay transitions and invent none. An outcome is a next state, a reward and whether the episode ended.
"""

import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.mdp import MDP, Transition, pair_of
from mbrl_core.runtime.jit import index, inline
from mbrl_core.runtime.streams import Stream, draw_bits, other_half, scale_below

Indices = NDArray[np.int32]


class TableModel(NamedTuple):
    mdp: MDP  # what the agent believes; an untried pair has no outcomes
    counts: Indices  # (slots,): how often each outcome was seen; 0 for one that is only assumed
    pairs: Indices  # (slots,): whose outcome each is
    visited: Indices  # states in which an action was tried, in order of discovery
    n_visited: NDArray[np.int64]  # (1,)
    tried: Indices  # (states, actions): each state's tried actions, in order of discovery
    n_tried: Indices  # (states,)


def empty_table(world: MDP, room: Indices | None = None) -> TableModel:
    """A model with no entries. `room` says how many outcomes each pair may come to have; by default, only the last."""
    pairs = first = np.arange(len(world.first), dtype=np.int32)
    if room is not None:
        pairs, first = np.repeat(pairs, room), np.cumsum(room, dtype=np.int32) - room
    slots = len(pairs)
    outcomes = np.zeros(slots), np.zeros(slots, np.int32), np.zeros(slots), np.zeros(slots, np.bool_)
    return TableModel(
        MDP(*world[:4], first, np.zeros(len(first), np.int32), *outcomes),
        np.zeros(slots, np.int32),
        pairs,
        np.zeros(world.n_states, np.int32),
        np.zeros(1, np.int64),
        np.zeros((world.n_states, world.n_actions), np.int32),
        np.zeros(world.n_states, np.int32),
    )


@inline
def _write(mdp: MDP, slot: int, seen: Transition) -> None:
    mdp.next_state[slot], mdp.reward[slot], mdp.terminated[slot] = seen.next_state, seen.reward, seen.terminated


@inline
def assume(model: TableModel, seen: Transition) -> int:
    """Make this the pair's only outcome, and return its slot."""
    mdp, state = model.mdp, seen.state
    pair = pair_of(mdp, state, seen.action)
    slot = index(mdp.first[pair])
    if mdp.n_outcomes[pair] == 0:
        if model.n_tried[state] == 0:
            model.visited[model.n_visited[0]] = state
            model.n_visited[0] += 1
        model.tried[state, model.n_tried[state]] = seen.action
        model.n_tried[state] += 1
        mdp.n_outcomes[pair], mdp.probability[slot] = 1, 1.0
    _write(mdp, slot, seen)
    return slot


@inline
def remember_last(model: TableModel, seen: Transition) -> int:
    """Model(S,A) <- R, S'. Returns the slot that was written."""
    slot = assume(model, seen)
    model.counts[slot] = 1
    return slot


@inline
def remember_count(model: TableModel, seen: Transition) -> int:
    """p(s',r | s,a) = N(s,a,s',r) / N(s,a). Returns the outcome's slot."""
    mdp = model.mdp
    pair = pair_of(mdp, seen.state, seen.action)
    first, end = index(mdp.first[pair]), index(mdp.first[pair] + mdp.n_outcomes[pair])
    if model.counts[first] == 0:
        return remember_last(model, seen)
    found, total = end, 1
    for slot in range(first, end):
        total += model.counts[slot]
        if (mdp.reward[slot], mdp.next_state[slot], mdp.terminated[slot]) == (
            seen.reward,
            seen.next_state,
            seen.terminated,
        ):
            found = slot
    if found == end:
        _write(mdp, found, seen)
        mdp.n_outcomes[pair] += 1
    model.counts[found] += 1
    for slot in range(first, first + mdp.n_outcomes[pair]):
        mdp.probability[slot] = model.counts[slot] / total
    return found


@inline
def draw_tried_pair(model: TableModel, stream: Stream) -> tuple[int, int]:
    """A state visited before, then an action taken there."""
    bits = draw_bits(stream)
    state = index(model.visited[index(scale_below(bits, model.n_visited[0]))])
    action = index(model.tried[state, index(scale_below(other_half(bits), model.n_tried[state]))])
    return state, action


def with_untried_worth(model: MDP, value: float) -> MDP:
    """The same table, in which each untried action ends the episode and pays `value`."""
    untried = np.flatnonzero(model.n_outcomes == 0)
    filled = copy.deepcopy(model._replace(n_outcomes=np.maximum(model.n_outcomes, 1)))
    slots = model.first[untried]
    filled.probability[slots], filled.reward[slots], filled.terminated[slots] = 1.0, value, True
    filled.next_state[slots] = untried // model.n_actions
    return filled
