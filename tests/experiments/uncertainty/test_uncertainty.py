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
from mbrl_core.experiments.saved import Saved, read_saved
from mbrl_core.experiments.uncertainty.best_action import pick, reward_model, rewards_seen
from mbrl_core.experiments.uncertainty.data import data_of
from mbrl_core.experiments.uncertainty.four_models import CONFIDENCES, four_models, four_models_on, scores_of
from mbrl_core.experiments.uncertainty.own_points import OwnPoints, OwnTable
from mbrl_core.experiments.uncertainty.settings import EnsembleSettings
from mbrl_core.formats.columns import as_csv_file
from mbrl_core.models.regression.prediction import Prediction
from mbrl_core.runtime.chunks import finished

MODELS = [mb.GaussianNetwork, mb.LaplaceNetwork, mb.GaussianProcess]


@given(seed=st.integers(0, 2**32), points=st.integers(5, 120), inputs=st.integers(1, 3))
def test_the_gaussian_process_agrees_with_scikit_learns(seed, points, inputs):
    generator = np.random.default_rng(seed)
    x, new = generator.normal(size=(points, inputs)), 2 * generator.normal(size=(30, inputs))
    y = 50 + 20 * (np.sin(2 * x).sum(axis=1) + 0.3 * generator.normal(size=points))
    ours = mb.GaussianProcess().fit(x, y)
    kernel = ConstantKernel(ours.signal[0]) * RBF(ours.length * x.std(axis=0))
    theirs = GaussianProcessRegressor(kernel, alpha=ours.noise[0], optimizer=None, normalize_y=True).fit(x, y)
    (mean, std), guess = theirs.predict(new, return_std=True), ours.predict(new)
    assert guess.mean[:, 0] == pytest.approx(mean, abs=0.02)
    assert np.sqrt(guess.epistemic[:, 0]) == pytest.approx(std, abs=0.02)


def test_the_gaussian_process_finds_the_settings_that_scikit_learn_does():
    _, x, y = data_of(EnsembleSettings(points=200, gap=0))
    ours = mb.GaussianProcess().fit(x, y)
    theirs = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), normalize_y=True).fit(
        x[:, None] / x.std(), y
    )
    found = np.log([ours.signal[0], ours.length, ours.noise[0]])
    assert theirs.log_marginal_likelihood(found) > theirs.log_marginal_likelihood_value_ - 0.3


@pytest.mark.parametrize("years", [60, 100])
@pytest.mark.parametrize("share", [0.8, 0.98])
def test_the_gaussian_process_finds_a_yearly_cycle_on_a_long_trend(years, share):
    generator, x = np.random.default_rng(0), np.arange(12 * years) / 12
    truth = 315 + 0.8 * x + 0.012 * x**2 + 3 * np.sin(2 * np.pi * x)
    y, kept = truth + 0.3 * generator.normal(size=len(x)), generator.random(len(x)) < share
    guess = mb.GaussianProcess().fit(x[kept], y[kept]).predict(x[~kept])
    assert np.sqrt(guess.aleatoric[0, 0]) == pytest.approx(0.3, abs=0.04)
    assert np.median(np.abs(guess.mean[:, 0] - truth[~kept])) < 0.2


@pytest.mark.parametrize("noise", [0, 0.2, 0.6])
@pytest.mark.parametrize("points", [12, 30, 400])
def test_generated_points_cost_the_gaussian_process_no_short_lengths(points, noise):
    for seed, gap in enumerate([4, 4, 2, 0]):
        _, x, y = data_of(EnsembleSettings(points=points, noise=noise, gap=gap, seed=seed))
        assert len(list(mb.GaussianProcess().fitting(x, y))) == 23


def test_an_old_link_hears_of_shorter_lengths_only_where_they_can_matter():
    changed = [EnsembleSettings(tab="own"), EnsembleSettings(tab="four", added=((0, 1),))]
    same = [EnsembleSettings(tab="own", capacity=2), EnsembleSettings(tab="four"), EnsembleSettings(added=((0, 1),))]
    assert ["Gaussian process" in s.improved_since(1) for s in changed + same] == [True] * 2 + [False] * 3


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
def fits(seed):
    return finished(four_models(EnsembleSettings(gap=3.6, noise=0.1, seed=seed)))


