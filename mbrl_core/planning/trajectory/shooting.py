"""Three ways to search for a sequence of actions, given only a function that scores sequences.

    Random shooting   Draw many plans, and keep the best.
    Cross-entropy     Repeat: draw plans from a Gaussian, and refit it to the best tenth (Rubinstein 1999).
    Gradient ascent   From a few random plans, climb the score's gradient through the model.

Plans are (steps, plans, numbers), from -1 to 1. Each search starts round a `guess`, which is one of its plans.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

Score = Callable[[Tensor], Tensor]

_HOLD = 4  # steps between independent draws: noise that changed at every step would cancel itself out
_FIRST_SPREAD, _ELITE_SHARE = 0.8, 0.1
_CLIMBERS, _CLIMBS_A_ROUND, _CLIMB = 16, 2, 0.35


class Round(NamedTuple):
    plans: Tensor
    scores: Tensor  # (plans,)
    kept: Tensor  # the numbers of the plans that the search goes on from, best first


class Found(NamedTuple):
    plan: Tensor  # (steps, numbers)
    rounds: list[Round]


def _judged(plans: Tensor, scores: Tensor, keep: int) -> Round:
    """A plan on which the model has diverged ranks last."""
    scores = scores.detach().nan_to_num(-math.inf, -math.inf, -math.inf)
    return Round(plans.detach(), scores, scores.topk(keep).indices)


def _drawn(mean: Tensor, spread: Tensor | float, count: int, generator: torch.Generator) -> Tensor:
    steps, _, size = mean.shape
    knots = torch.randn(count, size, steps // _HOLD + 2, generator=generator)
    noise = torch.nn.functional.interpolate(knots, steps, mode="linear", align_corners=True).permute(2, 0, 1)
    noise[:, 0] = 0
    return (mean + 1.2 * spread * noise).clamp(-1, 1).contiguous()  # interpolating took a sixth off the spread


def random_shooting(score: Score, guess: Tensor, plans: int, rounds: int, generator: torch.Generator) -> Found:
    """It gets as many plans as the cross-entropy method's rounds have together."""
    drawn = _drawn(guess[:, None], _FIRST_SPREAD, plans * rounds, generator)
    only = _judged(drawn, score(drawn), 1)
    return Found(drawn[:, only.kept[0]], [only])


def cross_entropy(score: Score, guess: Tensor, plans: int, rounds: int, generator: torch.Generator) -> Found:
    mean, spread, history = guess[:, None], torch.tensor(_FIRST_SPREAD), []
    for _ in range(rounds):
        drawn = _drawn(mean, spread, plans, generator)
        history.append(_judged(drawn, score(drawn), max(round(_ELITE_SHARE * plans), 2)))
        elites = drawn[:, history[-1].kept]
        mean, spread = elites.mean(1, keepdim=True), (spread + elites.std(1, keepdim=True)) / 2
    return Found(mean[:, 0], history)


def gradient_ascent(score: Score, guess: Tensor, plans: int, rounds: int, generator: torch.Generator) -> Found:
    """Each plan's steps have a set length, which shrinks, so the reward's units do not matter."""
    climbers, history = _drawn(guess[:, None], _FIRST_SPREAD, min(plans, _CLIMBERS), generator), []
    climbs = rounds * _CLIMBS_A_ROUND
    for climb in range(climbs):
        with torch.enable_grad():
            scores = score(climbers.requires_grad_())
            slope = torch.autograd.grad(scores.sum(), climbers)[0] if scores.requires_grad else 0 * climbers.detach()
        if climb % _CLIMBS_A_ROUND == _CLIMBS_A_ROUND - 1:
            history.append(_judged(climbers, scores, 1))
        direction = (slope / slope.square().mean((0, 2), keepdim=True).sqrt()).nan_to_num(0, 0, 0)
        climbers = (climbers.detach() + _CLIMB * (1 - climb / climbs) * direction).clamp(-1, 1)
    return Found(history[-1].plans[:, history[-1].kept[0]], history)


SEARCHES = {"cem": cross_entropy, "shooting": random_shooting, "gradient": gradient_ascent}
