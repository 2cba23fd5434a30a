"""A latent state-space model, after PlaNet's (Hafner et al. 2019), in four parts.

    encoder        q(s' | s, a, o'), the posterior: the prior, corrected by the new frame's embedding
    dynamics       p(s' | s, a), the prior
    decoder        p(o | s), also called the observation model
    reward model   p(r | s, a), and the termination probability

A belief is carried on through the encoder, as its mean or as samples. A frame is a flat row of numbers from 0 to 1.
"""

import itertools
import math
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from mbrl_core.dynamics import Policy, Trajectories

_PICTURE_UNITS, _UNITS, _MIN_STD = 48, 64, 0.003
_MOST_STATE, _MOST_SYMLOG = 1e4, 30  # a barely trained model diverges, and a value fitted in it must stay finite


class Gaussian(NamedTuple):
    mean: Tensor
    std: Tensor

    @classmethod
    def from_raw(cls, mean: Tensor, raw_std: Tensor) -> Gaussian:
        return cls(mean, functional.softplus(raw_std - 2) + _MIN_STD)

    @classmethod
    def stacked(cls, gaussians: list[Gaussian]) -> Gaussian:
        return cls(*map(torch.stack, zip(*gaussians, strict=True)))

    def sample(self, generator: torch.Generator | None) -> Tensor:
        """The mean, if there is no generator."""
        return (
            self.mean.addcmul(self.std, torch.randn(self.mean.shape, generator=generator)) if generator else self.mean
        )

    def kl_from(self, other: Gaussian) -> Tensor:
        ratio, miss = self.std / other.std, (self.mean - other.mean) / other.std
        return ((ratio.square() + miss.square() - 1) / 2 - ratio.log()).sum(-1)


def _shifted(centre: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
    """A mean and a raw standard deviation, from a network that gives the mean as a shift from this centre."""
    shift, raw_std = outputs.chunk(2, -1)
    return centre + shift, raw_std


class Layers(torch.nn.Module):
    def __init__(self, sizes: list[int], generator: torch.Generator, last_gain: float = 1.0) -> None:
        super().__init__()
        gains, pairs = [1.4] * (len(sizes) - 2) + [last_gain], itertools.pairwise(sizes)
        drawn = [
            gain / math.sqrt(m) * torch.randn(n, m, generator=generator)
            for gain, (m, n) in zip(gains, pairs, strict=True)
        ]
        self.weights, self.biases = torch.nn.ParameterList(drawn), torch.nn.ParameterList(map(torch.zeros, sizes[1:]))
        self._layers = list(zip(self.weights, self.biases, strict=True))

    def forward(self, *inputs: Tensor) -> Tensor:
        x = torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]
        for layer in self._layers[:-1]:
            x = functional.silu(functional.linear(x, *layer))
        return functional.linear(x, *self._layers[-1])


def symlog(rewards: Tensor) -> Tensor:
    """A signed logarithm. Rewards are learned in this form, which keeps the detail near 0 (Hafner et al. 2023)."""
    return rewards.sign() * rewards.abs().log1p()


def symexp(values: Tensor) -> Tensor:
    """The inverse of `symlog`."""
    return values.sign() * values.abs().expm1()


class Shape(NamedTuple):
    pixels: int
    actions: int
    latents: int
    darkest: float  # of the environment's numbers
    brightest: float
    can_end: bool = False


