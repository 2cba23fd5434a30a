"""A saved link must show the same run in every later release. These links and numbers never change."""

from urllib.parse import parse_qsl

import pytest

from mbrl_core.experiments.compare_run import CompareSettings, run_comparison
from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
from mbrl_core.experiments.ensemble_fit import EnsembleSettings, fit_ensemble
from mbrl_core.experiments.model_run import ModelSettings
from mbrl_core.experiments.plan_run import solve_both
from mbrl_core.experiments.search_run import SearchSettings, record_search
from pages.ui.link import read_link


def opened(settings_type, query):
    reading = read_link(settings_type(), dict(parse_qsl(query, keep_blank_values=True)))
    assert reading.problems == []
    return reading.settings


def finished(chunks):
    *_, (_, result) = chunks
    return result


def test_dyna():
    run = finished(
        record_dyna(
            opened(
                DynaSettings,
                "v=1&world=custom&slip=0.1&cost=0&size=15&layout=0&maze=*eJwL1tNT1uMCYj0gCWS7cwEAHWUC7g&edits=40~hole"
                "~0~10_60~reward~-0.5~1.2&agent=dyna-plus&model=last&n=7&agent2=sweeping&model2=counts&n2=50&alpha=0."
                "1&gamma=0.95&epsilon=0.1&kappa=0.001&theta=0.0001&episodes=50&steps=50000&seed=3&view=q&truth=0&by=s"
                "tep&speed=1",
            )
        )
    )
    assert [marks["steps"][:6].tolist() for marks in run.marks] == [
        [91, 93, 127, 153, 260, 353],
        [46, 113, 123, 136, 149, 156],
    ]


def test_models():
    sides = finished(
        solve_both(
            opened(
                ModelSettings,
                "v=1&world=generated&slip=0.2&cost=0&size=7&layout=2&maze=&edits=&ask=plan&experience=300&model=count"
                "s&solver=value-iteration&untried=0&gamma=0.95&horizon=10&seed=3&pair=-1&by=step&speed=1",
            )
        )
    )
    assert [side.earned for side in sides] == pytest.approx([0.46918655, 0.0])


def test_compare():
    summary = finished(
        run_comparison(
            opened(
                CompareSettings,
                "v=1&world=frozen-lake&slip=0&cost=0&size=15&layout=0&maze=&edits=&learners=none~none~sarsa~0~50~0.1_"
                "none~none~reinforce~0~50~0.1_dyna~counts~actor-critic~0~5~0.1_replay~none~q-learning~0~50~0.1_value-"
                "iteration~counts~q-learning~0~50~0.1&gamma=0.95&epsilon=0.1&kappa=0.001&theta=0.0001&for=episodes&ep"
                "isodes=200&steps=3000&sweep=none&seeds=4&seed=0&x=episodes&y=steps_per_episode&edit=0",
            )
        )
    )
    assert [columns["steps"][-1] for columns in summary.columns.values()] == [1542.0, 1531.75, 1598.75, 2658.25, 2339.5]


def test_mcts():
    assert record_search(
        opened(SearchSettings, "v=1&game=connect-four&moves=3_3_2&c=1.41&simulations=1000&seed=3&by=phase&speed=1")
    ).result.visits.tolist() == [101, 442, 59, 111, 161, 98, 28]


def test_uncertainty():
    fit = fit_ensemble(
        opened(EnsembleSettings, "v=1&members=5&points=80&noise=0.2&gap=2&add=0.2~1&drop=20&seed=3&member=0&truth=1")
    )
    assert fit.counts[0, :12].tolist() == [0, 5, 1, 1, 1, 1, 1, 0, 2, 2, 2, 2]
    # Training magnifies the last digit, which differs between processors.
    assert fit.prediction.mean[[22, 42, 102, 122], 0] == pytest.approx([0.128, -1.014, 1.107, -0.161], abs=0.05)
