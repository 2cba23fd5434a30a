"""Rollouts of an actor in a model, branched from real states."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from mbrl_core.dynamics import ClosedLoopModel
from mbrl_core.models.actor_critic import Actor


class Rollouts(NamedTuple):
    """Each field's shape begins (steps, rollouts)."""

    states: Tensor  # one more than there are steps: the real state comes first
    actions: Tensor
    rewards: Tensor
    continues: Tensor  # the probability that the episode goes on after the step

    @classmethod
    def of(
        cls, actor: Actor, model: ClosedLoopModel, starts: Tensor, steps: int, generator: torch.Generator | None
    ) -> Self:
        """Without a generator, nothing is left to chance."""
        actions, imagined = model.follow(lambda states: actor(states, generator), starts, steps, generator)
        rewards, ends = imagined.rewards[:, 0], imagined.termination_probabilities
        continues = torch.ones_like(rewards) if ends is None else 1 - ends[:, 0]
        return cls(torch.cat([starts[None], imagined.states[:, 0]]), actions, rewards, continues)

    def survival(self) -> Tensor:
        """The probability that each step is taken at all."""
        return torch.cat([torch.ones_like(self.continues[:1]), self.continues[:-1].detach().cumprod(0)])

    def taken(self, generator: torch.Generator) -> Tensor:
        """Which steps come before their rollout's ending, which is drawn by the termination probabilities."""
        return torch.rand(self.rewards.shape[1], generator=generator) < self.survival()

    def detached(self) -> Self:
        return type(self)(*(each.detach() for each in self))
