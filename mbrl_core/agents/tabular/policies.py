"""From a table to an action: epsilon-greedy on values, or softmax on preferences.

Loops over actions use `while`: a `for` is unrolled for long loops, which slows these very short ones.
"""

import math

from mbrl_core.agents.tabular.agent import ACTOR_CRITIC, REINFORCE, SARSA, Agent, Method, Table
from mbrl_core.agents.tabular.run_state import UNDECIDED, RunState, current_state, take_action
from mbrl_core.agents.tabular.tape import EXPLORING, GREEDY, TIED, AgentTape
from mbrl_core.mdp import MDP, Transition
from mbrl_core.runtime.jit import index, inline
from mbrl_core.runtime.streams import Stream, draw_bits, draw_uniform, scale_below


@inline
def best_value(q: Table, state: int) -> float:
    if q.shape[1] == 4:  # every grid; spelled out, as so short a loop costs more than its work
        return max(max(q[state, 0], q[state, 1]), max(q[state, 2], q[state, 3]))
    best, action = q[state, 0], 1
    while action < q.shape[1]:
        best, action = max(best, q[state, action]), action + 1
    return best


@inline
def _count_equal(q: Table, state: int, value: float) -> int:
    count, action = 0, 0
    while action < q.shape[1]:
        count, action = count + (q[state, action] == value), action + 1
    return count


@inline
def epsilon_greedy(q: Table, state: int, epsilon: float, stream: Stream) -> tuple[int, int]:
    """An action and why it was chosen. Ties fall at random.

    It always takes two draws, so agents that share a seed explore at the same steps.
    """
    explores, bits = draw_uniform(stream) < epsilon, draw_bits(stream)
    if explores:
        return index(scale_below(bits, q.shape[1])), EXPLORING
    best = best_value(q, state)
    n_best = _count_equal(q, state, best)
    to_skip, chosen, action = scale_below(bits, n_best), 0, 0
    while action < q.shape[1]:  # without a branch, which a random choice would defeat
        to_skip -= q[state, action] == best
        chosen, action = chosen + (to_skip >= 0), action + 1
    return index(chosen), GREEDY if n_best == 1 else TIED


@inline
def epsilon_greedy_value(q: Table, state: int, epsilon: float) -> float:
    total = 0.0
    for action in range(q.shape[1]):
        total += q[state, action]
    return (1 - epsilon) * best_value(q, state) + epsilon * total / q.shape[1]


@inline
def _log_normaliser(preferences: Table, state: int) -> float:
    top, total = best_value(preferences, state), 0.0
    for action in range(preferences.shape[1]):
        total += math.exp(preferences[state, action] - top)
    return top + math.log(total)


@inline
def softmax_action(preferences: Table, state: int, stream: Stream) -> int:
    """An action drawn from the softmax of its preferences, equation 13.2."""
    normaliser, remaining = _log_normaliser(preferences, state), draw_uniform(stream)
    for action in range(preferences.shape[1] - 1):
        remaining -= math.exp(preferences[state, action] - normaliser)
        if remaining < 0:
            return action
    return preferences.shape[1] - 1


@inline
def reinforce_action(preferences: Table, state: int, taken: int, amount: float) -> None:
    """preferences += amount * gradient of ln pi(taken | state), equation 13.9."""
    normaliser = _log_normaliser(preferences, state)
    for action in range(preferences.shape[1]):
        preferences[state, action] += amount * ((action == taken) - math.exp(preferences[state, action] - normaliser))


@inline
def act(world: MDP, agent: Agent, method: Method, run: RunState, tape: AgentTape) -> Transition:
    """Take the real step that every tabular agent begins with."""
    state, clock = current_state(run, world), run.clock[0]
    if method.rule in (ACTOR_CRITIC, REINFORCE):
        action, choice = softmax_action(agent.q, state, agent.acting), EXPLORING
    elif method.rule == SARSA and clock["action"] != UNDECIDED:
        action, choice = clock["action"], clock["choice"]
    else:
        action, choice = epsilon_greedy(agent.q, state, agent.epsilon, agent.acting)
    return take_action(run, world, index(action), choice, tape)
