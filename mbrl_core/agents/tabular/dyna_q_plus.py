"""What Dyna-Q+ adds to Dyna-Q (Sutton and Barto 8.3).

    A planning update pays R + kappa sqrt(tau), where the action was last tried for real tau steps ago.
    In a visited state, an untried action can be planned too: it is assumed to stay put for reward 0.

The clock runs across episodes, and a direct update gets no bonus.
"""

import math

from mbrl_core.agents.tabular.agent import Agent
from mbrl_core.mdp import Transition, pair_of
from mbrl_core.models.tabular.table import assume
from mbrl_core.runtime.jit import inline


@inline
def note_try(agent: Agent, real: Transition, step: int) -> None:
    mdp, state = agent.model.mdp, real.state
    agent.last_tried[pair_of(mdp, state, real.action)] = step
    for action in range(mdp.n_actions):
        if mdp.n_outcomes[pair_of(mdp, state, action)] == 0:
            assume(agent.model, Transition(state, action, 0.0, state, False))


@inline
def exploration_bonus(agent: Agent, state: int, action: int, step: int) -> float:
    return agent.kappa * math.sqrt(step - agent.last_tried[pair_of(agent.model.mdp, state, action)])
