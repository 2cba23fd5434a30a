import base64
import functools
import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

import mbrl_core as mb
from mbrl_core.chunks import finished
from mbrl_core.experiments.best_action import pick, reward_model, rewards_seen
from mbrl_core.experiments.ensemble_fit import EnsembleSettings, data_of
from mbrl_core.experiments.four_models import CONFIDENCES, four_models, four_models_on, scores_of
from mbrl_core.experiments.own_points import OwnPoints, OwnTable
from mbrl_core.models.regression import Prediction

MODELS = [mb.GaussianNetwork, mb.LaplaceNetwork, mb.GaussianProcess]


@given(seed=st.integers(0, 2**32), points=st.integers(5, 120), inputs=st.integers(1, 3))
def test_the_gaussian_process_agrees_with_scikit_learns(seed, points, inputs):
    generator = np.random.default_rng(seed)
    x, new = generator.normal(size=(points, inputs)), 2 * generator.normal(size=(30, inputs))
    y = 50 + 20 * (np.sin(2 * x).sum(axis=1) + 0.3 * generator.normal(size=points))
    ours = mb.GaussianProcess().fit(x, y)
    kernel = ConstantKernel(ours.signal[0]) * RBF(ours.length * x.std(axis=0))
    theirs = GaussianProcessRegressor(kernel, alpha=ours.noise[0], optimizer=None, normalize_y=True).fit(x, y)
    (mean, spread), guess = theirs.predict(new, return_std=True), ours.predict(new)
    assert guess.mean[:, 0] == pytest.approx(mean, abs=0.02)
    assert np.sqrt(guess.epistemic[:, 0]) == pytest.approx(spread, abs=0.02)


def test_the_gaussian_process_finds_the_settings_that_scikit_learn_does():
    _, x, y = data_of(EnsembleSettings(points=200, gap=0))
    ours = mb.GaussianProcess().fit(x, y)
    theirs = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), normalize_y=True).fit(
        x[:, None] / x.std(), y
    )
    found = np.log([ours.signal[0], ours.length, ours.noise[0]])
    assert theirs.log_marginal_likelihood(found) > theirs.log_marginal_likelihood_value_ - 0.3


@pytest.mark.parametrize("model", MODELS)
def test_units_and_constant_columns_do_not_matter(model):
    _, x, y = data_of(EnsembleSettings())
    x, y = np.column_stack([x, np.full(80, 7.0)]), np.column_stack([y, -y])
    plain, scaled = model().fit(x, y).predict(x), model().fit(x * 1e-4, y * 100 + 3).predict(x * 1e-4)
    assert scaled.mean == pytest.approx(100 * plain.mean + 3, abs=3)
    for part in ("epistemic", "aleatoric"):
        assert np.sqrt(getattr(scaled, part)).mean() == pytest.approx(
            100 * np.sqrt(getattr(plain, part)).mean(), rel=0.1
        )
    with pytest.raises(ValueError, match="call fit"):
        model().predict(x)


@functools.cache
def contest(seed):
    return finished(four_models(EnsembleSettings(gap=3.6, noise=0.1, seed=seed)))


def test_one_network_is_confident_and_wrong_in_the_gap():
    def held(name, region):
        return np.median([contest(seed).scores[name][region].coverage_95 for seed in range(5)])

    assert held("network", "inside") > 0.8
    assert held("network", "outside") < 0.6
    for name in ("ensemble", "laplace", "process"):
        epistemic = np.sqrt(np.median([contest(seed).predictions[name].epistemic[:, 0] for seed in range(5)], axis=0))
        assert epistemic[72] > 2 * epistemic[[24, 120]].mean()
        assert held(name, "outside") > held("network", "outside")
    assert np.array_equal(contest(0).predictions["laplace"].mean, contest(0).predictions["network"].mean)


def test_an_honest_prediction_is_calibrated():
    y, ones = np.random.default_rng(0).normal(1, 2, 50_000), np.ones((50_000, 1))
    scores = scores_of(Prediction(ones, ones, 3 * ones), y)
    assert scores.coverage == pytest.approx(CONFIDENCES, abs=0.01)
    assert scores.log_likelihood == pytest.approx(-np.log(2 * np.pi * np.e * 4) / 2, abs=0.01)


