"""Experience replay (Lin 1992): Dyna with the stored steps themselves in place of a model.

Dyna picks every tried action alike. Replay picks every stored step alike, so it dwells where the agent did.
"""

from mbrl_core.agents.tabular.agent import Agent
from mbrl_core.mdp import Transition, transition_in
from mbrl_core.runtime.jit import index, inline
from mbrl_core.runtime.streams import draw_below


@inline
def store_step(agent: Agent, slot: int, step: int) -> None:
    """Add a step to the buffer, as its slot in the count table, which holds each different transition once."""
    agent.buffer[(step - 1) % len(agent.buffer)] = slot


@inline
def draw_stored_step(agent: Agent, step: int) -> Transition:
    slot = index(agent.buffer[draw_below(agent.planning, min(step, len(agent.buffer)))])
    state, action = divmod(index(agent.model.pairs[slot]), agent.model.mdp.n_actions)
    return transition_in(agent.model.mdp, state, action, slot)
