"""What an agent knows and wants, over a grid on the phase portrait. Rows run from the top."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.views import Array, Limits, View
from mbrl_core.models.dynamics.ensemble import EnsembleDynamics
from mbrl_core.models.dynamics.novelty import Novelty
from mbrl_core.planning.trajectory.terminal_value import TerminalValue
from mbrl_core.tape import Records, table
from mbrl_core.worlds.control.actions import Actions

MAP_SIDE = 36
_FLAT = 1e-4  # a range of values, as a share of their size, that is only rounding


def grid_states(view: View, limits: Limits, mean: Array) -> torch.Tensor:
    """`mean` is the observation that fills in what the portrait leaves out, where the view has no better one."""
    centres = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE
    u, v = np.meshgrid(np.interp(centres, [0, 1], limits[:2]), np.interp(centres, [0, 1], limits[:1:-1]))
    return torch.from_numpy(view.lift(u.ravel(), v.ravel(), mean)).float()


def _levels(shares: Sequence[Array]) -> Records:
    return table(level=(255 * np.nan_to_num(np.ravel(shares)).clip(0, 1)).round().astype(np.uint8))


@torch.no_grad()
def error_maps(
    states: torch.Tensor, models: Sequence[EnsembleDynamics], truth: Model | None, actions: Actions
) -> Records:
    """One step's epistemic standard deviation and true error at the middle action, as shares of a typical step."""
    middle = actions.definite(torch.zeros(1, len(states), actions.size))
    true = truth.imagine(states, middle, None).states[0, 0].numpy() if truth and models else None
    epistemic_stds, errors = [np.zeros(0)], [np.zeros(0)]
    for model in models:
        typical = np.linalg.norm(model.networks.y_scale.std[: states.shape[1]])
        guesses = model.imagine(states, middle, None).states[0].numpy()
        mean = guesses.mean(axis=0)
        epistemic_stds.append(np.linalg.norm(guesses.std(axis=0), axis=1) / typical)
        errors.append(np.linalg.norm(mean - (mean if true is None else true), axis=1) / typical)
    return table(epistemic=np.concatenate(epistemic_stds), error=np.concatenate(errors))


@torch.no_grad()
def novelty_maps(states: torch.Tensor, novelties: Sequence[Novelty]) -> Records:
    return _levels([novelty(states).numpy() for novelty in novelties])


@torch.no_grad()
def value_maps(states: torch.Tensor, values: Sequence[TerminalValue]) -> tuple[Records, list[dict[str, Any]]]:
    """Each map runs from its own lowest value to its highest, which come with it."""
    shares, ranges = [], []
    for value in values:
        heights = np.nan_to_num(value(states).numpy())
        low, high = float(heights.min()), float(heights.max())
        is_flat = high - low <= _FLAT * max(abs(low), abs(high))
        shares.append(0 * heights if is_flat else (heights - low) / (high - low))
        ranges.append({"low": low, "high": high, "isFlat": is_flat})
    return _levels(shares), ranges
