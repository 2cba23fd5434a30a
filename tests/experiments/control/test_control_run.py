import functools
import math
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
import torch

import mbrl_core as mb
from mbrl_core.experiments.control.horizon_error import drift_along, error_text
from mbrl_core.experiments.control.run import Trained, learning_curve, record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import SHOWN_PLANS
from mbrl_core.runtime.chunks import finished
from mbrl_core.settings import Refusal


@functools.cache
def recorded(task="river", **changes):
    return finished(record_control(ControlSettings().changed(task=task, **changes)))


def test_the_ladder_is_climbed_on_the_river():
    def earned(**rungs):
        return np.median(
            [
                recorded(real_steps=150, ensemble=False, seed=seed, **rungs).transitions.reward[150:].sum()
                for seed in range(3)
            ]
        )

    blind, feedback = earned(aggregate=False, replan=False), earned()
    assert blind < feedback - 10
    run = recorded(real_steps=150, ensemble=False, seed=0, aggregate=False, replan=False)
    fresh, seen = (drift_along(run.models[150], run.transitions, first).error for first in (150, 0))
    assert fresh[-1] > 5 * max(seen[-1], fresh[0])


def test_the_page_shows_the_librarys_run_whoever_else_is_training():
    def library(seed):
        env, planning = gym.make("mbrl/River-v0"), mb.Planning(horizon=5)
        agent = mb.learn_control(env, 50, seed, explore=False, terminal_value=False, planning=planning)
        return agent.model.networks.networks.weights[0]

    with ThreadPoolExecutor(2) as pool:
        weights, other = pool.map(library, (0, 1))
    assert torch.equal(weights, recorded(real_steps=50, horizon=5).models[50].networks.networks.weights[0])
    assert not torch.equal(weights, other)


def test_a_window_holds_the_plans_that_chose_the_actions():
    run = recorded(dynamics="true", horizon=5)
    tables = run.window(10, 20).tables
    assert len(tables["tried"]) == 11 * 3 * SHOWN_PLANS * 5
    for name in ("u", "v"):
        assert tables["chosen"][name][::5] == pytest.approx(tables["after"][name][9:], abs=0.03)
    rightwards = tables["true"]["u"].reshape(11, 5, 8)[:, 3, -1]
    assert rightwards == pytest.approx(tables["after"]["u"][9:] + 8 * 0.08, abs=0.01)


def rung_two_alone():
    return recorded("pendulum", replan=False, ensemble=False)


def test_an_open_loop_plan_is_credited_to_the_model_that_made_it():
    window = rung_two_alone().window(150, 210)
    searches, in_force = window.facts["searches"], window.tables["inForce"]
    assert [(each["when"], each["behind"]) for each in searches] == [("real step 26", 25), ("test step 1", 200)]
    assert in_force[[190 - 150, 200 - 150, 201 - 150]].tolist() == [(0, 150), (0, 150), (1, 200)]
    assert rung_two_alone().window(0, 30).tables["inForce"][24:26].tolist() == [(-1, -1), (0, 25)]


def test_a_diverged_score_is_not_given_as_a_number():
    run = recorded("pendulum", replan=False)
    given = [score for search in run.window(26, 210).facts["searches"] for row in search["scores"] for score in row]
    raw = np.ravel([search.scores for search in run.searches])
    assert raw.min() < -1e6
    assert all(score is None for score, real in zip(given, raw, strict=True) if real < -1e6)
    assert all(score == real for score, real in zip(given, raw, strict=True) if real > -16.3 * 200)
    assert [error_text(each) for each in (0.000012345, 38.2, 2.95e11, math.nan)] == [
        "0.000012",
        "38",
        *["over 1,000"] * 2,
    ]


def test_an_episode_that_learning_stops_is_marked_as_cut_off():
    def endings(run, last):
        return [(each["last"], each["name"], each["ending"]) for each in run.window(last, last).facts["episodes"]]

    river = recorded(real_steps=75, aggregate=False, replan=False, ensemble=False)
    assert endings(river, 125) == [
        (50, "steps 1 to 50", "The episode's time is up."),
        (75, "steps 51 to 75, cut off", "Learning stops here, which cuts the episode off."),
        (125, "test episode", "The episode's time is up."),
    ]
    assert endings(river, 74)[-1][0] is None
    assert endings(rung_two_alone(), 200) == [(200, "steps 1 to 200", "The episode's time is up.")]


def test_a_window_says_what_its_actions_and_scores_mean():
    run = recorded("cart-pole", real_steps=75, horizon=2, rounds=2, plans=128, attitude="pessimistic", kappa=1.5)
    window = run.window(1, 76)
    facts, is_right = window.facts, run.transitions.action[:76, 1] == 1
    assert facts["actions"] == ["a push right" if each else "a push left" for each in is_right]
    assert window.tables["steps"]["force"].tolist() == np.where(is_right, 1, -1).tolist()
    assert facts["episodes"][0]["ending"] == "That ended the episode."
    assert facts["searches"][-1]["caption"].endswith("at the last one's risk: the particles' mean − 1.5 σ")
    assert "The best 13, 8 of them drawn heavy" in facts["rounds"][0]


def test_with_the_true_dynamics_nothing_is_said_of_learning():
    facts = recorded(dynamics="true", horizon=5).window(0, 5).facts
    assert [name for name, _ in facts["loop"]] == ["given", "plan", "act"]
    assert {"aggregate", "ensemble"} <= set(facts["unused"])
    assert facts["searches"][0]["caption"] == "Imagined return over 5 steps"


def test_the_curve_evaluates_the_last_model_and_too_much_work_is_refused():
    run = recorded(real_steps=50, horizon=3)
    assert list(finished(learning_curve(Trained(run.tape.s, run.models)))) == [25, 50]
    with pytest.raises(Refusal, match="too long"):
        next(record_control(ControlSettings(hidden=256, members=10)))
