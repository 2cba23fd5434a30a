"""Novelty: how far a state is from the nearest one that the agent has really been in.

    d(s)       = the distance to the nearest visited state, with each number in units of its standard deviation
    novelty(s) = d² / (1 + d²)

It is 0 on the data, a half at one standard deviation, and nears 1 far away. It needs only states, of any model.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import torch
from torch import Tensor

_MOST_VISITED = 2000  # beyond that they are thinned evenly, which bounds the cost of a plan
_LEAST_STD, _BLOCK = 1e-6, 100_000
_LENGTH = 0.7


class StateScale(NamedTuple):
    """Takes each number of a state to mean 0 and standard deviation 1."""

    centre: Tensor
    std: Tensor

    @classmethod
    def of(cls, states: Tensor) -> Self:
        """A number that has never changed gets a unit of its own size, so that rounding in it counts for nothing."""
        std, centre = torch.std_mean(states, 0, correction=0)
        return cls(centre, torch.where(std > _LEAST_STD * centre.abs(), std, centre.abs().clamp(min=1)))

    def standard(self, states: Tensor) -> Tensor:
        return (states - self.centre) / self.std


@dataclass(frozen=True, eq=False)
class Novelty:
    """Call it with states of any leading shape. It never changes: `including` gives a new one."""

    visited: Tensor  # (states, numbers)
    scale: StateScale

    @classmethod
    def of(cls, visited: Tensor) -> Self:
        return cls(visited[:: math.ceil(len(visited) / _MOST_VISITED)].clone(), StateScale.of(visited))

    def including(self, states: Tensor) -> Self:
        """After visits to these states too, in the same units."""
        visited = torch.cat([self.visited, states.reshape(-1, self.visited.shape[1])])
        return replace(self, visited=visited if len(visited) <= 2 * _MOST_VISITED else visited[::2].clone())

    def __call__(self, states: Tensor) -> Tensor:
        asked, visited = self.scale.standard(states).reshape(-1, states.shape[-1]), self.scale.standard(self.visited)
        # |a - v|² = |a|² + |v|² - 2 a·v, as one product, in blocks that fit the processor's cache.
        rows = torch.cat([-2 * visited, visited.square().sum(1, keepdim=True)], 1)
        blocks = torch.nn.functional.pad(asked, (0, 1), value=1.0).split(max(_BLOCK // len(rows), 32))
        nearest = torch.cat([(block @ rows.T).amin(1) for block in blocks])
        squared = (nearest + asked.square().sum(1)).clamp(min=0) / (_LENGTH**2 * states.shape[-1])
        return (squared / (1 + squared)).reshape(states.shape[:-1])
