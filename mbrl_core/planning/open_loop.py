"""Open against closed loop: the best fixed sequence of actions, and the best policy, for reaching a goal in time.

Both are exact. A sequence is chosen before setting out. A policy looks at where it is before each step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mbrl_core.mdp import MDP, outcome_slots

MAX_SEQUENCES = 4**10


class Schedule(NamedTuple):
    actions: NDArray[np.int64]  # (horizon, states); a sequence has one action all along each row
    success: float  # the chance of reaching a goal within the horizon


def _matrices(mdp: MDP, is_goal: NDArray[np.bool_]) -> tuple[list[sparse.csr_array], NDArray[np.float64]]:
    """For each action: the chance of going on from state to state, and each state's chance of succeeding now."""
    pairs, slots = outcome_slots(mdp)
    odds, to, ends = mdp.probability[slots], mdp.next_state[slots], mdp.terminated[slots]
    goes_on = sparse.csr_array((odds * ~ends, (pairs, to)), shape=(len(mdp.first), mdp.n_states))
    succeeds = np.bincount(pairs, odds * ends * is_goal[to], len(mdp.first)).reshape(-1, mdp.n_actions)
    return [goes_on[action :: mdp.n_actions] for action in range(mdp.n_actions)], succeeds.T.astype(float)


def best_policy(mdp: MDP, is_goal: NDArray[np.bool_], horizon: int) -> Schedule:
    """Backward induction."""
    goes_on, succeeds = _matrices(mdp, is_goal)
    chance, actions = np.zeros(mdp.n_states), np.zeros((horizon, mdp.n_states), np.int64)
    for step in reversed(range(horizon)):
        by_action = succeeds + np.array([matrix @ chance for matrix in goes_on])
        chance, actions[step] = by_action.max(axis=0), by_action.argmax(axis=0)
    return Schedule(actions, float(chance @ mdp.start_distribution()))


def best_sequence(mdp: MDP, is_goal: NDArray[np.bool_], horizon: int) -> Schedule:
    """Tries all actions^horizon sequences, by pairing every first half with every second half."""
    if mdp.n_actions**horizon > MAX_SEQUENCES:
        raise ValueError(
            f"horizon {horizon} gives {mdp.n_actions**horizon:,} sequences; the limit is {MAX_SEQUENCES:,}"
        )
    goes_on, succeeds = _matrices(mdp, is_goal)
    where, so_far = mdp.start_distribution()[None], np.zeros(1)
    for _ in range(horizon // 2):
        so_far = (so_far[:, None] + where @ succeeds.T).ravel()
        where = np.stack([where @ matrix for matrix in goes_on], axis=1).reshape(-1, mdp.n_states)
    from_here = np.zeros((mdp.n_states, 1))
    for _ in range(horizon - horizon // 2):
        from_here = np.hstack(
            [now[:, None] + matrix @ from_here for now, matrix in zip(succeeds, goes_on, strict=True)]
        )
    success = (so_far[:, None] + where @ from_here).ravel()
    sequence = np.array(np.unravel_index(success.argmax(), [mdp.n_actions] * horizon))
    return Schedule(np.repeat(sequence[:, None], mdp.n_states, axis=1), float(success.max()))
