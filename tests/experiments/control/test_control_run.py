import copy
import functools
import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env

import mbrl_core as mb
from benchmarks.record_curves import all_parts
from mbrl_core.experiments.control.charts import RECORDED, returns_chart
from mbrl_core.experiments.control.horizon_error import drift_along, error_text
from mbrl_core.experiments.control.lesson import SMALL
from mbrl_core.experiments.control.run import Trained, learning_curve, record_control
from mbrl_core.experiments.control.settings import PETS, ControlSettings
from mbrl_core.experiments.control.tape import SHOWN_PLANS, ControlTape
from mbrl_core.experiments.control.words import note
from mbrl_core.experiments.saved import read_saved
from mbrl_core.experiments.shared.control.portrait import MAP_SIDE
from mbrl_core.experiments.shared.control.views import VIEWS
from mbrl_core.formats.link import read_link
from mbrl_core.player.packet import pack_window
from mbrl_core.runtime.chunks import finished
from mbrl_core.runtime.pickles import pickled
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control import reef
from mbrl_core.worlds.control.tasks import TrueModel, task_of


@functools.cache
def recorded(task="river", **changes):
    """On the first four rungs, unless it asks for more."""
    return finished(record_control(ControlSettings(**PETS).changed(task=task, **changes)))


def flag_unseen():
    return recorded("mountain-car", real_steps=75, horizon=4, rounds=1, members=2, explore=True, terminal_value=True)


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
        agent = mb.learn_control(gym.make("mbrl/River-v0"), 40, seed)
        return agent.objective.value.network.parameters[0]

    with ThreadPoolExecutor(2) as pool:
        weights, other = pool.map(library, (0, 1))
    shown = finished(record_control(ControlSettings("river", 40))).fits[40]
    assert torch.equal(weights, shown.objective.value.network.parameters[0])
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
    assert in_force[["search", "model"]][[190 - 150, 200 - 150, 201 - 150]].tolist() == [(0, 150), (0, 150), (1, 200)]
    assert rung_two_alone().window(0, 30).tables["inForce"][24:26].tolist() == [(-1, -1, -1), (0, 25, -1)]


def test_a_diverged_score_is_not_given_as_a_number():
    run = copy.copy(rung_two_alone())
    first, second = run.searches
    run.searches = [first._replace(scores=np.array([[-1500, -1e7], [math.nan, -math.inf]])), second]
    assert [search["scores"] for search in run.window(26, 210).facts["searches"]] == [
        [[-1500, None], [None, None]],
        second.scores.tolist(),
    ]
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
    assert facts["searches"][-1]["caption"].endswith("reward and chance of ending: the particles' mean − 1.5 σ")
    assert "The best 13, 8 of them drawn heavy" in facts["rounds"][0]
    assert ["the next mean" in each for each in facts["rounds"]] == [True, False]


def test_open_loop_says_that_it_sets_the_rounds_and_never_has_fewer_than_were_asked_for():
    most = ControlSettings(replan=False, rounds=8)
    assert all(most.changed(task=task).planning.rounds >= most.rounds for task in VIEWS)
    assert [note(s, True) for s in (most, ControlSettings())] == ["Open loop sets its own Horizon and Rounds.", ""]


def test_with_the_true_dynamics_nothing_is_said_of_learning():
    facts = recorded(dynamics="true", horizon=5).window(0, 5).facts
    assert [name for name, _ in facts["loop"]] == ["given", "plan", "act"]
    assert {"collect", "aggregate", "ensemble", "explore"} <= set(facts["unused"])
    assert facts["searches"][0]["caption"] == "Imagined return over 5 steps"


def test_the_curve_evaluates_the_last_model_and_too_much_work_is_refused():
    run = recorded(real_steps=50, horizon=3)
    assert list(finished(learning_curve(Trained(run.tape.s, run.fits)))) == [25, 50]
    with pytest.raises(Refusal, match="too long"):
        next(record_control(ControlSettings(hidden=256, members=10)))


def test_the_novelty_that_is_shown_is_the_one_that_the_planner_used(monkeypatch):
    used, note_step = [], ControlTape.note_step

    def spy(tape, transition, controller, is_over):
        used.append(controller.objective)
        note_step(tape, transition, controller, is_over)

    monkeypatch.setattr(ControlTape, "note_step", spy)
    run = finished(record_control(ControlSettings("river", 75, terminal_value=False, horizon=3, rounds=1, members=2)))
    for step in (26, 27, 50, 51, 75, 76, 100):
        assert torch.equal(run.objective_at(step).novelty.visited, used[step - 1].novelty.visited)
    explored = run.window(100, 100).tables["steps"]["explored"]
    assert explored[25:].tolist() == [each.is_exploring for each in used[25:100]]
    assert np.flatnonzero(explored).tolist() == list(range(25, 50))


def test_novelty_is_used_up_between_two_fits_and_stays_in_the_test():
    tables = flag_unseen().window(51, 80).tables
    maps = tables["novelty"]["level"].reshape(-1, MAP_SIDE**2).astype(int)
    assert tables["inForce"]["novelty"].tolist() == [*range(25), *[25] * 5]
    assert np.diff(maps[:25], axis=0).max() <= 1  # of 255, for rounding
    assert maps[24].sum() < maps[0].sum()


