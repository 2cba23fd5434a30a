"""Which of a model's outcomes lead to each state: one doubly linked list of slots a state."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.mdp import MDP
from mbrl_core.runtime.jit import inline

NONE = -1


class Predecessors(NamedTuple):
    first: NDArray[np.int32]  # (states,)
    listed_under: NDArray[np.int32]  # (slots,): the state in whose list the slot is
    after: NDArray[np.int32]  # (slots,)
    before: NDArray[np.int32]  # (slots,)


def no_predecessors(model: MDP) -> Predecessors:
    sizes = (model.n_states, *[len(model.reward)] * 3)
    return Predecessors(*(np.full(size, NONE, np.int32) for size in sizes))


@inline
def relink(lists: Predecessors, slot: int, next_state: int) -> None:
    """List the slot under the state that it now leads to, and no longer under any other."""
    old, after, before = lists.listed_under[slot], lists.after[slot], lists.before[slot]
    if old == next_state:
        return
    if after != NONE:
        lists.before[after] = before
    if before != NONE:
        lists.after[before] = after
    elif old != NONE:
        lists.first[old] = after
    head = lists.first[next_state]
    lists.listed_under[slot], lists.after[slot], lists.before[slot] = next_state, head, NONE
    if head != NONE:
        lists.before[head] = slot
    lists.first[next_state] = slot
