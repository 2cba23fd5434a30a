"""The phase portrait: its limits, poses on it, and maps over a grid on it. A map's rows run from the top."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from mbrl_core.experiments.shared.control.views import Array, Limits, View
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.tape import Records, table

MAP_SIDE = 36
_FLAT = 1e-4  # a range of values, as a share of their size, that is only rounding


def grid_states(view: View, limits: Limits, mean: Array) -> torch.Tensor:
    """`mean` is the observation that fills in what the portrait leaves out, where the view has no better one."""
    centres = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE
    u, v = np.meshgrid(np.interp(centres, [0, 1], limits[:2]), np.interp(centres, [0, 1], limits[:1:-1]))
    return torch.from_numpy(view.lift(u.ravel(), v.ravel(), mean)).float()


def levels(shares: Sequence[Array]) -> Records:
    return table(level=(255 * np.nan_to_num(np.ravel(shares)).clip(0, 1)).round().astype(np.uint8))


@torch.no_grad()
def value_maps(states: torch.Tensor, values: Sequence[Any]) -> tuple[Records, list[dict[str, Any]]]:
    """Of functions of states. Each map runs from its own lowest value to its highest, which come with it."""
    shares, ranges = [], []
    for value in values:
        heights = np.nan_to_num(value(states).numpy())
        low, high = float(heights.min()), float(heights.max())
        is_flat = high - low <= _FLAT * max(abs(low), abs(high))
        shares.append(0 * heights if is_flat else (heights - low) / (high - low))
        ranges.append({"low": low, "high": high, "isFlat": is_flat})
    return levels(shares), ranges


def pose_table(poses: Array) -> Records:
    """Halving their digits halves a window, and no screen shows the difference."""
    flat = np.nan_to_num(poses.reshape(-1, 3)).clip(-6e4, 6e4).astype(np.float16)
    return table(u=flat[:, 0], v=flat[:, 1], w=flat[:, 2])


def limits_of(view: View, observations: Array) -> Limits:
    """The view's own, or else a margin round the data."""
    if view.limits:
        return view.limits
    poses = view.pose(observations)
    (left, low, _), (right, high, _) = (
        (edge + side * 0.25 * (np.ptp(poses, axis=0) + 1e-6)).tolist()
        for edge, side in ((poses.min(axis=0), -1), (poses.max(axis=0), 1))
    )
    return left, right, low, high


def real_step_tables(view: View, past: Transitions, actions: Array, explored: Array) -> dict[str, Records]:
    """Each step's poses, and its episode's start and return so far. `actions` are in the environment's units."""
    starts = np.maximum.accumulate(np.where(past.is_first, np.arange(len(actions)), 0))
    totals = np.cumsum(past.reward)
    return {
        "before": pose_table(view.pose(past.observation)),
        "after": pose_table(view.pose(past.next_observation)),
        "steps": table(
            start=starts + 1,
            force=view.force(actions),
            reward=past.reward,
            total=totals - (totals - past.reward)[starts],
            terminated=past.terminated,
            explored=explored,
        ),
    }
