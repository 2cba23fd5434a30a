"""REINFORCE (Sutton and Barto 13.3), with a softmax over a table of preferences.

    For each episode:
        Follow pi to its end
        For each step t:  G <- the return from t;  preferences += alpha G grad ln pi(A_t | S_t)

Departure: the book also weighs step t by gamma^t. Like most implementations this one does not, or the
late steps of a long episode would teach nothing. The actor-critic leaves it out too.
"""

import numpy as np

from mbrl_core.agents.tabular.agent import Agent
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.agents.tabular.policies import act, reinforce_action
from mbrl_core.agents.tabular.run_state import RunState, Until, ends_episode, finish_step, goes_on
from mbrl_core.agents.tabular.tape import AgentTape
from mbrl_core.agents.tabular.trial import LearnerTrial, RunConfig
from mbrl_core.mdp import MDP
from mbrl_core.runtime.jit import kernel
from mbrl_core.tape import Records
from mbrl_core.worlds.tabular.changing import ChangingWorld

EPISODE_STEP = np.dtype([("state", "i4"), ("action", "i4"), ("reward", "f8")])


@kernel
def run_reinforce(world: MDP, agent: Agent, run: RunState, until: Until, tape: AgentTape, episode: Records) -> None:
    while goes_on(run, until):
        real = act(world, agent, agent.method, run, tape)
        length = run.clock[0]["episode_steps"]
        step = episode[length - 1]
        step["state"], step["action"], step["reward"] = real.state, real.action, real.reward
        updates, total = length if ends_episode(run, real) else 0, 0.0
        for t in range(updates - 1, -1, -1):
            total = episode[t]["reward"] + agent.gamma * total
            reinforce_action(agent.q, episode[t]["state"], episode[t]["action"], agent.alpha * total)
        finish_step(run, real, updates)


class ReinforceTrial(LearnerTrial):
    def __init__(self, world: ChangingWorld, learner: Learner, seed: int, config: RunConfig) -> None:
        super().__init__(world, learner, seed, config)
        self._episode = np.empty(self.run_state.max_episode_steps, EPISODE_STEP)

    def _run_kernel(self, mdp: MDP, until: Until, tape: AgentTape) -> None:
        run_reinforce(mdp, self.agent, self.run_state, until, tape, self._episode)
