"""A mean over seeds, and how sure it is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit


class Band(NamedTuple):
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def confidence_band(runs: NDArray[np.floating]) -> Band:
    """Student's 95% interval for the mean of (seeds, points). One seed gives a band of no width."""
    mean, seeds = runs.mean(axis=0), len(runs)
    half = stdtrit(seeds - 1, 0.975) * runs.std(axis=0, ddof=1) / np.sqrt(seeds) if seeds > 1 else 0.0
    return Band(mean, mean - half, mean + half)
