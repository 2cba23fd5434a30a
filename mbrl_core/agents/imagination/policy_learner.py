"""What the two ways to learn in a model share: the actor, the critic, and the rollouts that they learn from."""

import abc
import math
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from mbrl_core.adam import Adam
from mbrl_core.agents.imagination.rollouts import Rollouts
from mbrl_core.dynamics import ClosedLoopModel
from mbrl_core.models.actor_critic import Actor, Critic
from mbrl_core.models.dynamics.novelty import StateScale
from mbrl_core.worlds.control.actions import Actions

BATCH_STEPS = 1000  # imagined steps in one batch of rollouts, whatever their length
MOST_TEMPERATURE, _TEMPERATURE_RATE = 1.0, 0.05
_DISCRETE_ENTROPY = 0.6  # the target, as a share of the most that there can be


class Batch(NamedTuple):
    """Rollouts, and the critic's target for the first step of each. All are in the critic's unit.

    target = reward + γ × the probability of going on × onward
    """

    rollouts: Rollouts
    estimates: Tensor  # the critic's own, before it learned from this batch
    onward: Tensor  # what the target takes all after the first step to be worth


class PolicyLearner(abc.ABC):
    takes_actions: ClassVar[bool]  # whether the critic is twin Q(s, a), or else one V(s)
    temperature: float  # the weight of the actor's entropy

    def __init__(self, states: int, actions: Actions, rollout_length: int, seed: int) -> None:
        self.rollout_length, self.generator = rollout_length, torch.Generator().manual_seed(seed)
        self._states, self._actions = states, actions
        self.unit = 1.0  # of the critic's values, in the environment's rewards
        self.gradient_size = 0.0  # the norm of the actor's latest
        self.reset()

    def reset(self) -> None:
        """Forget all that was learned. The new networks get their units from the next `adopt`."""
        states, actions = self._states, self._actions
        self.actor = Actor.drawn(states, actions.size, actions.is_discrete, self.generator)
        self.critic = Critic(states, actions.size * self.takes_actions, 1 + self.takes_actions, self.generator)
        self._optimiser = Adam(self.actor.network.parameters, beta2=0.99)

    def adopt(self, model: ClosedLoopModel, scale: StateScale, unit: float, highest: float) -> None:
        """A new model, with the units of the data behind it. The networks keep their weights.

        No target counts on more than the `highest` value that there can be. Otherwise the actor heads for wherever the
        critic overshoots, and the critic learns that overshoot from itself.
        """
        self.model, self.unit, self._highest = model, unit, highest / unit
        self.actor = self.actor._replace(network=self.actor.network._replace(scale=scale))
        self.critic.rescale(scale)

    @abc.abstractmethod
    def learn(self, real_states: Tensor, pace: float) -> Batch:
        """Imagine one batch of rollouts, and learn from it. `pace` multiplies the learning rates."""

    @abc.abstractmethod
    def values(self, states: Tensor) -> Tensor:
        """What the critic expects of the actor in these states, in the environment's rewards."""

    def _branched(self, real_states: Tensor) -> Rollouts:
        count = round(BATCH_STEPS / self.rollout_length)
        starts = real_states[torch.randint(len(real_states), (count,), generator=self.generator)]
        rollouts = Rollouts.of(self.actor, self.model, starts, self.rollout_length, self.generator)
        return rollouts._replace(rewards=rollouts.rewards / self.unit)

    def _improve_actor(self, objective: Tensor, learning_rate: float) -> None:
        """One step uphill. The gradient is normalised, so one that has exploded counts for no more than any other."""
        parameters = self.actor.network.parameters
        gradients = torch.autograd.grad(-objective, parameters)
        self.gradient_size = torch.stack(torch._foreach_norm(gradients)).norm().item()
        if 0 < self.gradient_size < torch.inf:
            for each, gradient in zip(parameters, gradients, strict=True):
                each.grad = gradient / self.gradient_size
            self._optimiser.step(learning_rate)

    def _tune_temperature(self, entropy: Tensor) -> None:
        """Raise it if the actor's entropy is under its target, and lower it if not."""
        size = self._actions.size
        target = _DISCRETE_ENTROPY * math.log(size) if self._actions.is_discrete else -size
        shortfall = (target - entropy.mean()).clamp(-1, 1).item()
        self.temperature = min(self.temperature * math.exp(_TEMPERATURE_RATE * shortfall), MOST_TEMPERATURE)
