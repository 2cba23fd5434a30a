"""A mean over seeds, and how sure it is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Band(NamedTuple):
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    def columns(self, name: str) -> dict[str, NDArray[np.float64]]:
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}


def confidence_band(runs: NDArray[np.floating]) -> Band:
    """Student's 95% interval for the mean of (seeds, points). One seed gives a band of no width."""
    from scipy.special import stdtrit  # here, as it would add a third to the time of `import mbrl_core`

    mean, seeds = runs.mean(axis=0), len(runs)
    half = stdtrit(seeds - 1, 0.975) * runs.std(axis=0, ddof=1) / np.sqrt(seeds) if seeds > 1 else 0.0
    return Band(mean, mean - half, mean + half)