def test_capacity_runs_from_underfit_to_overfit():
    for name in ("network", "process"):
        fits = [
            finished(reward_model(EnsembleSettings(model=name, capacity=level, points=30, noise=0.3)))
            for level in (1, 5)
        ]
        stiff, free = (
            np.std(data.y - np.interp(data.x, np.linspace(-3.6, 3.6, 145), guess.mean[:, 0])) for data, guess in fits
        )
        assert free < 0.85 * 0.3 < stiff  # closer to the points than their own noise


def test_optimism_finds_the_best_action_and_pessimism_stays_by_the_data():
    def last_rewards(attitude, seed):
        s, rewards = EnsembleSettings(model="process", points=20, noise=0.1, gap=2.6, seed=seed), []
        for _ in range(8):
            chosen = pick(finished(reward_model(s)), attitude, 3.0)
            s, rewards = s.replace(tried=(*s.tried, (chosen.action, chosen.promised))), [*rewards, chosen.real]
        return max(rewards), min(rewards)

    bold, shy = (
        np.median([last_rewards(attitude, seed) for seed in range(5)], axis=0)
        for attitude in ("optimistic", "pessimistic")
    )
    assert bold[0] > 1.2 > shy[0]
    assert shy[1] > 0.4 > bold[1]


@pytest.mark.parametrize("x", [np.array([1.0, 2.0]), np.zeros(30), np.arange(40) * 1e9])
def test_awkward_points_of_ones_own_give_finite_answers(x):
    result = finished(four_models_on((OwnPoints(tuple(x), tuple(x % 3)), EnsembleSettings(capacity=2))))
    assert all(np.isfinite(list(vars(each).values())).all() for each in result.predictions.values())
    assert len(result.trial.data.x) + sum(len(x) for x, _ in result.trial.held_out.values()) == len(x)


def test_the_viewers_points_reach_the_four_models_and_not_the_planner():
    edited = EnsembleSettings(capacity=1, added=((0.5, 1.0),), measured=((0.0, 0),), removed=(3,))
    assert finished(four_models(edited)).trial.data.x[-2:].tolist() == [0.5, 0.0]
    assert np.array_equal(rewards_seen(edited), rewards_seen(EnsembleSettings()))


@pytest.mark.parametrize(
    "source", ["day;Größe;t\nMon;1,5;2\nTue;2,5;4\n", OwnPoints((0.1, 1e-9), (2.0, -3e50), ("a", "<b>"))]
)
def test_a_table_comes_back_from_the_browser_with_its_columns(source):
    table = OwnTable.of(source)
    swapped = table.with_column(0, table.columns[1]).with_column(1, table.columns[0])
    back = OwnTable.unpacked(swapped.packed)
    assert back == swapped
    assert (back.points.x, back.points.names) == (table.points.y, table.points.names[::-1])


def packed(*parts):
    return base64.b64encode(zlib.compress(json.dumps(parts).encode())).decode()


DAMAGED = {
    "no text": (lambda: {"a": 1}, "damaged"),
    "not compressed": (lambda: "AAAA", "damaged"),
    "cut short": (lambda: packed("1,2\n3,4", 0, 1)[:12], "damaged"),
    "a part missing": (lambda: packed("1,2\n3,4", 0), "damaged"),
    "huge once unpacked": (lambda: packed(" " * 9_000_000, 0, 1), "too long"),
    "too many rows": (lambda: packed("1,2\n" * 10_001, 0, 1), "10,000 rows"),
    "no such column": (lambda: packed("1,2\n3,4", 0, 2), "column"),
    "a column that is no number": (lambda: packed("1,2\n3,4", "0", 1), "column"),
    "no points": (lambda: packed(None, 0, 1), "lists of numbers"),
    "a point that is no number": (lambda: packed({"x": [1, 2], "y": [1, float("nan")]}, 0, 1), "numbers"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_what_the_browser_hands_back_is_checked(name):
    make, words = DAMAGED[name]
    with pytest.raises(ValueError, match=words):
        OwnTable.unpacked(make())
