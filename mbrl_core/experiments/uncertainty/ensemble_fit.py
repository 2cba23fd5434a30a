"""An ensemble fitted to dynamics with a gap in the data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.experiments.uncertainty.data import Curve, Data, data_of
from mbrl_core.experiments.uncertainty.settings import (
    CAPACITIES,
    DATA_LIMIT,
    STATES,
    EnsembleSettings,
)
from mbrl_core.models.regression.prediction import Prediction
from mbrl_core.runtime.chunks import Chunks, Progress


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
    def of(cls, curve: Curve, gap: float) -> Readout:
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
