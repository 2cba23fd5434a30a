import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import mbrl_core as mb
from mbrl_core.adam import Adam
from mbrl_core.experiments.uncertainty.data import (
    data_of,
    true_dynamics,
    true_noise,
)
from mbrl_core.experiments.uncertainty.settings import EnsembleSettings
from mbrl_core.models.regression.ensemble import bootstrap_counts
from mbrl_core.models.regression.noise import NoiseModel

torch.set_num_threads(1)
ON_DATA = np.concatenate([np.linspace(-2.8, -1.2, 20), np.linspace(1.2, 2.8, 20)])
IN_GAP = np.linspace(-0.5, 0.5, 10)


@functools.cache
def fitted(points, seed):
    data = data_of(EnsembleSettings(points=points, seed=seed))
    return mb.BootstrapEnsemble(5, seed).fit(data.x, data.y)


def epistemic_std(points, where):
    return np.median([np.sqrt(fitted(points, seed).predict(where).epistemic).mean() for seed in range(3)])


def test_ignorance_is_largest_in_the_gap_and_shrinks_with_data():
    assert epistemic_std(400, IN_GAP) > 4 * epistemic_std(400, ON_DATA)
    assert epistemic_std(400, ON_DATA) < 0.6 * epistemic_std(40, ON_DATA)


def test_the_mean_and_the_noise_track_the_truth():
    guess = fitted(400, 0).predict(ON_DATA)
    assert np.abs(guess.mean[:, 0] - true_dynamics(ON_DATA)).mean() < 0.05
    ratio = np.sqrt(guess.aleatoric[:, 0]) / true_noise(ON_DATA, 0.2)
    assert [ratio[:20].mean(), ratio[20:].mean()] == pytest.approx([1, 1], abs=0.2)


def test_each_member_has_a_resample_of_its_own():
    counts = fitted(400, 0).counts
    assert (counts.sum(axis=1) == 400).all()
    assert (counts > 0).mean(axis=1) == pytest.approx([0.632] * 5, abs=0.05)
    assert len({tuple(row) for row in counts}) == 5


def test_resamples_are_multinomial_and_barely_change_with_one_point():
    counts = np.array([bootstrap_counts(np.arange(3), np.random.default_rng(seed)) for seed in range(4000)])
    assert np.bincount(counts[:, 0]) / 4000 == pytest.approx(np.array([8, 12, 6, 1]) / 27, abs=0.025)
    whole = bootstrap_counts(np.arange(100), np.random.default_rng(0))
    less_one = bootstrap_counts(np.arange(1, 100), np.random.default_rng(0))
    assert np.abs(whole[1:] - less_one).sum() == abs(whole[0] - 1)


def test_units_do_not_matter():
    data = data_of(EnsembleSettings())
    x = np.column_stack([data.x, np.full(80, 0.1)])
    plain = mb.BootstrapEnsemble(3).fit(x, data.y).predict(x)
    scaled = mb.BootstrapEnsemble(3).fit(x * 1000 + 5, data.y * 100).predict(x * 1000 + 5)
    assert np.isfinite(plain.mean).all()
    assert scaled.mean == pytest.approx(100 * plain.mean, abs=1)
    assert np.sqrt(scaled.aleatoric) == pytest.approx(100 * np.sqrt(plain.aleatoric), rel=0.05)
    assert np.sqrt(scaled.epistemic).mean() == pytest.approx(100 * np.sqrt(plain.epistemic).mean(), rel=0.05)


def test_several_inputs_and_outputs():
    x = np.random.default_rng(0).uniform(-1, 1, (300, 3))
    y = np.column_stack([x[:, 0] * x[:, 1], 1000 * x[:, 2]])
    guess = mb.BootstrapEnsemble().fit(x, y).predict(x)
    assert guess.mean.shape == guess.epistemic.shape == guess.aleatoric.shape == (300, 2)
    assert ((guess.mean - y).std(axis=0) < 0.1 * y.std(axis=0)).all()


def test_fits_share_no_random_state():
    def fit(_):
        return mb.BootstrapEnsemble(2, steps=40).fit(ON_DATA, ON_DATA**2).predict(IN_GAP).mean

    before = torch.get_rng_state()
    with ThreadPoolExecutor(2) as pool:
        assert np.array_equal(*pool.map(fit, range(2)))
    assert torch.equal(before, torch.get_rng_state())


def test_the_noise_model_follows_each_output_and_leaves_out_what_is_epistemic():
    generator = np.random.default_rng(0)
    x, new = generator.normal(size=(5000, 2)), generator.uniform(-1.5, 1.5, (4500, 2))
    epistemic = np.full((5000, 2), [0, 0.25])
    errors = np.sqrt(np.exp(x) + epistemic) * generator.normal(size=x.shape)
    assert np.abs(np.log(NoiseModel(x, errors, epistemic).variance(new)) - new).mean(axis=0).max() < 0.1
    assert NoiseModel(x, 0 * errors, epistemic).variance(new).max() < 1e-5


def test_a_second_fit_forgets_the_first_ones_noise():
    model, errors = mb.BootstrapEnsemble(steps=60), np.random.default_rng(0).normal(size=40)
    model.fit(ON_DATA, errors).predict(IN_GAP)
    again, fresh = (each.fit(ON_DATA, ON_DATA).predict(IN_GAP) for each in (model, mb.BootstrapEnsemble(steps=60)))
    assert np.array_equal(again.aleatoric, fresh.aleatoric)


def test_adam_takes_the_steps_of_pytorchs_class():
    ours, theirs = ([torch.linspace(-1, 2, 7).requires_grad_(), torch.ones(2, requires_grad=True)] for _ in range(2))
    mine, reference = Adam(ours, 0.95, 0.01), torch.optim.Adam(theirs, 0.1, (0.9, 0.95), weight_decay=0.01, fused=True)
    for _ in range(20):
        reference.zero_grad()
        for used, _unused in (ours, theirs):
            used.sin().sum().backward()
        mine.step(0.1)
        reference.step()
    assert all(map(torch.equal, ours, theirs, strict=True))