def test_a_run_that_found_nothing_to_aim_for_says_so():
    run = pickle.loads(pickled(flag_unseen()))
    facts = run.window(76, 80).facts
    assert "no episode ended and the reward never changed" in facts["warning"]
    assert (facts["aimless"], facts["note"]) == (75, "The reward is learned too.")
    assert [each["isFlat"] for each in facts["valueMaps"]] == [True]
    assert facts["searches"][0]["sweeps"] == []
    assert run.warning in returns_chart(run, {}, run.tape.s, True).caption
    facts = recorded(real_steps=50, horizon=3).window(51, 52).facts
    assert (facts["warning"], facts["aimless"]) == ("", 1)


def test_a_score_is_split_into_the_horizons_return_and_the_terminal_value():
    run = recorded("mountain-car", dynamics="true", horizon=2, rounds=1, terminal_value=True)
    window = run.window(1, 3)
    search, chosen = window.facts["searches"][0], window.tables["chosen"][:2]
    _, value = run.fits[0].objective.value(torch.tensor(np.column_stack([chosen["u"], chosen["v"]])).float()).tolist()
    assert search["split"]["horizon"] == pytest.approx(-1.99, abs=0.051)
    assert search["split"]["terminal"] == pytest.approx(0.99**2 * value, abs=0.2)
    assert search["split"]["score"] == pytest.approx(search["split"]["horizon"] + search["split"]["terminal"])
    assert search["sweeps"][0]["count"] == 1
    assert search["sweeps"][-1]["map"] == search["valueMap"]
    assert [each["sweeps"] for each in window.facts["searches"][1:]] == [[], []]


def test_an_attitude_is_a_part_of_the_score():
    run = recorded("reef", real_steps=25, horizon=3, rounds=1, attitude="pessimistic", planner="mppi")
    facts = run.window(26, 30).facts
    assert facts["riskTerm"] == "− 1 σ"
    assert "the exponential of its score" in facts["rounds"][0]
    for split in (search["split"] for search in facts["searches"]):
        assert split["risk"] < 0 == split["terminal"]
        assert split["score"] == pytest.approx(split["horizon"] + split["risk"])


@pytest.mark.parametrize("task", VIEWS)
def test_there_is_a_picture_before_a_value_of_the_true_dynamics_is_learned(task):
    _, run = next(record_control(ControlSettings(task, dynamics="true")))
    assert (run.length, run.is_growing, run.bounds(0)) == (0, True, (0, 0))
    assert pack_window(run.window(0, 0))
    view, (u, v) = VIEWS[task], np.array([[0.25], [-0.05]])
    assert view.pose(view.lift(u, v, run.transitions.observation[0]))[0] == pytest.approx([0.25, -0.05, 0])


def test_the_reef_is_its_equations_and_the_gusts():
    env, rng, gusts, rewards = gym.make("mbrl/Reef-v0").unwrapped, np.random.default_rng(0), [], []
    check_env(env, skip_render_check=True)
    task, before = task_of(env), env.reset(seed=0)[0]
    for _ in range(400):
        action = (rng.uniform(-1, 1, 2) - before).clip(-1, 1).astype(np.float32)
        after, reward, *_ = env.step(action)
        mean = TrueModel(env, task).imagine(torch.tensor(before), torch.tensor(action)[None, None], None).states
        assert task.reward(None, None, torch.tensor(after)[None]).item() == pytest.approx(reward, abs=1e-5)
        gusts.append(after - mean.numpy().ravel())
        rewards.append(reward)
        before = after
    assert np.mean(gusts, axis=0) == pytest.approx([0, 0], abs=0.01)
    assert np.std(gusts, axis=0) == pytest.approx([reef.GUSTS] * 2, rel=0.15)
    assert (min(rewards), max(rewards)) == pytest.approx((-10, 1), abs=0.02)


@pytest.mark.parametrize("version", [1, 2])
def test_a_version_1_link_or_file_has_neither_new_rung(version):
    saved = {"format": "MBRL Explorer experiment", "version": version, "page": "control", "settings": {"seed": 3}}
    s = read_link(ControlSettings(), {"v": str(version), "seed": "3"}).settings
    assert s == read_saved(json.dumps(saved).encode()).settings
    assert (s.explore, s.terminal_value, not s.improved_since(version)) == (version == 2,) * 3


def test_the_recorded_curves_are_whole_and_of_the_presets_width():
    recorded = json.loads(RECORDED.read_text())
    assert recorded["widths"] == {"small": SMALL.hidden, "large": ControlSettings().hidden}
    for task, name, _ in all_parts():
        if name == "ceiling":
            caption = returns_chart(flag_unseen(), {}, ControlSettings(task), True).caption
            assert "**recorded**" in caption
            assert "on the true equations" in caption
        else:
            curve = recorded["tasks"][task]["curves"][name]
            assert np.shape(curve["returns"]) == (recorded["seeds"], len(curve["steps"]))
