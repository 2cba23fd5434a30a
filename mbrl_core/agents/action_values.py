"""Acting on a table of action values, and learning it. Equations are Sutton and Barto's."""

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.agent_tape import EXPLORING, GREEDY, TIED, AgentTape, note_update
from mbrl_core.jit import inline
from mbrl_core.mdp import Transition
from mbrl_core.streams import Stream, draw_bits, draw_uniform, scale_below

Table = NDArray[np.float64]  # (states, actions)


@inline
def best_value(q: Table, state: int) -> float:
    if q.shape[1] == 4:  # every grid; spelled out, as so short a loop costs more than its work
        return max(max(q[state, 0], q[state, 1]), max(q[state, 2], q[state, 3]))
    best = q[state, 0]
    for action in range(1, q.shape[1]):
        best = max(best, q[state, action])
    return best


@inline
def epsilon_greedy(q: Table, state: int, epsilon: float, stream: Stream) -> tuple[int, int]:
    """An action and why it was chosen. Ties fall at random.

    It always takes two draws, so agents that share a seed explore at the same steps.
    """
    explores, bits = draw_uniform(stream) < epsilon, draw_bits(stream)
    if explores:
        return scale_below(bits, q.shape[1]), EXPLORING
    best, n_best = best_value(q, state), 0
    for action in range(q.shape[1]):
        n_best += q[state, action] == best
    to_skip, chosen = scale_below(bits, n_best), 0
    for action in range(q.shape[1]):
        if q[state, action] == best:
            chosen = action if to_skip == 0 else chosen
            to_skip -= 1
    return chosen, GREEDY if n_best == 1 else TIED


@inline
def q_update(q: Table, seen: Transition, alpha: float, gamma: float, imagined: bool, tape: AgentTape) -> None:
    """Q(S,A) <- Q(S,A) + alpha [R + gamma max Q(S',a) - Q(S,A)], equation 6.8.

    Only a true ending has nothing after it. An episode cut short by a time limit still looks ahead.
    """
    old = q[seen.state, seen.action]
    next_value = 0.0 if seen.terminated else best_value(q, seen.next_state)
    q[seen.state, seen.action] = old + alpha * (seen.reward + gamma * next_value - old)
    note_update(tape, q, seen, imagined, old, next_value)
