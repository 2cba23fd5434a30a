"""The real step that every tabular agent begins with, and the model's part in it."""

from mbrl_core.agents.tabular.agent import ACTOR_CRITIC, REINFORCE, SARSA, Agent, Method
from mbrl_core.agents.tabular.life import UNDECIDED, Life, current_state, take_action
from mbrl_core.agents.tabular.policies import epsilon_greedy, softmax_action
from mbrl_core.agents.tabular.tape import EXPLORING, AgentTape, note_model_entry
from mbrl_core.mdp import MDP, Transition
from mbrl_core.models.tabular.table import remember_count, remember_last
from mbrl_core.runtime.jit import index, inline


@inline
def act(world: MDP, agent: Agent, method: Method, life: Life, tape: AgentTape) -> Transition:
    state, clock = current_state(life, world), life.clock[0]
    if method.rule in (ACTOR_CRITIC, REINFORCE):
        action, choice = softmax_action(agent.q, state, agent.acting), EXPLORING
    elif method.rule == SARSA and clock["action"] != UNDECIDED:
        action, choice = clock["action"], clock["choice"]
    else:
        action, choice = epsilon_greedy(agent.q, state, agent.epsilon, agent.acting)
    return take_action(life, world, index(action), choice, tape)


@inline
def update_model(agent: Agent, method: Method, real: Transition, tape: AgentTape) -> int:
    """Returns the slot that was written."""
    slot = remember_count(agent.model, real) if method.keeps_counts else remember_last(agent.model, real)
    note_model_entry(tape, real, slot, agent.model.counts[slot])
    return slot
