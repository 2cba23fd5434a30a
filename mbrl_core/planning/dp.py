"""Value iteration (Sutton and Barto 4.4), on a true world or a learned model.

    Repeat until no value changes:
        For each state s:  V(s) <- max over a of  sum p(s',r | s,a) [r + gamma V(s')]

An action with no outcomes, such as one a learned model has never seen tried, counts as worth 0.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.jit import index, inline, kernel
from mbrl_core.mdp import MDP, check_mdp, pair_of

Values = NDArray[np.float64]  # (states,)

_ROUNDING = 1e-13  # values this close, relatively, are equal
_MAX_BACKUPS = 2_000_000_000  # values that still move after this many, at gamma 1, are taken to diverge


@dataclass(frozen=True)
class Solution:
    v: Values
    q: NDArray[np.float64]  # (states, actions)
    policy: NDArray[np.int64]  # (states,)
    start_value: float  # averaged over the start distribution
    sweeps: int


@inline
def expected_return(mdp: MDP, v: Values, state: int, action: int, gamma: float) -> float:
    pair, total = pair_of(mdp, state, action), 0.0
    for offset in range(mdp.n_outcomes[pair]):
        slot = index(mdp.first[pair] + offset)
        future = 0.0 if mdp.terminated[slot] else v[index(mdp.next_state[slot])]
        total += mdp.probability[slot] * (mdp.reward[slot] + gamma * future)
    return total


@kernel
def _sweep(
    mdp: MDP, v: Values, policy: NDArray[np.int64], peak: Values, gamma: float, tolerance: float, backwards: bool
) -> bool:
    """Update every state in place, and say whether any value moved."""
    moved = False
    for position in range(mdp.n_states):
        state = index(mdp.n_states - 1 - position if backwards else position)
        best, best_action = -np.inf, 0
        for action in range(mdp.n_actions):
            value = expected_return(mdp, v, state, action, gamma)
            if value > best:
                best, best_action = value, action
        # Keeping the action unless it is beaten stops a tie from choosing to walk in circles at gamma 1.
        if best - expected_return(mdp, v, state, policy[state], gamma) > _ROUNDING * abs(best):
            policy[state] = best_action
        # Far from a goal values are tiny but still decide the policy, so the tolerance is relative.
        peak[state] = max(peak[state], abs(best))
        moved |= abs(best - v[state]) > tolerance * peak[state]
        v[state] = best
    return moved


@kernel
def fill_action_values(mdp: MDP, v: Values, gamma: float, q: NDArray[np.float64]) -> None:
    for state in range(mdp.n_states):
        for action in range(mdp.n_actions):
            q[state, action] = expected_return(mdp, v, state, action, gamma)


def value_iteration(mdp: MDP, gamma: float = 0.95, tolerance: float = 1e-10) -> Solution:
    """The optimal values and a policy that earns them. It stops when no value moves by `tolerance` of itself."""
    check_mdp(mdp)
    gamma, tolerance = checks.number("gamma", gamma, 0, 1), checks.number("tolerance", tolerance, 1e-14, 1)
    v, peak, policy = np.zeros(mdp.n_states), np.zeros(mdp.n_states), np.zeros(mdp.n_states, np.int64)
    # Undiscounted, a free loop would hold any overestimate for ever. Solving for the costs alone first
    # gives values that can only rise.
    stages = [mdp._replace(reward=np.minimum(mdp.reward, 0)), mdp] if gamma == 1 else [mdp]
    sweeps = 0
    for stage in stages:
        while _sweep(stage, v, policy, peak, gamma, tolerance, sweeps % 2 == 1):
            sweeps += 1
            if gamma == 1 and sweeps * (len(mdp.reward) + 10_000) > _MAX_BACKUPS:
                raise ValueError("gamma must be below 1 here: some state collects rewards or costs without end")
    q = np.empty((mdp.n_states, mdp.n_actions))
    fill_action_values(mdp, v, gamma, q)
    return Solution(v, q, policy, float(v[mdp.start_states] @ mdp.start_probability), sweeps + 1)
