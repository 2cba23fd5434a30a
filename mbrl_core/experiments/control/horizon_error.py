"""A model's error against the horizon. It is given an episode's real actions, and never corrected."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mbrl_core.dynamics import Model
from mbrl_core.models.dynamics.transitions import Transitions


class Drift(NamedTuple):
    """By steps ahead: root mean squares, over every start in the episode, in the observation's units."""

    error: NDArray[np.float64]
    disagreement: NDArray[np.float64]


@torch.no_grad()
def drift_along(model: Model, transitions: Transitions, first: int, most: int = 30) -> Drift:
    """Over the episode that begins at row `first`."""
    end = first + 1 + int(np.append(transitions.is_first[first + 1 :], True).argmax())
    horizon = min(most, (end - first + 1) // 2)
    actions, real = (
        sliding_window_view(column[first:end], horizon, axis=0).transpose(2, 0, 1)
        for column in (transitions.action, transitions.next_observation)
    )
    starts = torch.from_numpy(transitions.observation[first : end - horizon + 1]).float()
    paths = model.imagine(starts, torch.from_numpy(actions.copy()), None).states.double().numpy()
    return Drift(
        np.sqrt(np.square(paths.mean(axis=1) - real).sum(axis=2).mean(axis=1)),
        np.sqrt(paths.var(axis=1).sum(axis=2).mean(axis=1)),
    )


@torch.no_grad()
def one_step_error(model: Model, transitions: Transitions, rows: slice) -> float:
    starts, actions = (
        torch.from_numpy(transitions.observation[rows]).float(),
        torch.from_numpy(transitions.action[rows]),
    )
    guesses = model.imagine(starts, actions[None], None).states[0].mean(0).numpy()
    return float(np.sqrt(np.square(guesses - transitions.next_observation[rows]).sum(axis=1).mean()))


def error_text(error: float) -> str:
    """Two figures, with no exponent. A model that has diverged may give any size of error, or none at all."""
    return np.format_float_positional(error, 2, fractional=False, trim="-") if error < 1000 else "over 1,000"
