"""Novelty: how far a state is from the nearest one that the agent has really been in.

    d(s)       = the distance to the nearest visited state, with each number in units of its standard deviation
    novelty(s) = d² / (d² + l²)

It is 0 on the data, and nears 1 far from it. It needs only states, so it suits any model.

In a world without walls the most novel thing to do is always to run further away, even past a goal beside the start.
Given the episodes' starts, the length l grows with the distance from them, so that near gaps count as much as far ones.
Far ones are still the larger, so a local novelty also fades with that distance. An explorer then combs the ground round
the starts, from the inside out.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import torch
from torch import Tensor

_MOST_VISITED = 2000  # beyond that they are thinned evenly, which bounds the cost of a plan
_LEAST_STD, _BLOCK = 1e-6, 100_000
_LENGTH = 0.7
_LENGTH_AT_START, _WIDENING = 0.15, 0.45
_LOCAL_REACH = 0.4  # the distance from the starts at which a local novelty has halved


def thinned(states: Tensor) -> Tensor:
    return states[:: math.ceil(len(states) / _MOST_VISITED)].clone()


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

    def squared_distances(self, states: Tensor, others: Tensor) -> Tensor:
        """From each state to the nearest of the others, as a mean over its standard numbers."""
        asked, others = self.standard(states).reshape(-1, len(self.std)), self.standard(others)
        # |a - b|² = |a|² + |b|² - 2 a·b, as one product, in blocks that fit the processor's cache.
        rows = torch.cat([-2 * others, others.square().sum(1, keepdim=True)], 1)
        blocks = torch.nn.functional.pad(asked, (0, 1), value=1.0).split(max(_BLOCK // len(rows), 32))
        nearest = torch.cat([(block @ rows.T).amin(1) for block in blocks]) + asked.square().sum(1)
        return nearest.clamp(min=0).reshape(states.shape[:-1]) / len(self.std)


@dataclass(frozen=True, eq=False)
class Novelty:
    """Call it with states of any leading shape. It never changes: `including` gives a new one."""

    visited: Tensor  # (states, numbers)
    scale: StateScale
    starts: Tensor | None = None
    is_local: bool = False  # only with `starts`

    @classmethod
    def of(cls, visited: Tensor, starts: Tensor | None = None, is_local: bool = False) -> Self:
        if starts is None:
            return cls(thinned(visited), StateScale.of(visited))
        return cls(thinned(visited), StateScale.of(visited), thinned(starts), is_local)

    def including(self, states: Tensor) -> Self:
        """After visits to these states too, in the same units."""
        visited = torch.cat([self.visited, states.reshape(-1, self.visited.shape[1])])
        return replace(self, visited=visited if len(visited) <= 2 * _MOST_VISITED else visited[::2].clone())

    def __call__(self, states: Tensor) -> Tensor:
        gap = self.scale.squared_distances(states, self.visited)
        if self.starts is None:
            return gap / (gap + _LENGTH**2)
        away = self.scale.squared_distances(states, self.starts)
        novelty = gap / (gap + _LENGTH_AT_START**2 + _WIDENING**2 * away)
        return novelty / (1 + (away / _LOCAL_REACH**2).square()) if self.is_local else novelty
