"""Open against closed loop: the best fixed sequence of actions, and the best policy, for reaching a goal in time.

Both are exact. A sequence is chosen before setting out. A policy looks at where it is before each step.
Of plans that are equally likely to arrive, the one that arrives soonest is taken, so that none dawdles.

A plan's `success` is its probability of arriving in time. Its `delay` is the mean number of steps taken, with 0 for
a run that fails, so it can only compare plans of equal success.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mbrl_core.mdp import MDP, outcome_slots

MAX_SEQUENCES = 4**10
_ROUNDING = 1e-13  # probabilities that differ by less than this share are equal


class Schedule(NamedTuple):
    actions: NDArray[np.int64]  # (horizon, states); a sequence has one action all along each row
    success: float  # the probability of reaching a goal within the horizon


def _matrices(mdp: MDP, is_goal: NDArray[np.bool_]) -> tuple[list[sparse.csr_array], NDArray[np.float64]]:
    """For each action: the probabilities of going on from state to state, and of succeeding now from each state."""
    pairs, slots = outcome_slots(mdp)
    probability, to, ends = mdp.probability[slots], mdp.next_state[slots], mdp.terminated[slots]
    goes_on = sparse.csr_array((probability * ~ends, (pairs, to)), shape=(len(mdp.first), mdp.n_states))
    succeeds = np.bincount(pairs, probability * ends * is_goal[to], len(mdp.first)).reshape(-1, mdp.n_actions)
    return [goes_on[action :: mdp.n_actions] for action in range(mdp.n_actions)], succeeds.T.astype(float)


def best_policy(mdp: MDP, is_goal: NDArray[np.bool_], horizon: int) -> Schedule:
    """The best closed-loop plan, by backward induction."""
    goes_on, succeeds = _matrices(mdp, is_goal)
    success, delay = np.zeros((2, mdp.n_states))
    actions, is_too_late = np.zeros((horizon, mdp.n_states), np.int64), np.zeros((horizon, mdp.n_states), np.bool_)
    for step in reversed(range(horizon)):
        successes = succeeds + np.array([matrix @ success for matrix in goes_on])
        delays = successes + np.array([matrix @ delay for matrix in goes_on])
        success = successes.max(axis=0)
        delays[successes < success * (1 - _ROUNDING)] = np.inf
        delay, actions[step], is_too_late[step] = delays.min(axis=0), delays.argmin(axis=0), success == 0
    for step in range(1, horizon):  # where time has run out every action ties, so keep heading for the goal
        actions[step, is_too_late[step]] = actions[step - 1, is_too_late[step]]
    return Schedule(actions, float(success @ mdp.start_distribution()))


def best_sequence(mdp: MDP, is_goal: NDArray[np.bool_], horizon: int) -> Schedule:
    """The best open-loop plan. It tries every sequence, by pairing every first half with every second half."""
    if mdp.n_actions**horizon > MAX_SEQUENCES:
        raise ValueError(
            f"horizon {horizon} gives {mdp.n_actions**horizon:,} sequences; the limit is {MAX_SEQUENCES:,}"
        )
    goes_on, succeeds = _matrices(mdp, is_goal)
    half = horizon // 2
    where, first_success, first_delay = mdp.start_distribution()[None], np.zeros(1), np.zeros(1)
    for step in range(1, half + 1):
        arrives = where @ succeeds.T
        first_success = (first_success[:, None] + arrives).ravel()
        first_delay = (first_delay[:, None] + step * arrives).ravel()
        where = np.stack([where @ matrix for matrix in goes_on], axis=1).reshape(-1, mdp.n_states)
    second_success, second_delay = np.zeros((2, mdp.n_states, 1))  # from each state
    for _ in range(horizon - half):
        second_success = np.hstack(
            [now[:, None] + matrix @ second_success for now, matrix in zip(succeeds, goes_on, strict=True)]
        )
        second_delay = second_success + np.hstack([matrix @ second_delay for matrix in goes_on])
    reached = np.flatnonzero(where.any(axis=0))  # few of a large maze's states, which makes the products quick
    where, second_success, second_delay = where[:, reached], second_success[reached], second_delay[reached]
    success = first_success[:, None] + where @ second_success
    best = success.max()
    is_best = success >= best * (1 - _ROUNDING)
    firsts = np.flatnonzero(is_best.any(axis=1))[: None if best else 1]  # if all fail, any one will do
    delay = first_delay[firsts, None] + where[firsts] @ (second_delay + half * second_success)
    first, second = divmod(np.where(is_best[firsts], delay, np.inf).argmin(), success.shape[1])
    sequence = np.array(np.unravel_index(firsts[first] * success.shape[1] + second, [mdp.n_actions] * horizon))
    return Schedule(np.repeat(sequence[:, None], mdp.n_states, axis=1), float(best))