def test_one_network_is_confident_and_wrong_in_the_gap():
    def held(name, region):
        return np.median([fits(seed).scores[name][region].coverage_95 for seed in range(5)])

    assert held("network", "inside") > 0.8
    assert held("network", "outside") < 0.6
    for name in ("ensemble", "laplace", "process"):
        epistemic = np.sqrt(np.median([fits(seed).predictions[name].epistemic[:, 0] for seed in range(5)], axis=0))
        assert epistemic[72] > 2 * epistemic[[24, 120]].mean()
        assert held(name, "outside") > held("network", "outside")
    assert np.array_equal(fits(0).predictions["laplace"].mean, fits(0).predictions["network"].mean)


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
    assert len(result.split.data.x) + sum(len(x) for x, _ in result.split.held_out.values()) == len(x)


def test_the_viewers_points_reach_the_four_models_and_not_the_planner():
    edited = EnsembleSettings(capacity=1, added=((0.5, 1.0),), measured=((0.0, 0),), removed=(3,))
    assert finished(four_models(edited)).split.data.x[-2:].tolist() == [0.5, 0.0]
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


def test_every_row_is_used_or_accounted_for():
    table = OwnTable.of('Rain\n"",x,y,z\n,s,mm,mm\n1,1,2,3\n2,?,4,5\n3,5,NA,7\n4,7,8,9\nBy Ann'.encode("utf-16"))
    assert table.points == OwnPoints((1, 7), (2, 8), ("x", "y"))
    assert table.account == (
        "2 rows are used. Left out: 2 rows with a missing value (lines 5, 6); 1 row above the table (line 1); "
        "1 row of units (line 3); 1 row of notes or totals (line 8)."
    )
    assert table.with_column(1, 3).account.startswith("3 rows are used. Left out: 1 row with a missing value (line 5);")
    assert OwnTable.of("1,2\n3,4").account == "2 rows are used."
    with pytest.raises(ValueError, match="fewer than 2 rows"):
        _ = OwnTable.of("x,y\n1,2\n3,NA").points


def test_dates_are_the_input_and_stay_dates_in_every_file():
    table = OwnTable.of("id,rain,day\n1,2.5,1 Jan 2020\n2,3.5,11 Jan 2020\n3,1,21 Jan 2020")
    points = table.with_column(1, 1).points
    assert points == OwnPoints(("2020-01-01", "2020-01-11", "2020-01-21"), (2.5, 3.5, 1), ("day", "rain"))
    saved = Saved("uncertainty", EnsembleSettings(tab="own", capacity=1), None, points)
    assert OwnTable.unpacked(OwnTable.of(read_saved(saved.json().encode()).points).packed).points == points
    assert mb.as_csv(saved.data()).splitlines()[1].startswith("One network,2019-12-30 00:00:00,")
    with pytest.raises(ValueError, match="input but not the output"):
        _ = table.with_column(1, 2).points
    times = OwnTable.of("2020-01-01 00:00:00.25,1\n2020-01-01 00:00:01,2").points.x
    assert times == ("2020-01-01T00:00:00.250", "2020-01-01T00:00:01.000")


def test_a_csv_file_tells_excel_that_it_is_utf_8():
    assert as_csv_file({"α": [0.5]}) == b"\xef\xbb\xbf" + mb.as_csv({"α": [0.5]}).encode()


def packed(*parts):
    return base64.b64encode(zlib.compress(json.dumps(parts).encode())).decode()


DAMAGED = {
    "no text": (lambda: {"a": 1}, "damaged"),
    "not compressed": (lambda: "AAAA", "damaged"),
    "cut short": (lambda: packed("1,2\n3,4", 0, 1)[:12], "damaged"),
    "a part missing": (lambda: packed("1,2\n3,4", 0), "damaged"),
    "huge once unpacked": (lambda: packed(" " * 9_000_000, 0, 1), "too long"),
    "too many rows": (lambda: packed("1,2\n" * 10_001, 0, 1), "10,000 rows"),
    "one row": (lambda: packed("x,y\n1,2", 0, 1), "from 2 to 10,000 rows"),
    "no such day": (lambda: packed({"x": ["2020-02-30", "2020-03-01"], "y": [1, 2]}, 0, 1), "dates"),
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
