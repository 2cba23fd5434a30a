"""Prioritized sweeping (Sutton and Barto 8.4).

    Loop forever:
        (a-c) A <- epsilon-greedy(S, Q); take A; observe R and S'
        (d)   Model(S,A) <- R, S'
        (e-f) P <- |R + gamma max Q(S',a) - Q(S,A)|; if P > theta, queue S,A with priority P
        (g)   Repeat n times, while the queue is not empty:
                  S,A <- the first in the queue; update Q(S,A) from the model
                  Queue each pair that is predicted to lead to S in the same way

There is no direct update. With a count model a priority is the error of the average over its outcomes.
"""

from mbrl_core.agents.tabular.agent import Q_LEARNING, Agent, Method
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.agents.tabular.policies import act
from mbrl_core.agents.tabular.run_state import RunState, Until, finish_step, goes_on
from mbrl_core.agents.tabular.tape import AgentTape, note_priority
from mbrl_core.agents.tabular.trial import LearnerTrial, RunConfig
from mbrl_core.agents.tabular.updates import expected_outcome, plan_for, update_model
from mbrl_core.mdp import MDP
from mbrl_core.models.tabular.predecessors import NONE, Predecessors, no_predecessors, relink
from mbrl_core.planning.dp.priority_queue import PriorityQueue, empty_queue, pop, push
from mbrl_core.runtime.jit import index, inline, kernel
from mbrl_core.worlds.tabular.changing import ChangingWorld


@inline
def _queue_if_above_theta(agent: Agent, method: Method, queue: PriorityQueue, slot: int, tape: AgentTape) -> None:
    pair = index(agent.model.pairs[slot])
    state, action = divmod(pair, agent.q.shape[1])
    mean, next_value = expected_outcome(agent, method, state, action)
    priority = abs(mean.reward + agent.gamma * next_value - agent.q[state, action])
    if priority > agent.theta and push(queue, pair, priority):
        note_priority(tape, pair, priority)


@kernel
def run_prioritized_sweeping(
    world: MDP,
    agent: Agent,
    run: RunState,
    until: Until,
    tape: AgentTape,
    queue: PriorityQueue,
    predecessors: Predecessors,
) -> None:
    method = Method(Q_LEARNING, False, True, agent.method.keeps_counts, False, False, agent.method.expected)
    while goes_on(run, until):
        real = act(world, agent, method, run, tape)  # (a-c)
        slot = update_model(agent, method, real, tape)  # (d)
        relink(predecessors, slot, real.next_state)
        _queue_if_above_theta(agent, method, queue, slot, tape)  # (e-f)
        updates = 0
        while updates < agent.planning_steps and queue.size[0] > 0:  # (g)
            pair = pop(queue)
            state, action = divmod(pair, agent.q.shape[1])
            plan_for(agent, method, state, action, 0.0, tape)
            note_priority(tape, pair, 0.0)
            updates += 1
            slot = predecessors.first[state]
            while slot != NONE:
                _queue_if_above_theta(agent, method, queue, slot, tape)
                slot = predecessors.after[slot]
        finish_step(run, real, updates)


class SweepingTrial(LearnerTrial):
    def __init__(self, world: ChangingWorld, learner: Learner, seed: int, config: RunConfig) -> None:
        super().__init__(world, learner, seed, config)
        model = self.agent.model.mdp
        self._queue, self._predecessors = empty_queue(len(model.first)), no_predecessors(model)

    def _run_kernel(self, mdp: MDP, until: Until, tape: AgentTape) -> None:
        run_prioritized_sweeping(mdp, self.agent, self.run_state, until, tape, self._queue, self._predecessors)
