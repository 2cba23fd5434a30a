"""A saved link must show the same run in every later release. These links and numbers never change."""

import zlib
from urllib.parse import parse_qsl

import pytest

from mbrl_core.agents.pretrained import shipped
from mbrl_core.experiments.alphazero.search import Study, record_puct_search
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.compare.run import CompareSettings, run_comparison
from mbrl_core.experiments.control.run import record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.latent.run import record_open_loop
from mbrl_core.experiments.latent.settings import LatentSettings
from mbrl_core.experiments.models.planning import solve_both
from mbrl_core.experiments.models.run import ModelSettings
from mbrl_core.experiments.muzero.search import Study as MuZeroStudy
from mbrl_core.experiments.muzero.search import record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.rollouts.run import RolloutSettings, record_rollouts
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.experiments.uncertainty.best_action import pick, reward_model
from mbrl_core.experiments.uncertainty.data import data_of
from mbrl_core.experiments.uncertainty.ensemble_fit import fit_ensemble
from mbrl_core.experiments.uncertainty.settings import EnsembleSettings
from mbrl_core.formats.link import read_link
from mbrl_core.runtime.chunks import finished


def opened(settings_type, query):
    reading = read_link(settings_type(), dict(parse_qsl(query, keep_blank_values=True)))
    assert reading.problems == []
    return reading.settings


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
    assert [log["steps"][:6].tolist() for log in run.logs] == [
        [91, 93, 127, 153, 260, 353],
        [46, 113, 123, 136, 149, 156],
    ]


