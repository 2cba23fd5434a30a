"""The Imagination page's run, its windows, and the library's agent in its player."""

import functools

import gymnasium as gym
import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.imagination import charts
from mbrl_core.experiments.imagination.pixels import shipped_model
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.imagination.tape import LAST_ROUNDS
from mbrl_core.experiments.shared.control.portrait import grid_states
from mbrl_core.experiments.shared.control.views import VIEWS
from mbrl_core.notebook.results import watched
from mbrl_core.player.packet import pack_window
from mbrl_core.site.runs import FinishedRuns
from mbrl_core.worlds.control.river import SPEED

OPTIONS = {"rollout_length": 3, "imagined_steps": 400, "explore": False, "members": 2, "hidden": 4}
SMALL = ImaginationSettings(task="river", real_steps=40, seed=3, **OPTIONS)


@functools.cache
def recordings():
    return [progress.result for progress in record_policy(SMALL) if progress.result]


def windows_of(run):
    return [run.window(*bounds) for bounds in sorted({run.bounds(step) for step in range(run.length + 1)})]


def test_the_page_shows_the_librarys_run_and_watch_plays_it():
    agent, run = mb.learn_policy(gym.make("mbrl/River-v0"), 40, 3, **OPTIONS), recordings()[-1]
    assert np.allclose(run.transitions.next_observation[:40], agent.data.next_observations, atol=1e-5)
    assert run.tape.evaluations[-1].real == pytest.approx(np.mean(agent.evaluate(gym.make("mbrl/River-v0"), 4, 1000)))
    topic, settings, *_ = watched(agent)
    again = topic.scene(settings).playback(FinishedRuns(topic)).recording
    assert (settings, again.warning, again.tape.evaluations) == (SMALL, "", run.tape.evaluations)
    assert "<img" in agent._repr_mimebundle_()["text/html"]


def test_watch_takes_an_environment_that_no_page_has():
    env = gym.wrappers.TransformReward(gym.make("CartPole-v1", max_episode_steps=15), lambda reward: 2 * reward)
    topic, settings, *_ = watched(mb.learn_policy(env, 25, method="mbpo", **OPTIONS | {"imagined_steps": 100}))
    last = windows_of(topic.scene(settings).playback(FinishedRuns(topic)).recording)[-1]
    assert (last.facts["task"], last.facts["actionEnds"], "true" in last.tables) == ("own", ["0", "1"], False)
    assert pack_window(last)


def test_the_timeline_has_the_real_steps_the_last_rounds_and_the_test_episode():
    run = recordings()[-1]
    timeline = np.concatenate([window.tables["timeline"] for window in windows_of(run)])
    assert timeline["rows"].tolist() == [*range(41), *[40] * LAST_ROUNDS, *range(41, 91)]
    assert [run.tape.steps[step - 1].batches for step in (30, 40, 40 + LAST_ROUNDS)] == [0, 1, 16]
    assert timeline["isNew"].sum() == len(run.tape.snapshots) == 16


def test_the_past_of_a_growing_run_never_changes():
    *growing, whole = recordings()
    assert growing
    for run in growing:
        ours, theirs = (each.window(*run.bounds(run.length)) for each in (run, whole))
        assert pack_window(ours) == pack_window(theirs)


def test_a_branch_starts_at_a_real_state_and_its_truth_follows_the_same_action():
    run = recordings()[-1]
    snapshot, seen = run.tape.snapshots[-1], [*run.transitions.observation[:40], run.transitions.next_observation[39]]
    assert np.abs(snapshot.imagined[:, :1] - np.array(seen)).max(axis=2).min(axis=1).max() < 1e-6
    start, stroke = snapshot.imagined[0, 0], snapshot.actions[0, 0]
    assert snapshot.true[0, 1, 0] == pytest.approx(start[0] + SPEED * stroke[0], abs=1e-6)
    assert charts.branch_errors(run).shape == (300, 3)


def test_the_probe_puts_the_pixel_models_beliefs_where_they_belong():
    shipped, view = shipped_model(), VIEWS["pendulum"]
    errors = np.abs(shipped.read_out(shipped.grid) - grid_states(view, view.limits, np.zeros(3)).numpy())
    assert (np.median(errors, axis=0) < [0.05, 0.05, 0.3]).all()
