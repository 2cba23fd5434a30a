"""The updates of values and of the model. Equations are Sutton and Barto's.

Real and imagined steps go through the same rules.
"""

from mbrl_core.agents.tabular.agent import ACTOR_CRITIC, SARSA, Agent, Method
from mbrl_core.agents.tabular.policies import best_value, epsilon_greedy, epsilon_greedy_value, reinforce_action
from mbrl_core.agents.tabular.run_state import RunState, commit_to_action
from mbrl_core.agents.tabular.tape import DIRECT, EXPECTED, SAMPLED, AgentTape, note_model_entry, note_update
from mbrl_core.mdp import Transition, draw_transition, pair_of, transition_in
from mbrl_core.models.tabular.table import remember_count, remember_last
from mbrl_core.runtime.jit import index, inline


@inline
def update(
    agent: Agent, method: Method, seen: Transition, next_value: float, bonus: float, source: int, tape: AgentTape
) -> None:
    """Move towards R + gamma * next_value: equations 6.7 and 6.8, or for an actor-critic 13.12."""
    target = seen.reward + bonus + agent.gamma * next_value
    if method.rule == ACTOR_CRITIC:
        td_error = target - agent.v[seen.state]
        agent.v[seen.state] += agent.alpha * td_error
        reinforce_action(agent.q, seen.state, seen.action, agent.alpha * td_error)
        return
    old = agent.q[seen.state, seen.action]
    td_error = target - old
    # An average over every outcome has no noise to smooth away, so it replaces the value (equation 8.1).
    agent.q[seen.state, seen.action] = target if source == EXPECTED else old + agent.alpha * td_error
    note_update(tape, agent.q, seen, source, old, next_value, bonus)


@inline
def value_after(agent: Agent, method: Method, seen: Transition) -> float:
    """The next state's value: 0 after termination, while an episode cut short by a time limit still bootstraps."""
    if seen.terminated:
        return 0.0
    if method.rule == ACTOR_CRITIC:
        return agent.v[seen.next_state]
    if method.rule == SARSA:
        return epsilon_greedy_value(agent.q, seen.next_state, agent.epsilon)
    return best_value(agent.q, seen.next_state)


@inline
def learn_from_real(agent: Agent, method: Method, run: RunState, real: Transition, tape: AgentTape) -> None:
    next_value = value_after(agent, method, real)
    if method.rule == SARSA and not real.terminated:
        action, choice = epsilon_greedy(agent.q, real.next_state, agent.epsilon, agent.acting)
        commit_to_action(run, action, choice)
        next_value = agent.q[real.next_state, action]
    update(agent, method, real, next_value, 0.0, DIRECT, tape)


@inline
def learn_from_imagined(agent: Agent, method: Method, seen: Transition, bonus: float, tape: AgentTape) -> None:
    next_value = value_after(agent, method, seen)
    if method.rule == SARSA and not seen.terminated:
        action, _ = epsilon_greedy(agent.q, seen.next_state, agent.epsilon, agent.planning)
        next_value = agent.q[seen.next_state, action]
    update(agent, method, seen, next_value, bonus, SAMPLED, tape)


@inline
def expected_outcome(agent: Agent, method: Method, state: int, action: int) -> tuple[Transition, float]:
    """The model's likeliest outcome but with the mean reward, and the mean value after it."""
    mdp = agent.planned
    pair = pair_of(mdp, state, action)
    slot = likeliest = index(mdp.first[pair])
    reward, next_value = 0.0, 0.0
    while slot < mdp.first[pair] + mdp.n_outcomes[pair]:
        reward += mdp.probability[slot] * mdp.reward[slot]
        next_value += mdp.probability[slot] * value_after(agent, method, transition_in(mdp, state, action, slot))
        likeliest = slot if mdp.probability[slot] > mdp.probability[likeliest] else likeliest
        slot += 1
    return Transition(state, action, reward, index(mdp.next_state[likeliest]), mdp.terminated[likeliest]), next_value


@inline
def plan_for(agent: Agent, method: Method, state: int, action: int, bonus: float, tape: AgentTape) -> None:
    """One planning update: expected, or on a sample from the model (section 8.5)."""
    if method.expected:
        mean, next_value = expected_outcome(agent, method, state, action)
        update(agent, method, mean, next_value, bonus, EXPECTED, tape)
        return
    if method.keeps_counts:
        seen = draw_transition(agent.planned, state, action, agent.planning)
    else:  # a table of last outcomes has one slot a pair
        seen = transition_in(agent.planned, state, action, pair_of(agent.planned, state, action))
    learn_from_imagined(agent, method, seen, bonus, tape)


@inline
def update_model(agent: Agent, method: Method, real: Transition, tape: AgentTape) -> int:
    """Write a real step into the model, and return its slot."""
    slot = remember_count(agent.model, real) if method.keeps_counts else remember_last(agent.model, real)
    note_model_entry(tape, real, slot, agent.model.counts[slot])
    return slot
