"""A model that remembers what each tried action last led to. It replays transitions and invents none."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.jit import index, inline
from mbrl_core.mdp import MDP, Transition, pair_of
from mbrl_core.streams import Stream, draw_bits, other_half, scale_below


class TableModel(NamedTuple):
    mdp: MDP  # what the agent believes; an untried pair has no outcomes
    visited: NDArray[np.int32]  # states in which an action was tried, in order of discovery
    n_visited: NDArray[np.int64]  # (1,)
    tried: NDArray[np.int32]  # (states, actions): each state's tried actions, in order of discovery
    n_tried: NDArray[np.int32]  # (states,)


def empty_table(world: MDP) -> TableModel:
    pairs = world.n_states * world.n_actions
    believed = world._replace(
        first=np.arange(pairs, dtype=np.int32),
        n_outcomes=np.zeros(pairs, np.int32),
        probability=np.ones(pairs),
        next_state=np.zeros(pairs, np.int32),
        reward=np.zeros(pairs),
        terminated=np.zeros(pairs, np.bool_),
    )
    return TableModel(
        believed,
        np.zeros(world.n_states, np.int32),
        np.zeros(1, np.int64),
        np.zeros((world.n_states, world.n_actions), np.int32),
        np.zeros(world.n_states, np.int32),
    )


@inline
def _mark_tried(model: TableModel, state: int, action: int) -> None:
    if model.n_tried[state] == 0:
        model.visited[model.n_visited[0]] = state
        model.n_visited[0] += 1
    model.tried[state, model.n_tried[state]] = action
    model.n_tried[state] += 1


@inline
def remember(model: TableModel, seen: Transition) -> int:
    """Model(S, A) <- R, S'. Returns the slot that was written."""
    mdp = model.mdp
    pair = pair_of(mdp, seen.state, seen.action)
    if mdp.n_outcomes[pair] == 0:
        _mark_tried(model, seen.state, seen.action)
        mdp.n_outcomes[pair] = 1
    slot = mdp.first[pair]
    mdp.next_state[slot], mdp.reward[slot], mdp.terminated[slot] = (seen.next_state, seen.reward, seen.terminated)
    return slot


@inline
def draw_tried_pair(model: TableModel, stream: Stream) -> tuple[int, int]:
    """A state visited before, then an action taken there."""
    bits = draw_bits(stream)
    state = index(model.visited[scale_below(bits, model.n_visited[0])])
    action = index(model.tried[state, scale_below(other_half(bits), model.n_tried[state])])
    return state, action
