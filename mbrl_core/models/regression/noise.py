"""The noise's variance as a smooth function of the input, from an ensemble's out-of-bag errors (Heskes 1997).

    error(x) ~ Normal(0, epistemic(x) + noise(x));   log noise ~ a Gaussian process (Goldberg et al. 1998)

The estimate is the posterior's mode. A network's own variance output is far less steady: it is trained on the errors at
points that the network has fitted, so where those are few it reports almost no noise.
Inputs and errors come in standard units.
"""

import numpy as np
from scipy.spatial.distance import cdist

from mbrl_core.models.regression.prediction import Matrix

# A variance takes dozens of points to measure, so the prior lets it change only slowly. Plenty of data overrules that.
_LENGTH, _LOCAL_VARIANCE, _SHARED_VARIANCE = 4.0, 4.0, 9.0
_LEAST_NOISE = 1e-6
_ANCHORS, _MOST_ROWS = 40, 4000
_MOST_STEPS, _TOLERANCE = 40, 1e-3


def _kernel(a: Matrix, b: Matrix) -> Matrix:
    """Matérn 3/2, plus a constant."""
    distance = cdist(a, b) * np.sqrt(3 / a.shape[1]) / _LENGTH
    return _LOCAL_VARIANCE * (1 + distance) * np.exp(-distance) + _SHARED_VARIANCE


def _posterior_mode(features: Matrix, squared_errors: Matrix, epistemic: Matrix) -> Matrix:
    """The weights of log noise = features @ weights, under a standard normal prior, by Newton's method."""
    weights, identity = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(_MOST_STEPS):
        noise = np.exp(features @ weights)
        share, surprise = noise / (noise + epistemic), squared_errors / (noise + epistemic)
        gradient = features.T @ (share * (surprise - 1)) / 2 - weights
        curvature = share * np.maximum(surprise, 1) / 2  # no less than the true one, so that no step overshoots
        step = np.linalg.solve(features.T * curvature @ features + identity, gradient)
        weights += step
        if np.abs(features @ step).max() < _TOLERANCE:
            break
    return weights


class NoiseModel:
    """`errors` and `epistemic` are (points, outputs). A few anchor points stand for the rest (Nyström's method)."""

    def __init__(self, x: Matrix, errors: Matrix, epistemic: Matrix) -> None:
        rows = np.random.default_rng(0).permutation(len(x))[:_MOST_ROWS]
        x, squares, epistemic = x[rows], errors[rows] ** 2 + _LEAST_NOISE, epistemic[rows]
        distinct = np.unique(x, axis=0)
        self._anchors = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), _ANCHORS)).astype(int)]
        strengths, directions = np.linalg.eigh(_kernel(self._anchors, self._anchors))
        matters = strengths > 1e-8 * strengths.max()
        whitening = directions[:, matters] / np.sqrt(strengths[matters])
        features, self._level = _kernel(x, self._anchors) @ whitening, squares.mean(axis=0)
        outputs = zip((squares / self._level).T, (epistemic / self._level).T, strict=True)
        self._weights = whitening @ np.column_stack([_posterior_mode(features, *output) for output in outputs])

    def variance(self, x: Matrix) -> Matrix:
        chunks = np.split(x, range(_MOST_ROWS, len(x), _MOST_ROWS))
        return self._level * np.exp(np.concatenate([_kernel(chunk, self._anchors) @ self._weights for chunk in chunks]))
