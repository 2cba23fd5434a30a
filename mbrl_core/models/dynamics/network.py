"""A small network from a state to a few numbers, for the termination model, the values and the actor."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from mbrl_core.models.dynamics.novelty import StateScale

_BLOCK = 2048  # states at a time, so that the hidden layers stay in the processor's cache


def _layer(weights: Tensor, biases: Tensor, inputs: Tensor) -> Tensor:
    if weights.dim() == 2:
        return biases.addmm(weights, inputs)
    return biases.baddbmm(weights, inputs.expand(len(weights), -1, -1))


class StateNetwork(NamedTuple):
    """Two hidden layers. Call it with states of any leading shape; its outputs come first in the answer."""

    scale: StateScale
    parameters: tuple[Tensor, ...]  # each layer's weights and biases

    @classmethod
    def drawn(cls, scale: StateScale, hidden: int, outputs: int, generator: torch.Generator) -> Self:
        sizes, parameters = [len(scale.centre), hidden, hidden, outputs], []
        for gain, (m, n) in zip((1.0, 1.4, 0.1), itertools.pairwise(sizes), strict=True):
            parameters += [gain / math.sqrt(m) * torch.randn(n, m, generator=generator), torch.zeros(n, 1)]
        parameters[1].normal_(generator=generator)
        return cls(scale, tuple(parameters))

    @classmethod
    def stacked(cls, networks: Sequence[Self]) -> Self:
        """Several as one batch of products, with the first one's scale. `outputs` has a row for each."""
        return cls(
            networks[0].scale, tuple(map(torch.stack, zip(*(each.parameters for each in networks), strict=True)))
        )

    def copy(self, is_trainable: bool = False) -> Self:
        return self._replace(parameters=tuple(p.detach().clone().requires_grad_(is_trainable) for p in self.parameters))

    def rescaled(self, mean: float, std: float) -> Self:
        """A copy that answers mean + std × this one's answer."""
        *hidden, weights, biases = self.copy().parameters
        return self._replace(parameters=(*hidden, std * weights, mean + std * biases))

    def inputs(self, states: Tensor) -> Tensor:
        """Standard states as columns, which with a handful of numbers is several times as fast as rows."""
        return self.scale.standard(states).movedim(-1, 0).flatten(1)

    def _activations(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        w1, b1, w2, b2, w3, b3 = self.parameters
        first = _layer(w1, b1, inputs).relu_()
        second = _layer(w2, b2, first).relu_()
        return first, second, _layer(w3, b3, second)

    def outputs(self, inputs: Tensor) -> Tensor:
        return self._activations(inputs)[-1]

    def backpropagate(self, inputs: Tensor, targets: Tensor) -> None:
        """Set the gradients of the mean squared error. With layers this small, autograd is much slower."""
        *below, outputs = inputs, *self._activations(inputs)
        error = (outputs - targets).mul_(2 / outputs.numel())
        for layer in reversed(range(len(below))):
            weights, biases = self.parameters[2 * layer : 2 * layer + 2]
            weights.grad, biases.grad = error @ below[layer].mT, error.sum(-1, keepdim=True)
            if layer:
                error = (weights.mT @ error).mul_(below[layer].sign())  # the slope of a ReLU is its output's sign

    def __call__(self, states: Tensor) -> Tensor:
        blocks = self.inputs(states).split(_BLOCK, 1)
        return torch.cat([self.outputs(block) for block in blocks], 1).reshape(-1, *states.shape[:-1])
