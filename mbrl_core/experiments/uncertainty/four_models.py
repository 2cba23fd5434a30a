"""Four models of uncertainty, fitted to the same data and scored for calibration."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from mbrl_core.experiments.uncertainty.data import Curve, Data, data_of, true_dynamics, true_noise
from mbrl_core.experiments.uncertainty.own_points import OwnPoints
from mbrl_core.experiments.uncertainty.settings import CAPACITIES, DATA_LIMIT, MODELS, STATES, VIEW_X, EnsembleSettings
from mbrl_core.models.regression.gaussian_process import GaussianProcess
from mbrl_core.models.regression.prediction import Prediction
from mbrl_core.runtime.chunks import Chunks, Progress, Work

CONFIDENCES = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99])
REGIONS = ("inside", "outside")
LEAST_TO_HOLD_OUT = 20
_HELD_OUT = 1000
_QUICKEST_FIRST = ("process", "network", "laplace", "ensemble")
_DAY = 86_400_000  # milliseconds, which is what the models see of a date


def model_of(name: str, s: EnsembleSettings, points: int) -> Any:
    capacity = CAPACITIES[s.capacity - 1]
    if name == "process":
        return GaussianProcess(capacity.length, capacity.noise_ratio)
    from mbrl_core.models.regression.ensemble import BootstrapEnsemble, GaussianNetwork
    from mbrl_core.models.regression.laplace import LaplaceNetwork

    size = s.seed, capacity.hidden, int(capacity.steps * max(points / 400, 1) ** 0.5)
    return (
        BootstrapEnsemble(s.members, *size)
        if name == "ensemble"
        else {"network": GaussianNetwork, "laplace": LaplaceNetwork}[name](*size)
    )


def fitting(name: str, model: Any, data: Data) -> Work[None]:
    return model.fitting(data.x, data.y, *[data.ids] * (name == "ensemble"))


class Scores(NamedTuple):
    """On points that the model never saw, taking each prediction as one Gaussian."""

    coverage: Curve  # the share of them inside the interval of each of the CONFIDENCES
    log_likelihood: float  # the mean

    @property
    def coverage_95(self) -> float:
        return float(np.interp(0.95, CONFIDENCES, self.coverage))


def scores_of(guess: Prediction, y: Curve) -> Scores:
    variance = (guess.epistemic + guess.aleatoric)[:, 0]
    misses = np.abs(y - guess.mean[:, 0]) / np.sqrt(variance)
    coverage = (misses[:, None] <= ndtri((1 + CONFIDENCES) / 2)).mean(axis=0)
    return Scores(coverage, float(-(misses**2 + np.log(2 * np.pi * variance)).mean() / 2))


class Split(NamedTuple):
    data: Data  # to fit
    held_out: dict[str, tuple[Curve, Curve]]  # by region
    grid: Curve


class ModelFits(NamedTuple):
    split: Split
    predictions: dict[str, Prediction]  # by model, on the grid
    scores: dict[str, dict[str, Scores]]  # by model, then region


def _fit_models(split: Split, s: EnsembleSettings) -> Chunks[ModelFits]:
    predictions, scores, result = {}, {}, None
    is_slow = CAPACITIES[s.capacity - 1].steps > 200 or len(split.data.x) > 500  # or partial results would only flicker
    models = {name: model_of(name, s, len(split.data.x)) for name in MODELS}
    for at, name in enumerate(_QUICKEST_FIRST):
        # The Bayesian network is the lone one with a posterior added, so one fit serves both.
        model = models["laplace" if name == "network" else name]
        for share, _ in fitting(name, model, split.data) if name != "laplace" else []:
            yield Progress((at + share) / len(MODELS), result)
        predict = model.predict_without_posterior if name == "network" else model.predict
        predictions[name] = predict(split.grid)
        scores[name] = {region: scores_of(predict(x), y) for region, (x, y) in split.held_out.items()}
        if is_slow or len(scores) == len(MODELS):
            done = [each for each in MODELS if each in scores]
            result = ModelFits(split, {each: predictions[each] for each in done}, {each: scores[each] for each in done})
    yield Progress(1.0, result)


def four_models(s: EnsembleSettings) -> Chunks[ModelFits]:
    generator = np.random.default_rng([s.seed, 1])
    inside = generator.uniform(s.gap / 2, DATA_LIMIT, _HELD_OUT)
    outside = generator.uniform(0, s.gap / 2 + VIEW_X - DATA_LIMIT, _HELD_OUT)
    outside += np.where(outside > s.gap / 2, DATA_LIMIT - s.gap / 2, 0)
    held_out = {}
    for region, distances in zip(REGIONS, (inside, outside), strict=True):
        x = distances * generator.choice([-1, 1], _HELD_OUT)
        held_out[region] = x, true_dynamics(x) + true_noise(x, s.noise) * generator.normal(size=_HELD_OUT)
    return _fit_models(Split(data_of(s), held_out, STATES), s)


def _grid_around(x: NDArray[Any]) -> NDArray[Any]:
    """Of numbers or of dates, as x is. Many points can show a quick cycle, which needs a finer grid."""
    has_dates, values = x.dtype.kind == "M", x.astype(float)
    margin = 0.1 * (np.ptp(values) or (10 * _DAY if has_dates else abs(values[0])) or 1)
    grid = np.linspace(values.min() - margin, values.max() + margin, np.clip(len(x), 240, 1000))
    # Spreadsheets show a time badly if it has parts of a second.
    return (grid.round(-3) if has_dates and margin > 60_000 else grid).astype(x.dtype)


def four_models_on(given: tuple[OwnPoints, EnsembleSettings]) -> Chunks[ModelFits]:
    """Held out as "outside" are the lowest and highest twentieth by x, and as "inside" a random fifth of the rest."""
    points, s = given
    x, y = points.inputs, np.array(points.y)
    training, held_out = np.argsort(x, kind="stable"), {}
    if s.hold_out and len(x) >= LEAST_TO_HOLD_OUT:
        low, middle, high = np.split(training, [len(x) // 20, len(x) - len(x) // 20])
        inside, training = np.split(np.random.default_rng(s.seed).permutation(middle), [len(middle) // 5])
        held_out = {
            region: (x[rows], y[rows]) for region, rows in zip(REGIONS, (inside, np.append(low, high)), strict=True)
        }
    return _fit_models(Split(Data(training, x[training], y[training]), held_out, _grid_around(x)), s)
