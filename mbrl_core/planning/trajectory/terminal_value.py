"""A terminal value, learned inside the model by fitted value iteration. TD-MPC (Hansen et al. 2022) plans with one too.

    Draw states: real ones, and imagined ones round them.
    From each, imagine a few actions, each held for k steps. That gives a return R and a next state s'.
    Repeat:
        Back up   y(s) = the most, over those actions, of R + γ^k V(s')
        Fit       the network V to y, by a few gradient steps

No real step is taken. V starts at the lowest value that there can be, so it rises from the rewards backwards.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from mbrl_core.adam import Adam
from mbrl_core.dynamics import DISCOUNT, Model, Trajectories
from mbrl_core.models.dynamics.network import StateNetwork
from mbrl_core.models.dynamics.novelty import Novelty, StateScale
from mbrl_core.runtime.chunks import Progress, Work
from mbrl_core.worlds.control.actions import Actions

SWEEPS = 30
_STATES, _HOLD, _DETOUR = 1500, 4, 12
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

    states: Tensor
    trajectories: Trajectories


def _candidates(actions: Actions, count: int, generator: torch.Generator) -> Tensor:
    """(candidates, count, numbers). Each discrete action; or opposite corners of a Box, and points on the way."""
    middle = torch.zeros(1, count, actions.size)
    if actions.is_discrete:
        return torch.cat([middle, 2 * torch.eye(actions.size)[:, None].expand(-1, count, -1) - 1])
    corners = torch.randn(min(actions.size, 2), count, actions.size, generator=generator).sign()
    inner = corners * torch.rand(corners.shape, generator=generator).square()
    return torch.cat([middle, corners, -corners, inner, -inner])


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
    tried = _candidates(actions, _STATES, generator)
    held = actions.blended(tried.flatten(0, 1).expand(_HOLD, -1, -1))
    return Lookahead(states, model.imagine(states.repeat(len(tried), 1), held, None))


def fit_value(
    lookahead: Lookahead,
    generator: torch.Generator,
    *,
    bonus: Novelty | None = None,
    sweeps: int = SWEEPS,
    note: Callable[[TerminalValue], None] | None = None,  # is told of the value after each sweep
) -> Work[TerminalValue]:
    """The loop of the box. With a `bonus`, that is paid and not the reward."""
    states, trajectories = lookahead
    trajectories = trajectories.paid_by(bonus) if bonus else trajectories
    returns, discounts = (each[-1].mean(0).view(-1, len(states)) for each in trajectories.discounted(DISCOUNT))
    nexts = trajectories.states[-1].mean(0).view(-1, *states.shape)

    network = StateNetwork.drawn(StateScale.of(states), _HIDDEN, 1, generator).copy(is_trainable=True)
    value = TerminalValue(network, *_bounds(returns, discounts))
    inputs, next_inputs = network.inputs(states), network.inputs(nexts)
    optimiser, next_values = Adam(network.parameters, beta2=0.99), torch.full_like(returns, value.lowest)
    for sweep in range(sweeps):
        targets = (returns + discounts * next_values).amax(0)
        # The network fits them in standard units, so that it sees their shape however faint that is.
        std, mean = torch.std_mean(targets)
        standard = (targets - mean) / std.clamp(min=1e-30)
        for rows in torch.randint(len(states), (_UPDATES_A_SWEEP, _BATCH), generator=generator):
            with torch.enable_grad():
                torch.nn.functional.mse_loss(network.outputs(inputs[:, rows])[0], standard[rows]).backward()
            optimiser.step(_LEARNING_RATE * min(1, 2 * (1 - sweep / sweeps)))
        value = value._replace(network=network.rescaled(mean, std))
        next_values = value.network.outputs(next_inputs).view_as(returns).clamp(value.lowest, value.highest)
        if note:
            note(value)
        yield Progress(sweep / sweeps)
    return value


def _bounds(returns: Tensor, discounts: Tensor) -> tuple[float, float]:
    """No value lies beyond what one of these steps would give if it were repeated for ever."""
    for_ever = returns / (1 - discounts)
    return for_ever.min().item(), for_ever.max().item()
