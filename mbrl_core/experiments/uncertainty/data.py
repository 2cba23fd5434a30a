"""Noisy dynamics, data from them with a gap in it, and the viewer's edits to that data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.experiments.uncertainty.settings import (
    DATA_LIMIT,
    MAX_ADDED,
    MAX_POINTS,
    EnsembleSettings,
)

Curve = NDArray[np.float64]


def true_dynamics(state: Curve) -> Curve:
    return np.sin(1.6 * state) + 0.25 * state


def true_noise(state: Curve, level: float) -> Curve:
    """The standard deviation: small on the left, `level` in the middle, nearly twice that on the right."""
    return level * (1 + 0.75 * np.tanh(state))


class Data(NamedTuple):
    ids: NDArray[np.int64]  # generated points come first, then those placed by hand, then those measured
    x: Curve
    y: Curve


def _measurements(settings: EnsembleSettings) -> Data:
    x, draws = np.reshape(settings.measured, (-1, 2)).T
    draws, error = draws.astype(np.int64), np.random.default_rng([settings.seed, 3]).normal(size=MAX_ADDED)
    return Data(MAX_POINTS + MAX_ADDED + draws, x, true_dynamics(x) + true_noise(x, settings.noise) * error[draws])


def data_of(settings: EnsembleSettings) -> Data:
    """The same draws serve every setting, so a slider moves or adds points and never reshuffles them."""
    generator = np.random.default_rng(settings.seed)
    place, error = generator.uniform(size=MAX_POINTS), generator.normal(size=MAX_POINTS)
    ids = np.setdiff1d(np.arange(settings.points), settings.removed).astype(np.int64)
    x = np.where(ids % 2, 1, -1) * (settings.gap / 2 + place[ids] * (DATA_LIMIT - settings.gap / 2))
    y = true_dynamics(x) + true_noise(x, settings.noise) * error[ids]
    added = Data(MAX_POINTS + np.arange(len(settings.added)), *np.reshape(settings.added, (-1, 2)).T)
    return Data._make(map(np.concatenate, zip(Data(ids, x, y), added, _measurements(settings), strict=True)))


def view_height(settings: EnsembleSettings) -> float:
    """How far the plot reaches above and below 0. It grows in steps, so that it seldom moves."""
    return max(2.5, np.ceil(2 * np.abs(data_of(settings).y).max()) / 2)


def with_measurement(settings: EnsembleSettings, x: float) -> EnsembleSettings:
    """One more sample of the noisy world, at state x."""
    draw = min(set(range(MAX_ADDED + 1)) - {draw for _, draw in settings.measured})
    return settings.replace(measured=(*settings.measured, (round(x, 2), draw)))


def with_point(settings: EnsembleSettings, x: float, y: float) -> EnsembleSettings:
    return settings.replace(added=(*settings.added, (round(x, 2), round(y, 2))))


def without_point(
    settings: EnsembleSettings, x: float, y: float, reach_x: float, reach_y: float
) -> EnsembleSettings | None:
    """Remove the point nearest to (x, y), or give None if there is none within reach."""
    data = data_of(settings)
    distance = np.hypot((data.x - x) / reach_x, (data.y - y) / reach_y)
    if not distance.min() <= 1:
        return None
    nearest = int(data.ids[distance.argmin()])
    if nearest < MAX_POINTS:
        return settings.replace(removed=(*settings.removed, nearest))
    return settings.replace(
        added=[point for i, point in enumerate(settings.added, MAX_POINTS) if i != nearest],
        measured=[(state, draw) for state, draw in settings.measured if MAX_POINTS + MAX_ADDED + draw != nearest],
    )
