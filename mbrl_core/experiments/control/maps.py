"""What an agent knows and wants, over a grid on the phase portrait. Rows run from the top."""

from collections.abc import Sequence

import numpy as np
import torch

from mbrl_core.dynamics import Model
from mbrl_core.experiments.shared.control.portrait import levels
from mbrl_core.models.dynamics.ensemble import EnsembleDynamics
from mbrl_core.models.dynamics.novelty import Novelty
from mbrl_core.tape import Records, table
from mbrl_core.worlds.control.actions import Actions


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
    return levels([novelty(states).numpy() for novelty in novelties])
