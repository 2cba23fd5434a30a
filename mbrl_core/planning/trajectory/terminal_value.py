"""A terminal value, learned inside the model by fitted value iteration. TD-MPC (Hansen et al. 2022) plans with one too.

    Draw states: real ones, and imagined ones round them.
    From each, imagine a few actions, each held for k steps. That gives a return R and a next state s'.
    Repeat:
        Back up   y(s) = the most, over those actions, of R + γ^k V(s')
        Fit       the network V to y, by a few gradient steps
        Follow    the best actions from a few states, and add the states that they lead to

No real step is taken. V starts at the lowest value that there can be, so it rises from the rewards backwards.
A planner heads for wherever V is too high, and following it there is what puts that right.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

import torch
from torch import Tensor

from mbrl_core.adam import Adam
from mbrl_core.dynamics import DISCOUNT, Model, Trajectories
from mbrl_core.models.dynamics.network import StateNetwork
from mbrl_core.models.dynamics.novelty import Novelty, StateScale
from mbrl_core.runtime.chunks import Progress, Work
from mbrl_core.worlds.control.actions import Actions

SWEEPS = 30
_STATES, _HOLD, _DETOUR = 1200, 4, 12
_GENTLER = 1 / 8  # balancing takes gentle actions, so two are drawn on a log scale, down to the square of this share
_FOLLOWED, _RESTART = 64, 0.1
_HIDDEN, _UPDATES_A_SWEEP, _BATCH, _LEARNING_RATE = 48, 15, 256, 0.01


class TerminalValue(NamedTuple):
    """V(s). Call it with states of any leading shape."""

    network: StateNetwork
    lowest: float
    highest: float

    def __call__(self, states: Tensor) -> Tensor:
        return self.network(states)[0].clamp(self.lowest, self.highest)


class Lookahead(NamedTuple):
    """States, and what the model imagines from each: the trajectories' plans are (actions, states), flattened."""

    model: Model
    actions: Actions
    states: Tensor
    trajectories: Trajectories


class Backups(NamedTuple):
    """What a backup needs for each state and action: R, the weight of V(s'), and s'. Each begins (states, actions)."""

    returns: Tensor
    discounts: Tensor
    nexts: Tensor

    @classmethod
    def of(cls, lookahead: Lookahead, bonus: Novelty | None) -> Self:
        trajectories = lookahead.trajectories.paid_by(bonus) if bonus else lookahead.trajectories
        parts = (*trajectories.discounted(DISCOUNT), trajectories.states[-1])
        return cls(*(each.mean(0).unflatten(0, (-1, len(lookahead.states))).transpose(0, 1) for each in parts))

    def action_values(self, value: TerminalValue) -> Tensor:
        return self.returns + self.discounts * value(self.nexts)


def _candidates(actions: Actions, count: int, generator: torch.Generator) -> Tensor:
    """(candidates, count, numbers). Each discrete action; or opposite corners of a Box, and gentler actions."""
    middle = torch.zeros(1, count, actions.size)
    if actions.is_discrete:
        return torch.cat([middle, 2 * torch.eye(actions.size)[:, None].expand(-1, count, -1) - 1])
    corners = torch.randn(min(actions.size, 2), count, actions.size, generator=generator).sign()
    exponents = torch.rand(2, count, actions.size, generator=generator) + torch.arange(2)[:, None, None]  # 0-1, 1-2
    pushes = torch.cat([corners, corners * _GENTLER**exponents])
    return torch.cat([middle, pushes, -pushes])


