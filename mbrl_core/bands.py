"""A mean, and its 95% confidence interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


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


def bounded_band(
    count: ArrayLike, mean: NDArray[np.float64], variance: NDArray[np.float64], lowest: ArrayLike, highest: ArrayLike
) -> Band:
    """A 95% interval for the mean of `count` samples that cannot lie outside known bounds, however skewed they are.

    Student's interval trusts the sample's variance, which is far too small until a rare, large value has been drawn.
    Here each end allows for one more sample, at that end's bound. It is a quantile of the Bayesian bootstrap of the
    enlarged sample's mean, taken from the beta distribution with the same two moments. For samples that all lie at one
    bound or the other, that is exactly Clopper and Pearson's interval.
    """
    from scipy.special import betaincinv

    n, span = np.asarray(count), np.subtract(highest, lowest)
    unit = np.where(span > 0, span, 1)
    scaled_mean, scaled_variance = np.clip(np.subtract(mean, lowest) / unit, 0, 1), np.maximum(variance, 0) / unit**2

    def end(bound: int, level: float) -> NDArray[np.float64]:
        centre = (n * scaled_mean + bound) / (n + 1)
        enlarged_variance = n / (n + 1) * (scaled_variance + (bound - scaled_mean) ** 2 / (n + 1))
        with np.errstate(divide="ignore", invalid="ignore"):
            concentration = np.maximum((n + 2) * centre * (1 - centre) / enlarged_variance - 1, n + 1)
            quantile = betaincinv(centre * concentration, (1 - centre) * concentration, level)
        return np.asarray(lowest + span * np.where(np.isnan(quantile), bound, quantile))  # all lie at this bound

    return Band(mean, np.minimum(end(0, 0.025), mean), np.maximum(end(1, 0.975), mean))
