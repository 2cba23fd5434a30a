import functools

import numpy as np
import pytest
import torch

from mbrl_core.experiments.uncertainty.data import (
    data_of,
    true_dynamics,
    true_noise,
    with_measurement,
    with_point,
    without_point,
)
from mbrl_core.experiments.uncertainty.ensemble_fit import Readout, fit_ensemble
from mbrl_core.experiments.uncertainty.settings import STATES, EnsembleSettings
from mbrl_core.runtime.chunks import finished

torch.set_num_threads(1)
ON_DATA = np.concatenate([np.linspace(-2.8, -1.2, 20), np.linspace(1.2, 2.8, 20)])


def test_a_point_is_placed_exactly_and_any_point_can_be_removed():
    plain = EnsembleSettings()
    added = with_point(plain, 0.123, 1.0)
    assert added.added == ((0.12, 1.0),)
    assert without_point(added, 0.13, 1.01, 0.05, 0.05) == plain
    assert without_point(added, 0.13, 1.1, 0.05, 0.05) is None
    data = data_of(plain)
    assert without_point(plain, data.x[7], data.y[7], 0.05, 0.05).removed == (7,)


def test_measurements_have_the_worlds_noise_and_stay_put_when_one_is_removed():
    s = functools.reduce(with_measurement, [0.5] * 100, EnsembleSettings())
    errors = np.array([data_of(s.replace(seed=seed)).y[80:] for seed in range(10)]) - true_dynamics(0.5)
    assert [errors.mean(), errors.std()] == pytest.approx([0, true_noise(0.5, 0.2)], abs=0.025)
    assert data_of(s.replace(noise=0.4)).y[80:] - true_dynamics(0.5) == pytest.approx(2 * errors[0])
    with pytest.raises(ValueError, match="at most 100"):
        with_measurement(s, 0)
    data = data_of(s)
    fewer = without_point(s, data.x[83], data.y[83], 1e-6, 1e-6)
    assert np.array_equal(data_of(fewer), np.delete(data, 83, axis=1))
    assert with_measurement(fewer, 0.0).measured[-1] == (0.0, 3)


CLICKED = np.linspace(-0.75, 0.75, 7).tolist()
SCATTERED = ((-0.5, -0.96), (0.5, 0.64), (-0.25, -0.3), (0.25, 0.3), (0.75, 1.37), (-0.75, -1.07))
IN_THE_GAP = {
    "measured": functools.reduce(with_measurement, CLICKED, EnsembleSettings()),
    "placed on the true curve": EnsembleSettings(added=[(x, float(true_dynamics(x))) for x in CLICKED]),
    "placed with scatter": EnsembleSettings(added=SCATTERED),
}


@functools.cache
def ten_fits(settings):
    return [finished(fit_ensemble(settings.replace(seed=seed))) for seed in range(10)]


def readouts(settings, kind):
    """As (seeds, on the data and in the gap)."""
    return np.array([Readout.of(getattr(fit, kind), settings.gap) for fit in ten_fits(settings)])


@pytest.mark.parametrize("name", IN_THE_GAP)
def test_points_in_the_gap_shrink_the_epistemic_band_and_leave_the_aleatoric(name):
    epistemic, aleatoric = (
        readouts(IN_THE_GAP[name], kind) / readouts(EnsembleSettings(), kind)
        for kind in ("epistemic_std", "aleatoric_std")
    )
    assert epistemic[:, 1].max() < 1
    assert np.median(epistemic[:, 1]) < 0.4
    assert aleatoric[:, 0] == pytest.approx(1, abs=0.12)
    assert aleatoric[:, 1] == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize(("changes", "most_error"), [({}, 0.2), ({"noise": 0.05}, 0.25), ({"points": 20}, 0.5)])
def test_the_noise_estimate_is_near_the_true_noise(changes, most_error):
    s = EnsembleSettings(**changes)
    ratios = [np.interp(ON_DATA, STATES, fit.aleatoric_std) / true_noise(ON_DATA, s.noise) for fit in ten_fits(s)]
    assert np.sqrt(np.mean(np.log(ratios) ** 2)) < most_error


def test_the_noise_in_the_gap_is_near_that_on_either_side():
    assert readouts(EnsembleSettings(), "aleatoric_std")[:, 1] / 0.2 == pytest.approx(1, abs=0.4)
