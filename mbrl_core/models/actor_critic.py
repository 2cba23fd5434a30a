"""An actor and a critic: the two networks of a policy that is learned inside a model.

Both see states in standard units, and the critic answers in a unit that is set by the rewards. So one learning rate
serves any environment.
"""

import math
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import softplus

from mbrl_core.adam import Adam
from mbrl_core.models.dynamics.network import StateNetwork
from mbrl_core.models.dynamics.novelty import StateScale

_HIDDEN = 64
_LEAST_LOG_STD, _MOST_LOG_STD = -3.0, 1.0


def _unit_scale(size: int) -> StateScale:
    return StateScale(torch.zeros(size), torch.ones(size))


class Choices(NamedTuple):
    """Actions over which to take an expectation in each state. Each field's shape begins (choices, states)."""

    actions: Tensor
    weights: Tensor
    log_probabilities: Tensor

    def entropy(self) -> Tensor:
        """In each state. From a draw it is an estimate."""
        return -(self.weights * self.log_probabilities).sum(0)


class Actor(NamedTuple):
    """π(a | s): a softmax over discrete actions, or else a Gaussian that tanh squashes into the actions' range.

    States are rows, and so are actions, which are in the form that a model is given.
    """

    network: StateNetwork
    is_discrete: bool

    @classmethod
    def drawn(cls, states: int, actions: int, is_discrete: bool, generator: torch.Generator) -> Self:
        network = StateNetwork.drawn(_unit_scale(states), _HIDDEN, actions * (1 if is_discrete else 2), generator)
        return cls(network.copy(is_trainable=True), is_discrete)

    def _outputs(self, states: Tensor) -> Tensor:
        return self.network.outputs(self.network.inputs(states))

    def _gaussian(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log standard deviation, as columns."""
        mean, raw = self._outputs(states).chunk(2)
        return mean, raw.sigmoid().mul(_MOST_LOG_STD - _LEAST_LOG_STD).add(_LEAST_LOG_STD)

    def __call__(self, states: Tensor, generator: torch.Generator | None = None) -> Tensor:
        """A draw, or without a generator the mode.

        A draw is a function of the weights and of noise that does not depend on them, so gradients pass through it.
        Those of a discrete action pass straight through to its probability.
        """
        if self.is_discrete:
            shares = self._outputs(states).softmax(0)
            races = shares.detach() / (torch.empty_like(shares).exponential_(generator=generator) if generator else 1)
            return torch.eye(len(shares))[races.argmax(0)] + (shares - shares.detach()).T
        if generator is None:
            return self._outputs(states).chunk(2)[0].tanh().T
        mean, log_std = self._gaussian(states)
        return mean.addcmul(log_std.exp(), torch.randn(mean.shape, generator=generator)).tanh().T

    def choices(self, states: Tensor, generator: torch.Generator) -> Choices:
        """Every discrete action with its probability, or else one draw."""
        if self.is_discrete:
            logs = self._outputs(states).log_softmax(0)
            return Choices(torch.eye(len(logs))[:, None].expand(-1, len(states), -1), logs.exp(), logs)
        mean, log_std = self._gaussian(states)
        drawn = mean.addcmul(log_std.exp(), noise := torch.randn(mean.shape, generator=generator))
        log_slope = 2 * (math.log(2) - drawn - softplus(-2 * drawn))  # of tanh, without taking the log of 0
        logs = (-(noise.square() + math.log(2 * math.pi)) / 2 - log_std - log_slope).sum(0, keepdim=True)
        return Choices(drawn.tanh().T[None], torch.ones_like(logs), logs)

    def copy(self) -> Self:
        return self._replace(network=self.network.copy())


class Critic:
    """One network or twins, of a state or of a state and an action. Targets come from a slowly moving copy."""

    def __init__(self, states: int, actions: int, twins: int, generator: torch.Generator) -> None:
        drawn = [StateNetwork.drawn(_unit_scale(states + actions), _HIDDEN, 1, generator) for _ in range(twins)]
        self.network = StateNetwork.stacked(drawn)
        self.slow, self._optimiser = self.network.copy(), Adam(self.network.parameters, beta2=0.99)

    def rescale(self, scale: StateScale) -> None:
        """Actions are in standard units already."""
        actions = _unit_scale(len(self.network.scale.centre) - len(scale.centre))
        whole = StateScale(*map(torch.cat, zip(scale, actions, strict=True)))
        self.network, self.slow = self.network._replace(scale=whole), self.slow._replace(scale=whole)

    def fit(self, inputs: Tensor, targets: Tensor, learning_rate: float, slow_rate: float) -> None:
        """One gradient step on the squared error, which the slow copy then follows by this share."""
        self.network.backpropagate(self.network.inputs(inputs), targets)
        self._optimiser.step(learning_rate)
        torch._foreach_lerp_(self.slow.parameters, self.network.parameters, slow_rate)


def least_value(critic: StateNetwork, inputs: Tensor) -> Tensor:
    """The lower of the twins' answers, for inputs of any leading shape."""
    values = critic.outputs(critic.inputs(inputs))
    return (values.amin(0) if len(values) > 1 else values).view(inputs.shape[:-1])
