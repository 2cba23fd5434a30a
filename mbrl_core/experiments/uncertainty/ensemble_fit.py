"""An ensemble fitted to dynamics with a gap in the data, and the Uncertainty page's settings."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.models.regression.prediction import Prediction
from mbrl_core.planning.trajectory.attitude import ATTITUDE, KAPPA
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.settings import (
    SEED,
    Choice,
    Flag,
    Group,
    Integer,
    Many,
    Number,
    SettingError,
    Settings,
    setting,
    view_setting,
)

Curve = NDArray[np.float64]

DATA_LIMIT = 3.0  # generated states lie within this distance of 0
VIEW_X, MAX_Y = 3.6, 10.0  # as do the plot and any added point
MAX_POINTS, MAX_ADDED, MAX_MEMBERS = 400, 100, 20
STATES = np.linspace(-VIEW_X, VIEW_X, 145)
MODELS = {
    "network": "One network",
    "ensemble": "Ensemble",
    "laplace": "Bayesian network",
    "process": "Gaussian process",
}
_TABS = {"ensemble": "An ensemble", "four": "Four models", "plan": "Plan with it", "own": "Your own points"}
_TRY = Group("tried", "Try", (Number("a", "a", -VIEW_X, VIEW_X, 0.01), Number("promised", "Promised", -1e6, 1e6, 0.01)))
_POINT = Group("add", "Point", (Number("s", "s", -VIEW_X, VIEW_X, 0.01), Number("next", "s′", -MAX_Y, MAX_Y, 0.01)))
# A measurement names its draw of the noise, so that it stays where it is when an earlier one is removed.
_MEASUREMENT = Group(
    "measure", "Measurement", (Number("s", "s", -VIEW_X, VIEW_X, 0.01), Integer("draw", "Draw", 0, MAX_ADDED - 1))
)


class Capacity(NamedTuple):
    hidden: int  # a network's units in each of two layers
    steps: int
    length: float | None  # a Gaussian process's; None leaves it to the marginal likelihood
    noise_ratio: float | None


CAPACITIES = [
    Capacity(1, 200, 6, 0.1),
    Capacity(3, 200, 1.8, 0.1),
    Capacity(32, 200, None, None),
    Capacity(48, 800, 0.15, 0.003),
    Capacity(64, 2000, 0.08, 0.0001),
]


def true_dynamics(state: Curve) -> Curve:
    return np.sin(1.6 * state) + 0.25 * state


def true_noise(state: Curve, level: float) -> Curve:
    """The standard deviation: small on the left, `level` in the middle, nearly twice that on the right."""
    return level * (1 + 0.75 * np.tanh(state))


@dataclass(frozen=True)
class EnsembleSettings(Settings):
    members: int = setting(5, Integer("members", "Ensemble size", 1, MAX_MEMBERS, symbol="K"))
    points: int = setting(80, Integer("points", "Data points", 5, MAX_POINTS, symbol="N"))
    noise: float = setting(0.2, Number("noise", "Noise", 0, 0.6, 0.01, symbol="σ", help="It grows from left to right."))
    gap: float = setting(2.0, Number("gap", "Width of the gap", 0, 4, 0.1))
    added: tuple[tuple[float, float], ...] = setting((), Many("add", "Added points", _POINT, MAX_ADDED))
    removed: tuple[int, ...] = setting(
        (), Many("drop", "Removed points", Integer("drop", "Point", 0, MAX_POINTS - 1), MAX_POINTS)
    )
    seed: int = setting(0, SEED)
    capacity: int = setting(
        3,
        Integer(
            "capacity", "Capacity", 1, len(CAPACITIES), help="From too stiff for the curve to free to fit the noise."
        ),
    )
    model: str = setting("ensemble", Choice("model", "Model", MODELS))
    tried: tuple[tuple[float, float], ...] = setting((), Many("tried", "Actions tried", _TRY, 100))
    attitude: str = setting("expected", ATTITUDE)
    kappa: float = setting(2.0, KAPPA)
    hold_out: bool = setting(True, Flag("hold", "Hold some points out, to score the models"))
    measured: tuple[tuple[float, int], ...] = setting((), Many("measure", "Measured points", _MEASUREMENT, MAX_ADDED))
    tab: str = view_setting("ensemble", Choice("tab", "Tab", _TABS))
    member: int = view_setting(0, Integer("member", "Show the resample of member", 0, MAX_MEMBERS))
    truth: bool = view_setting(True, Flag("truth", "Show the true function"))

    def check_together(self) -> None:
        if len(set(range(self.points)) - set(self.removed)) + len(self.added) + len(self.measured) < 2:
            raise SettingError("removed", "at least two points must remain")

    def improved_since(self, version: int) -> str:
        if version > 1 or (self.tab == "plan" and self.model != "ensemble"):
            return ""
        words = "The ensemble now estimates the noise more steadily. Its mean and its epistemic band are as they were."
        # Generated points never call for a length as short as the viewer's own can.
        has_own_points = self.tab == "own" or (self.tab == "four" and bool(self.added))
        if has_own_points and CAPACITIES[self.capacity - 1].length is None:
            words += " The Gaussian process can now choose a shorter length scale."
        return words

    def unedited(self) -> "EnsembleSettings":
        """With the generated points alone, and all of them."""
        return self.replace(added=(), measured=(), removed=())

    def changed(self, **changes: Any) -> "EnsembleSettings":
        shown_is_gone = changes.get("members", self.members) < self.member
        return self.replace(**({"member": 0} if shown_is_gone else {}) | changes)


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


@dataclass(frozen=True)
class EnsembleFit:
    data: Data
    counts: NDArray[np.int64]  # (members, points): each member's resample
    member_means: Curve  # (members, STATES)
    prediction: Prediction  # at STATES

    @property
    def epistemic_std(self) -> Curve:
        return np.sqrt(self.prediction.epistemic[:, 0])

    @property
    def aleatoric_std(self) -> Curve:
        return np.sqrt(self.prediction.aleatoric[:, 0])


class Readout(NamedTuple):
    """A curve over STATES as two numbers. Neither place moves when a point is added or removed."""

    on_data: float  # the mean over the states from which data is generated
    in_gap: float  # at 0, the middle of the gap

    @classmethod
    def of(cls, curve: Curve, gap: float) -> "Readout":
        distance = np.abs(STATES).round(6)
        on_data = curve[(gap / 2 <= distance) & (distance <= DATA_LIMIT)]
        return cls(float(on_data.mean()), float(curve[distance.argmin()]))


def fit_ensemble(settings: EnsembleSettings) -> Chunks[EnsembleFit]:
    from mbrl_core.models.regression.ensemble import BootstrapEnsemble

    data = data_of(settings)
    hidden, steps, *_ = CAPACITIES[settings.capacity - 1]
    model = BootstrapEnsemble(settings.members, settings.seed, hidden, steps)
    yield from model.fitting(data.x, data.y, data.ids)
    yield Progress(
        1.0, EnsembleFit(data, model.counts, model.predict_members(STATES)[0][..., 0], model.predict(STATES))
    )
