"""When the policy learns, and from which real states.

Each real step earns so many imagined ones. A quarter of them are taken at once, so that the actor which collects the
data keeps up. The rest are saved for the last model, which is the best, and there the learning rates fall to 0.

The actor and the critic are reset for the last model. What they learned from the first, poor models can hold them in
a bad policy for good, which is called the primacy bias (Nikishin et al. 2022).
"""

from collections.abc import Callable

import numpy as np
import torch

from mbrl_core.agents.control.acting import visited_states
from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.policy_learner import BATCH_STEPS, Batch, PolicyLearner
from mbrl_core.dynamics import DISCOUNT
from mbrl_core.models.dynamics.ensemble import step_rewards
from mbrl_core.models.dynamics.novelty import StateScale
from mbrl_core.models.dynamics.pessimism import reward_range
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.chunks import Progress, Work, between

_RANGES_A_UNIT = 3
AT_ONCE = 0.25  # of the imagined steps


def value_unit(data: Transitions) -> float:
    """A few times the range of the steps' rewards, or a share of the largest prize or fine if that is more."""
    largest_last = float(np.abs(data.reward[data.terminated]).max(initial=0))
    return max(_RANGES_A_UNIT * reward_range(data), largest_last / _RANGES_A_UNIT)


def highest_value(data: Transitions) -> float:
    """The best step's reward for ever, or the best ending's, or 0: whichever is most.

    Where all steps cost something, the best that was seen may be short of the goal, and a bound there would hide it.
    """
    return float(data.reward[data.terminated].max(initial=step_rewards(data).max(initial=0) / (1 - DISCOUNT)))


class BackgroundPlanning:
    def __init__(self, agent: PolicyAgent, learner: PolicyLearner, real_steps: int, imagined_steps: int) -> None:
        self.agent, self.learner, self._real_steps = agent, learner, real_steps
        self._batches_a_step = imagined_steps / BATCH_STEPS
        self.batches, self.all_batches = 0, max(round(real_steps * self._batches_a_step), 1)
        self.note: Callable[[Batch], None] = lambda batch: None  # is told of each batch, once it has been learned from
        self._model: object = None
        self._earned = 0.0  # batches to be taken at once
        self._real_states = torch.zeros(0)
        agent.actor, agent.is_learning = learner.actor, True

    def after_step(self, steps: list[Transitions]) -> Work[None]:
        """Call it after each real step, and after any fit that follows that. Progress counts batches."""
        if self.agent.model is None:
            return
        if is_last := len(steps) == self._real_steps:
            self.learner.reset()
        if is_last or self.agent.model is not self._model:
            yield from between(0, 0, self._adopt(Transitions.stacked(steps)))
        elif self.agent.belief is not None:
            self._real_states = torch.cat([self._real_states, self.agent.belief.view(1, -1)])
        self._earned = self.all_batches if is_last else self._earned + self._batches_a_step * AT_ONCE
        for left in range(count := int(self._earned) - self.batches, 0, -1):
            batch = self.learner.learn(self._real_states, min(1, 1.5 * left / count) if is_last else 1)
            self.batches += 1
            self.note(batch)
            yield Progress(1 - left / count)
        self.agent.is_learning = not is_last

    def _adopt(self, data: Transitions) -> Work[None]:
        """A latent model's states change their meaning with each fit, so the real ones are worked out afresh."""
        self._model = model = self.agent.closed_loop_model
        visited = yield from visited_states(model, data)
        is_ending = np.insert(data.terminated, np.flatnonzero(data.is_first), False)
        self._real_states = visited[torch.from_numpy(~is_ending)]
        self.learner.adopt(model, StateScale.of(visited), value_unit(data), highest_value(data))
        self.agent.actor = self.learner.actor