class LatentModel(torch.nn.Module):
    def __init__(self, shape: Shape, seed: int = 0) -> None:
        super().__init__()
        self.shape, generator = shape, torch.Generator().manual_seed(seed)
        pixels, actions, latents = shape[:3]
        self.eye = Layers([pixels, _PICTURE_UNITS, 32], generator)  # the encoder's half that embeds one frame
        self.encoder = Layers([latents + 33, _UNITS, _UNITS, 2 * latents], generator, 0.3)
        self.push = Layers([actions, latents], generator, 0.05)  # the dynamics' half that takes the action
        self.dynamics = Layers([latents, _UNITS, _UNITS, 2 * latents], generator, 0.1)
        self.observation_model = Layers([latents, _UNITS, _PICTURE_UNITS, pixels], generator, 0.1)
        self.reward_model = Layers([latents + actions, _UNITS, _UNITS // 2, 2], generator, 0.3)

    def arrays(self) -> list[NDArray[np.float16]]:
        return [tensor.detach().half().numpy() for tensor in self.parameters()]

    @classmethod
    def from_arrays(cls, shape: Shape, arrays: list[NDArray[Any]]) -> Self:
        model = cls(shape).requires_grad_(False)
        for tensor, array in zip(model.parameters(), arrays, strict=True):
            tensor.copy_(torch.tensor(array))
        return model

    def frames(self, observations: Any) -> Tensor:
        """Rows of observations, as frames."""
        flat = torch.tensor(np.reshape(observations, (-1, self.shape.pixels)), dtype=torch.float32)
        return flat.sub_(self.shape.darkest).div_(self.shape.brightest - self.shape.darkest)

    def _raw_prior(self, states: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        """An action shifts every state alike, so a force has one direction, and so has a velocity."""
        pushed = states + self.push(actions)
        return _shifted(pushed, self.dynamics(pushed))

    def prior(self, states: Tensor, actions: Tensor) -> Gaussian:
        """p(s' | s, a)."""
        return Gaussian.from_raw(*self._raw_prior(states, actions))

    def predicted(self, states: Tensor, actions: Tensor) -> Tensor:
        """The prior's mean alone, which is quicker."""
        return self._raw_prior(states, actions)[0]

    def posterior(self, prior_mean: Tensor | None, embedding: Tensor) -> Gaussian:
        """q(s' | s, a, o'). `embedding` is the output of `eye`. At an episode's start there is no prior."""
        is_first = torch.full((*embedding.shape[:-1], 1), float(prior_mean is None))
        prior_mean = torch.zeros(*embedding.shape[:-1], self.shape.latents) if prior_mean is None else prior_mean
        return Gaussian.from_raw(*_shifted(prior_mean, self.encoder(prior_mean, embedding, is_first)))

    def decoded(self, states: Tensor) -> Tensor:
        """The decoder's frames."""
        return torch.sigmoid(self.observation_model(states) - 2)  # most pixels are dark

    def filtered(
        self, before: Tensor | None, action: Tensor | None, embedding: Tensor, generator: torch.Generator | None
    ) -> Tensor:
        """One step of the filter, for any number of samples."""
        if before is None or action is None:
            return self.posterior(None, embedding).sample(generator)
        prior_mean = self.predicted(before, action.expand(*before.shape[:-1], -1))
        return self.posterior(prior_mean, embedding).sample(generator)

    def rollout(self, start: Tensor, actions: Tensor, generator: torch.Generator | None) -> Tensor:
        """An open-loop prediction: the start, and the state after each action."""
        path = [start]
        for action in actions:
            path.append(
                self.prior(path[-1], action).sample(generator) if generator else self.predicted(path[-1], action)
            )
        return torch.stack(path)

    def outcomes(self, states: Tensor, actions: Tensor) -> tuple[Tensor, Tensor | None]:
        """The rewards, and the termination probabilities if episodes can end."""
        rewards, termination_logits = self.reward_model(states, actions).unbind(-1)
        rewards = symexp(rewards.clamp(-_MOST_SYMLOG, _MOST_SYMLOG))
        return rewards, termination_logits.sigmoid() if self.shape.can_end else None

    def believe(self, before: Tensor | None, action: Tensor | None, observation: Any) -> Tensor:
        """The belief's mean, as (1, latents)."""
        return self.filtered(before, action, self.eye(self.frames(observation)), None)

    def imagine(self, belief: Tensor, actions: Tensor, generator: torch.Generator | None) -> Trajectories:
        """Along the mean. With a few samples instead, the planner is slower and loses plans to their noise."""
        states = self.rollout(belief.expand(actions.shape[1], -1), actions, None)[:, None]
        states = states.clamp(-_MOST_STATE, _MOST_STATE)
        return Trajectories(states[1:], *self.outcomes(states[:-1], actions[:, None]))

    def follow(
        self, policy: Policy, starts: Tensor, steps: int, generator: torch.Generator | None
    ) -> tuple[Tensor, Trajectories]:
        """Along the mean too, since that is the belief which the policy will be given."""
        path, actions = [starts], []
        for _ in range(steps):
            actions.append(policy(path[-1]))
            path.append(self.predicted(path[-1], actions[-1]).clamp(-_MOST_STATE, _MOST_STATE))
        states, taken = torch.stack(path)[:, None], torch.stack(actions)
        return taken, Trajectories(states[1:], *self.outcomes(states[:-1], taken[:, None]))
