"""The termination model: a logistic regression on each number of the observation and on its square.

That finds bounds on either side from a handful of terminations. Its prior takes any unusual observation to be a little
risky, so a bound that has never been crossed is still kept away from.
"""

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from torch import Tensor

from mbrl_core.models.regression.prediction import Matrix, Scale

_PRIOR_CURVE = 3.0
_STIFFNESS = (100.0, 1.0, 1e-3)  # of the prior on the slopes, the curves and the constant
_UNBOUNDED = 1e30


def _usual_scale(space: spaces.Box, observations: Matrix, starts: Matrix) -> Scale:
    """Each number is measured from the middle of its range, or from the mean start if it has none.

    Its unit is the furthest that it has been from there, but at least a quarter of its range. Otherwise a planner
    would sooner let a pole fall than move a cart that has hardly moved before.
    """
    low, high = (np.clip(bound.ravel().astype(float), -_UNBOUNDED, _UNBOUNDED) for bound in (space.low, space.high))
    has_range = high - low < _UNBOUNDED
    centre = np.where(has_range, (low + high) / 2, starts.mean(axis=0))
    reach = np.maximum(np.abs(observations - centre).max(axis=0), has_range * (high - low) / 4)
    return Scale(centre, np.where(reach > 0, reach, 1))


class TerminationModel:
    def __init__(self, space: spaces.Box, observations: Matrix, terminated: NDArray[np.bool_], starts: Matrix) -> None:
        scale = _usual_scale(space, observations, starts)
        standard, size = scale.standard(observations), observations.shape[1]
        features = np.column_stack([standard, standard**2, np.ones(len(standard))])
        prior = np.repeat([0, _PRIOR_CURVE, 0], [size, size, 1])
        stiffness = np.repeat(_STIFFNESS, [size, size, 1])

        def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            logits, pull = features @ weights, stiffness * (weights - prior)
            misfit = np.logaddexp(0, logits).sum() - logits @ terminated
            return misfit + pull @ (weights - prior) / 2, (expit(logits) - terminated) @ features + pull

        weights = torch.tensor(minimize(loss, prior, jac=True, method="L-BFGS-B").x, dtype=torch.float32)
        self._slope, self._curve, self._bias = weights.split([size, size, 1])
        self._centre, self._std = (torch.tensor(part, dtype=torch.float32) for part in scale)

    def probabilities(self, observations: Tensor) -> Tensor:
        standard = (observations - self._centre) / self._std
        return torch.sigmoid(standard @ self._slope + standard.square() @ self._curve + self._bias)
