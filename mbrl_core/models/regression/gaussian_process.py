"""Gaussian-process regression (Rasmussen and Williams 2006, chapter 2).

    k(x, x') = signal exp(-|x - x'|^2 / (2 length^2)), and each y has the same noise
    mean = k*' (K + noise I)^-1 y;   epistemic = signal - k*' (K + noise I)^-1 k*

K is never built. A pivoted Cholesky factor F, with F F' = K / signal to ten places, usually needs only a few dozen
columns, so time and memory grow in step with the points. Inputs and outputs are standardised first.

Short lengths need hundreds of columns, so they are tried only while the data shows that one could be likelier.
"""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mbrl_core import checks
from mbrl_core.models.regression.prediction import Matrix, Prediction, Scale, as_data, as_matrix
from mbrl_core.runtime.chunks import Progress, Work, completed
from mbrl_core.runtime.jit import kernel

_TOLERANCE, _MOST_COLUMNS = 1e-10, 500
_LENGTHS = np.geomspace(8, 0.05, 23)
_SHORT_LENGTHS = np.geomspace(0.05, 0.0005, 21)[1:]
_CLEAR_GAIN = 5.0  # in log evidence
_MOST_PAIRS = 1000
_NOISE_RATIOS = np.geomspace(1e-6, 1e3, 91)  # noise / signal


def _kernel(a: Matrix, b: Matrix, length: float) -> Matrix:
    return np.exp(cdist(a, b, "sqeuclidean") / (-2 * length**2))


@kernel
def _factorise(x: Matrix, length: float, columns: Matrix, unexplained: Any, pivots: Any) -> int:
    """Each column of F comes from the point that the earlier ones explain least. Returns how many were needed."""
    for rank in range(len(columns)):
        pivot, column = 0, columns[rank]
        for point in range(len(x)):
            pivot = point if unexplained[point] > unexplained[pivot] else pivot
        if unexplained[pivot] < _TOLERANCE:
            return rank
        pivots[rank], size = pivot, math.sqrt(unexplained[pivot])
        for point in range(len(x)):
            distance = 0.0
            for axis in range(x.shape[1]):
                distance += (x[point, axis] - x[pivot, axis]) ** 2
            column[point] = math.exp(distance / (-2 * length**2))
        for earlier in range(rank):
            weight = columns[earlier, pivot]
            for point in range(len(x)):
                column[point] -= weight * columns[earlier, point]
        for point in range(len(x)):
            column[point] /= size
            unexplained[point] -= column[point] ** 2
    return len(columns)


class _Fit:
    """For one length. Each output gets the signal and noise that make its data likeliest."""

    def __init__(self, x: Matrix, y: Matrix, length: float, ratios: Any) -> None:
        most = min(len(x), _MOST_COLUMNS)
        columns, unexplained, pivots = np.empty((most, len(x))), np.ones(len(x)), np.empty(most, np.int64)
        pivots = pivots[: _factorise(np.ascontiguousarray(x), length, columns, unexplained, pivots)]
        factor = columns[: len(pivots)].T
        strengths, self.directions = np.linalg.eigh(factor.T @ factor)
        strengths, projected = strengths.clip(0), self.directions.T @ (factor.T @ y)
        shrunk = 1 / np.add.outer(ratios, strengths)
        signals = np.maximum((y**2).sum(axis=0) - shrunk @ projected**2, 1e-12) / (len(x) * ratios[:, None])
        volumes = (len(x) - len(pivots)) * np.log(ratios) - np.log(shrunk).sum(axis=1) + unexplained.sum() / ratios
        evidences = -(len(x) * np.log(2 * np.pi * np.e * signals) + volumes[:, None]) / 2
        best, outputs = evidences.argmax(axis=0), np.arange(y.shape[1])
        self.length, self.evidence = length, evidences[best, outputs].sum()
        self.signal, self.noise = signals[best, outputs], signals[best, outputs] * ratios[best]
        self.anchors, self.corner = x[pivots], factor[pivots]
        self.weights, self.weight_variances = shrunk[best].T * projected, shrunk[best].T * self.noise
        is_unexplained = best > 0  # an output with the least noise on the grid has nothing left to explain
        self.residuals = (y - factor @ (self.directions @ self.weights))[:, is_unexplained]
        self.is_approximate = len(pivots) == _MOST_COLUMNS < len(x)