def test_models():
    sides = finished(
        solve_both(
            opened(
                ModelSettings,
                "v=1&world=generated&slip=0.2&cost=0&size=7&layout=2&maze=&edits=&ask=plan&experience=300&model=count"
                "s&solver=value-iteration&untried=0&gamma=0.95&horizon=10&seed=3&pair=-1&speed=1",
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
    assert finished(
        record_search(
            opened(
                SearchPageSettings,
                "v=1&world=dyna&slip=0&cost=0&size=15&layout=0&maze=&edits=&game=connect-four&board=5&komi=7.5&black="
                "&white=&opener=0&state=-1&horizon=100&gamma=0.95&model=true&experience=1000&moves=3_3_2&rollout=heur"
                "istic&seed=3&c=1.41&simulations=1000&expand=one&final=visits&tau=1&reuse=1&truth=0&versus=0&c2=3&you"
                "=first&method=mcts&method2=rollout&simulations2=300&rollout2=random&cb=1.41&games=100&vary=budget&ta"
                "b=understand&by=phase&speed=1",
            )
        )
    ).outcomes[0].visits[-1].tolist() == [95, 309, 25, 48, 505, 80, 33]


def test_mcts_on_a_learned_model():
    assert finished(
        record_search(
            opened(
                SearchPageSettings,
                "v=1&world=lake&slip=0.3&cost=0&size=15&layout=0&maze=&edits=&game=table&board=5&komi=7.5&black=&whit"
                "e=&opener=0&state=-1&horizon=100&gamma=0.95&model=counts&experience=5000&moves=1&rollout=random&seed"
                "=3&c=1.41&simulations=2000&expand=one&final=visits&tau=1&reuse=0&truth=0&versus=0&c2=3&you=first&met"
                "hod=mcts&method2=rollout&simulations2=300&rollout2=random&cb=1.41&games=100&vary=budget&tab=understa"
                "nd&by=phase&speed=1",
            )
        )
    ).outcomes[0].visits[-1].tolist() == [512, 509, 490, 489]


def test_rollouts():
    assert finished(
        record_rollouts(
            opened(
                RolloutSettings,
                "v=1&world=dyna&slip=0&cost=0&size=15&layout=0&maze=&edits=&game=go&board=3&komi=0.5&black=&white=&op"
                "ener=0&state=-1&horizon=100&gamma=0.95&model=true&experience=1000&moves=&rollout=random&seed=3&rollo"
                "uts=50&speed=1",
            )
        )
    ).returns.sum(axis=0).tolist() == [8, -2, -6, 4, 14, 8, -18, -2, 0, -24]


def test_uncertainty():
    fit = finished(
        fit_ensemble(
            opened(
                EnsembleSettings, "v=1&members=5&points=80&noise=0.2&gap=2&add=0.2~1&drop=20&seed=3&member=0&truth=1"
            )
        )
    )
    assert fit.counts[0, :12].tolist() == [0, 5, 1, 1, 1, 1, 1, 0, 2, 2, 2, 2]
    # Training magnifies the last digit, which differs between processors.
    assert fit.prediction.mean[[22, 42, 102, 122], 0] == pytest.approx([0.128, -1.014, 1.107, -0.161], abs=0.05)


def test_uncertainty_measurements():
    s = opened(EnsembleSettings, "v=2&points=80&noise=0.2&gap=2&add=0.2~1&measure=-0.5~0_0.25~4&seed=3")
    assert data_of(s).y[80:] == pytest.approx([1, -1.0673, 0.5999], abs=1e-4)
    assert s.improved_since(1)
    assert not s.improved_since(2)
    assert not s.replace(tab="plan", model="process").improved_since(1)


def test_alphazero():
    query = (
        "v=1&game=connect-four&run=&generation=8&moves=3_3_2&c=1.41&simulations=200&policy=1&trust=0.75&noise=1&hide="
        "0&left=0.003&seed=3&truth=0&you=first&games=512&thought=48&tab=understand&by=phase&speed=1"
    )
    search = finished(record_puct_search(Study.of(opened(AlphaZeroSettings, query))))
    assert search.outcomes[0].visits[-1] == pytest.approx([0, 195, 1, 1, 1, 1, 1], abs=3)


def test_muzero():
    query = "v=2&game=tic-tac-toe&network=shipped&run=&generation=16&moves=4_1&c=1.41&simulations=50&seed=0"
    search = finished(record_tree(MuZeroStudy.of(opened(MuZeroSettings, query))))
    assert search.outcomes[0].visits[-1] == pytest.approx([24, 0, 26, 0, 0, 0, 0, 0, 0], abs=2)


def test_uncertainty_planning():
    query = (
        "v=1&members=5&points=20&noise=0.2&gap=2&add=&drop=&seed=3&capacity=3&model=process&tried=0.5~0.3&attitude=op"
        "timistic&kappa=3&hold=1&tab=plan&member=0&truth=1"
    )
    s = opened(EnsembleSettings, query)
    assert pick(finished(reward_model(s)), s.attitude, s.kappa)[1:] == pytest.approx([0.25, 0.6792, 1.3157], abs=1e-3)


def test_control():
    query = (
        "v=1&task=river&steps=25&aggregate=1&replan=1&ensemble=1&members=5&attitude=expected&kappa=1&hidden=32&dynami"
        "cs=learned&reward=given&planner=cem&horizon=5&plans=64&rounds=3&seed=3&whatif=-1&truth=0&sizes=0&by=step&spe"
        "ed=1"
    )
    run = finished(record_control(s := opened(ControlSettings, query)))
    assert (s.explore, s.terminal_value) == (False, False)
    assert run.transitions.observation[24] == pytest.approx([-1.38158, -0.4136], abs=1e-4)
    assert run.transitions.action[25] == pytest.approx([0.97, 0.98], abs=0.2)


def test_latent():
    query = (
        "v=1&frames=screen&stage=4500&close=5&planned=0&steer=&latents=8&seed=3&colour=angle&view=seen&point=40&tab=d"
        "ream&speed=1"
    )
    run = finished(record_open_loop(opened(LatentSettings, query)))
    assert run.real_rewards[:40].sum() == pytest.approx(-240.478, abs=0.01)
    assert run.rollout_rewards[10] == pytest.approx([-2.737, -5.130, -10.217], abs=0.02)


def test_imagination():
    query = "v=1&task=river&method=dreamer&length=3&imagined=100&steps=25&explore=0&members=2&hidden=4&seed=3"
    run = finished(record_policy(opened(ImaginationSettings, query)))
    assert run.transitions.observation[24] == pytest.approx([-1.38158, -0.4136], abs=1e-4)
    assert run.tape.evaluations[-1] == pytest.approx((75, 2, -91.0, -68.0), rel=0.05)


def test_the_shipped_weights():
    """Links name them. A game's better ones need new names, and better pixel ones a notice for older links."""
    games = ["connect-four", "go-5"]
    pixels = [f"pixel-pendulum{variant}" for variant in ("-distractor", "-noise", "-screen", "")]
    files = b"".join(shipped(name).read_bytes() for name in [*games, *pixels, "tic-tac-toe"])
    assert zlib.crc32(files) == 801777634
