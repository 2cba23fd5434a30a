"""Tabular Dyna-Q (Sutton and Barto 8.2).

Loop forever:
    (a) S <- the current state
    (b) A <- epsilon-greedy(S, Q)
    (c) Take A; observe R and S'
    (d) Q(S,A) <- Q(S,A) + alpha [R + gamma max Q(S',a) - Q(S,A)]
    (e) Model(S,A) <- R, S'
    (f) Repeat n times:
            S <- a state visited before; A <- an action taken there
            R, S' <- Model(S,A)
            Q(S,A) <- Q(S,A) + alpha [R + gamma max Q(S',a) - Q(S,A)]
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.agents.action_values import Table, epsilon_greedy, q_update
from mbrl_core.agents.agent_tape import NO_TAPE, AgentTape, note_model_entry
from mbrl_core.agents.life import Life, current_state, default_episode_limit, goes_on, new_life, take_action
from mbrl_core.jit import kernel
from mbrl_core.mdp import MDP, check_mdp, draw_transition
from mbrl_core.models.table import TableModel, draw_tried_pair, empty_table, remember
from mbrl_core.streams import Stream, new_streams


class Agent(NamedTuple):
    q: Table
    model: TableModel
    planning_steps: int
    alpha: float
    gamma: float
    epsilon: float
    acting: Stream
    planning: Stream


@kernel
def run_dyna_q(world: MDP, agent: Agent, life: Life, until_step: int, tape: AgentTape) -> None:
    q, model, n, alpha, gamma, epsilon, acting, planning = agent
    while goes_on(life, until_step):
        state = current_state(life, world)  # (a)
        action, choice = epsilon_greedy(q, state, epsilon, acting)  # (b)
        real = take_action(life, world, action, choice, tape)  # (c)
        q_update(q, real, alpha, gamma, False, tape)  # (d)
        note_model_entry(tape, real, remember(model, real))  # (e)
        for _ in range(n):  # (f)
            state, action = draw_tried_pair(model, planning)
            q_update(q, draw_transition(model.mdp, state, action, planning), alpha, gamma, True, tape)
        life.clock[0]["updates"] += 1 + n


def new_agent(
    world: MDP, planning_steps: int, episodes: int, alpha: float, gamma: float, epsilon: float, seed: int, limit: int
) -> tuple[Agent, Life]:
    acting, planning, chance = new_streams(seed, 3)
    q = np.zeros((world.n_states, world.n_actions))
    agent = Agent(q, empty_table(world), planning_steps, alpha, gamma, epsilon, acting, planning)
    return agent, new_life(episodes, limit, chance)


@dataclass(frozen=True)
class Run:
    q: Table
    episode_lengths: NDArray[np.int64]
    episode_rewards: NDArray[np.float64]  # not discounted
    truncated: NDArray[np.bool_]  # the episode was cut off at max_episode_steps
    updates: int  # direct and planning
    model: MDP  # what the agent came to believe


def dyna_q(
    mdp: MDP,
    planning_steps: int = 50,
    episodes: int = 50,
    alpha: float = 0.1,
    gamma: float = 0.95,
    epsilon: float = 0.1,
    seed: int = 0,
    max_episode_steps: int | None = None,
) -> Run:
    """Learn `mdp` from scratch, with `planning_steps` imagined updates after each real one."""
    check_mdp(mdp)
    limit = default_episode_limit(mdp) if max_episode_steps is None else max_episode_steps
    agent, life = new_agent(
        mdp,
        checks.whole_number("planning_steps", planning_steps, 0, 1_000_000),
        checks.whole_number("episodes", episodes, 1, 10_000_000),
        checks.step_size("alpha", alpha),
        checks.number("gamma", gamma, 0, 1),
        checks.number("epsilon", epsilon, 0, 1),
        checks.seed(seed),
        checks.whole_number("max_episode_steps", limit, 1, 2**62),
    )
    while life.clock["episodes"][0] < episodes:
        # Ctrl-C is only heard between calls.
        run_dyna_q(mdp, agent, life, life.clock["steps"][0] + 20_000_000 // (planning_steps + 10), NO_TAPE)
    lengths, rewards, truncated = (life.episodes[name].copy() for name in ("length", "reward", "truncated"))
    return Run(agent.q, lengths, rewards, truncated, int(life.clock["updates"][0]), agent.model.mdp)