@torch.no_grad()
def look_ahead(model: Model, visited: Tensor, actions: Actions, generator: torch.Generator) -> Lookahead:
    """The first two lines of the box, round these (states, numbers)."""
    starts = visited[torch.randint(len(visited), (_STATES,), generator=generator)]
    pushes = 2 * torch.rand(2, _STATES, actions.size, generator=generator) - 1
    detours = model.imagine(starts, actions.blended(pushes.sign().repeat_interleave(_DETOUR // 2, 0)), None)
    lengths = torch.randint(_DETOUR + 1, (_STATES,), generator=generator)
    if detours.termination_probabilities is not None:
        lengths = lengths.minimum((detours.termination_probabilities.mean(1) < 0.5).cumprod(0).sum(0) + 1)
    states = torch.cat([starts[None], detours.states.mean(1)])[lengths, torch.arange(_STATES)]
    states = torch.where(states.isfinite().all(1, keepdim=True), states, starts)
    return _tried_from(model, actions, states, generator)


@torch.no_grad()
def _tried_from(model: Model, actions: Actions, states: Tensor, generator: torch.Generator) -> Lookahead:
    tried = _candidates(actions, len(states), generator)
    held = actions.blended(tried.flatten(0, 1).expand(_HOLD, -1, -1))
    return Lookahead(model, actions, states, model.imagine(states.repeat(len(tried), 1), held, None))


def fit_value(
    lookahead: Lookahead,
    generator: torch.Generator,
    *,
    bonus: Novelty | None = None,
    sweeps: int = SWEEPS,
    note: Callable[[TerminalValue], None] | None = None,  # is told of the value after each sweep
) -> Work[TerminalValue]:
    """The loop of the box. With a `bonus`, that is paid and not the reward."""
    states, backups = lookahead.states, Backups.of(lookahead, bonus)
    network = StateNetwork.drawn(StateScale.of(states), _HIDDEN, 1, generator)
    optimiser, (lowest, highest) = Adam(network.parameters, beta2=0.99), _bounds(backups)
    value = TerminalValue(network.rescaled(lowest, 0), lowest, highest)
    followed = Backups(*(each[:_FOLLOWED] for each in backups))
    for sweep in range(1 if math.isclose(lowest, highest, rel_tol=1e-4) else sweeps):  # a flat value needs no more
        targets = backups.action_values(value).amax(1)
        rate = _LEARNING_RATE * min(1, 2 * (1 - sweep / sweeps))
        value = value._replace(network=_fitted(network, optimiser, rate, states, targets, generator))
        reached = _followed(followed, value, lookahead.states, generator)
        followed = Backups.of(_tried_from(lookahead.model, lookahead.actions, reached, generator), bonus)
        states, backups = torch.cat([states, reached]), Backups(*map(torch.cat, zip(backups, followed, strict=True)))
        if note:
            note(value)
        yield Progress(sweep / sweeps)
    return value


def _bounds(backups: Backups) -> tuple[float, float]:
    """No value lies beyond what one of these steps would give if it were repeated for ever."""
    for_ever = backups.returns / (1 - backups.discounts)
    return for_ever.min().item(), for_ever.max().item()


def _fitted(
    network: StateNetwork, optimiser: Adam, rate: float, states: Tensor, targets: Tensor, generator: torch.Generator
) -> StateNetwork:
    """The network learns the targets in standard units, so that it sees their shape however faint that is."""
    std, mean = torch.std_mean(targets)
    inputs, standard = network.inputs(states), (targets - mean) / std.clamp(min=1e-30)
    for rows in torch.randint(len(states), (_UPDATES_A_SWEEP, _BATCH), generator=generator):
        network.backpropagate(inputs[:, rows], standard[rows])
        optimiser.step(rate)
    return network.rescaled(mean.item(), std.item())


def _followed(backups: Backups, value: TerminalValue, starts: Tensor, generator: torch.Generator) -> Tensor:
    """Where each state's best action leads. After an ending, and now and then besides, one of the starts instead."""
    best = torch.arange(len(backups.returns)), backups.action_values(value).argmax(1)
    goes_on = torch.rand(len(backups.returns), generator=generator) < (1 - _RESTART) * backups.discounts[best]
    restarts = starts[torch.randint(len(starts), goes_on.shape, generator=generator)]
    return torch.where(goes_on[:, None], backups.nexts[best], restarts)