class _Neighbours:
    """Some of the distinct inputs, each paired with the one nearest to it."""

    def __init__(self, x: Matrix) -> None:
        order = np.lexsort(x.T)
        distinct = order[np.append(True, np.diff(x[order], axis=0).any(axis=1))]
        self.points = distinct[:: -(-len(distinct) // _MOST_PAIRS)]
        distances, nearest = KDTree(x[distinct]).query(x[self.points], [min(2, len(distinct))])
        self.nearest, self.spacing = distinct[nearest[:, 0]], distances.mean()

    def are_alike(self, residuals: Matrix) -> bool:
        """Noise is independent, so residuals that neighbours share are a pattern that the fit has missed."""
        products = residuals[self.points] * residuals[self.nearest]
        return bool((products.sum(axis=0) > 4 * np.sqrt(np.square(products).sum(axis=0))).any())


def _likeliest_fit(x: Matrix, y: Matrix, ratios: Any) -> Work[_Fit]:
    """The fit with the highest marginal likelihood, searched for from long lengths to short."""
    best = fit = _Fit(x, y, _LENGTHS[0], ratios)
    neighbours, gain = _Neighbours(x), 0.0
    for done, length in enumerate([*_LENGTHS[1:], *_SHORT_LENGTHS], 1):
        if done >= len(_LENGTHS):
            # A slight gain at the shortest length comes from chasing noise.
            is_promising = (fit is best and gain > _CLEAR_GAIN) or neighbours.are_alike(best.residuals)
            if not is_promising or length < neighbours.spacing or (fit.is_approximate and gain < 0):
                break
        yield Progress(done / (len(_LENGTHS) + len(_SHORT_LENGTHS)))
        longer, fit = fit, _Fit(x, y, length, ratios)
        best, gain = max(best, fit, key=lambda each: each.evidence), fit.evidence - longer.evidence
    return best


class GaussianProcess:
    """By default the marginal likelihood chooses the `length`, in standard deviations of x, and `noise_ratio`."""

    def __init__(self, length: float | None = None, noise_ratio: float | None = None) -> None:
        self._length = None if length is None else checks.number("length", length, 1e-6)
        self._ratios = (
            _NOISE_RATIOS if noise_ratio is None else np.array([checks.number("noise_ratio", noise_ratio, 1e-9)])
        )

    def fitting(self, x: ArrayLike, y: ArrayLike) -> Work[None]:
        """The work of `fit`, in chunks."""
        x, y = as_data(x, y)
        self.x_scale, self.y_scale = Scale.of(x), Scale.of(y)
        x, y, ratios = self.x_scale.standard(x), self.y_scale.standard(y), self._ratios
        self._fit = _Fit(x, y, self._length, ratios) if self._length else (yield from _likeliest_fit(x, y, ratios))
        self.length, self.signal, self.noise = self._fit.length, self._fit.signal, self._fit.noise
        yield Progress(1.0)

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        completed(self.fitting(x, y))
        return self

    def predict(self, x: ArrayLike) -> Prediction:
        if not hasattr(self, "length"):
            raise ValueError("call fit(x, y) before predicting")
        fit, (centre, std) = self._fit, self.y_scale
        standard = self.x_scale.standard(as_matrix("x", x, len(self.x_scale.centre)))
        features = (
            solve_triangular(fit.corner, _kernel(fit.anchors, standard, fit.length), lower=True).T @ fit.directions
        )
        unexplained = (1 - np.square(features).sum(axis=1, keepdims=True)).clip(0)
        epistemic = features**2 @ fit.weight_variances + unexplained * fit.signal
        return Prediction(
            centre + std * (features @ fit.weights), std**2 * epistemic, std**2 * fit.noise + 0 * epistemic
        )
