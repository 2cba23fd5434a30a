"""What a planner needs of a continuous world, be it true, learned, or learned in a latent space.

A state is a row of numbers. A model holds several at once, its particles: one for each member of an ensemble.
An action is a row of numbers from -1 to 1 (see worlds/control/actions.py).
A user's model needs only `predict`, which models/dynamics/own_model.py fits to this interface.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, Self

import torch
from torch import Tensor

DISCOUNT = 0.99  # wherever a value looks past the horizon


class Trajectories(NamedTuple):
    """Imagined trajectories. Each field's shape begins (steps, particles, plans)."""

    states: Tensor  # after each step
    rewards: Tensor
    termination_probabilities: Tensor | None = None  # that the episode ends with this step
    # The same for an explorer, if they differ: it takes the unknown for no ending.
    optimistic_termination_probabilities: Tensor | None = None

    def returns(self) -> Tensor:
        """(particles, plans). A step's reward is paid even if it is the last, and nothing after it is.

        Where episodes can end, the last step's risk is taken to go on for one more horizon. Otherwise a plan that
        ends on the brink would cost nothing.
        """
        if self.termination_probabilities is None:
            return self.rewards.sum(0)
        rewards, ends = (
            torch.cat([each, each[-1].expand_as(each)]) for each in (self.rewards, self.termination_probabilities)
        )
        survival = (1 - ends[:-1].double()).cumprod(0)
        return rewards[0] + (rewards[1:] * survival).sum(0)

    def discounted(self, gamma: float) -> tuple[Tensor, Tensor]:
        """The discounted return, and the weight of all that follows it, which an ending takes away."""
        ends = self.termination_probabilities
        discounts = (gamma * (torch.ones_like(self.rewards) if ends is None else 1 - ends)).cumprod(0)
        return self.rewards[0] + (self.rewards[1:] * discounts[:-1]).sum(0), discounts[-1]

    def paid_by(self, bonus: Callable[[Tensor], Tensor]) -> Self:
        """With a function of the particles' mean state in place of the rewards, as an explorer sees them."""
        paid = self._replace(rewards=bonus(self.states.mean(1, keepdim=True)).expand_as(self.rewards))
        ends = self.optimistic_termination_probabilities
        return paid if ends is None else paid._replace(termination_probabilities=ends)


class Model(Protocol):
    def believe(self, before: Tensor | None, action: Tensor | None, observation: Any) -> Tensor:
        """The belief after this observation. At an episode's start there is no belief or action before it."""

    def imagine(self, belief: Tensor, actions: Tensor, generator: torch.Generator | None) -> Trajectories:
        """`actions` is (steps, plans, numbers). Without a generator, nothing is left to chance.

        `belief` is one state for all the plans, or a row for each.
        """


Policy = Callable[[Tensor], Tensor]  # from rows of states to rows of actions


class ClosedLoopModel(Model, Protocol):
    def follow(
        self, policy: Policy, starts: Tensor, steps: int, generator: torch.Generator | None
    ) -> tuple[Tensor, Trajectories]:
        """A rollout from each start, with one particle, in which the policy chooses each action. Gradients pass.

        The actions come first in the answer, as (steps, starts, numbers).
        """
