import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
from mbrl_core.experiments.scenario import scenario_of


def recording_of(**settings):
    *_, (_, recording) = record_dyna(DynaSettings().changed(**settings))
    return recording


def windows(recording):
    step = 0
    while step <= recording.length:
        window = recording.window(*recording.bounds(step))
        yield window
        step = window.last + 1


@pytest.mark.parametrize(
    "settings",
    [
        {"planning_steps": 0, "episodes": 4},
        {"planning_steps": 60, "episodes": 3},
        {"world": "blocking", "agent": "dyna-plus", "planning_steps": 5, "steps": 1300, "episodes": 1000},
        {"world": "cliff", "agent": "sweeping", "planning_steps": 3, "episodes": 3},
        {"world": "frozen-lake", "agent": "sweeping", "model": "counts", "planning_steps": 4, "episodes": 200},
    ],
    ids=str,
)
def test_replaying_the_windows_rebuilds_the_untraced_run(settings):
    recording = recording_of(**settings)
    world = scenario_of(recording.settings).world
    q = np.zeros(world.stages[0][:2])
    for window in windows(recording):
        updates = window.tables["updates0"]
        keyframe = updates[updates["step"] < window.first]
        assert np.array_equal(q[keyframe["state"], keyframe["action"]], keyframe["new"])
        assert np.count_nonzero(q) == np.count_nonzero(keyframe["new"])
        for row in updates[updates["step"] >= window.first]:
            state, action, is_average = row["state"], row["action"], row["source"] == 2
            assert row["old"] == q[state, action]
            assert is_average or row["next_value"] == (0 if row["terminated"] else q[row["next_state"]].max())
            target = row["reward"] + row["bonus"] + 0.95 * row["next_value"]
            q[state, action] = target if is_average else row["old"] + 0.1 * (target - row["old"])
            assert row["new"] == q[state, action]
            assert row["greedy"] == (q[state] == q[state].max()) @ [1, 2, 4, 8]
    changes = dict(zip(world.steps[1:], world.stages[1:], strict=True))
    assert q.any()
    assert np.array_equal(
        q, mb.learn(world.stages[0], recording.learners[0], steps=recording.length, changes=changes).q
    )


def test_a_window_after_a_checkpoint_is_the_same_run():
    recording = recording_of(planning_steps=200, episodes=1000)
    assert recording.length * 200 > 2_000_000
    updates, q = recording.window(*recording.bounds(recording.length)).tables["updates0"], np.zeros((54, 4))
    q[updates["state"], updates["action"]] = updates["new"]
    assert np.array_equal(q, mb.dyna_q(mb.DYNA_MAZE.mdp(), 200, 1000).q)


def test_a_step_is_act_then_direct_update_then_model_update_then_planning():
    tables = recording_of(planning_steps=3).window(0, 1).tables
    assert [tables[name]["part"].tolist() for name in ("steps0", "entries0", "updates0")] == [[0], [2], [1, 3, 4, 5]]


def test_the_bonus_is_paid_in_planning_only_and_its_clock_runs_across_episodes():
    tables = recording_of(world="abg", agent="dyna-plus", planning_steps=10).window(0, 100).tables
    steps, seen = tables["steps0"], set()
    assert steps["episode"].max() > 5
    for row in tables["updates0"]:
        tries = steps["step"][
            (steps["state"] == row["state"]) & (steps["action"] == row["action"]) & (steps["step"] <= row["step"])
        ]
        waited = row["step"] - tries.max(initial=0)
        assert row["bonus"] == pytest.approx(0.001 * waited**0.5 if row["source"] else 0)
        if not len(tries):
            assert (row["next_state"], row["reward"]) == (row["state"], 0)
        seen |= {(waited, round(row["bonus"], 9)), "tried" if len(tries) else "untried"}
    assert seen >= {(16, 0.004), "untried"}


def test_an_edit_leaves_the_past_and_makes_the_model_stale_until_it_is_found_out():
    plain = recording_of(planning_steps=20)
    step = plain.length - 300
    edited = recording_of(planning_steps=20, edits=[(step, "wall", 0, (26,))])
    for name, rows in plain.window(step - 50, step).tables.items():
        if name.startswith(("steps", "updates")):
            assert np.array_equal(rows, edited.window(step - 50, step).tables[name])
    assert not edited.window(*edited.bounds(step - 1)).tables["entries0"]["stale"].any()
    assert edited.bounds(step)[0] == step
    entries = edited.window(step, step + 200).tables["entries0"]
    into_the_wall = entries[(entries["state"] == 35) & (entries["action"] == 0)]
    assert into_the_wall["stale"][[0, -1]].tolist() == [True, False]
    assert "cannot be reached" in edited.window(step, step).facts["warning"]


def test_a_wall_on_the_agent_sends_it_back_to_the_start():
    here = int(recording_of().window(50, 50).tables["steps0"]["next_state"][-1])
    assert here != 18
    steps = recording_of(edits=[(50, "wall", 0, (here,))]).window(51, 51).tables["steps0"]
    assert (steps["state"][-1], steps["episode"][-1]) == (18, 1)


def test_a_maze_without_a_start_asks_for_one():
    recording = recording_of(world="custom", maze=mb.read_maze("..G"))
    assert recording.length == 0
    assert "needs a start (S)" in recording.window(0, 0).facts["warning"]
    assert recording_of(world="custom", maze=mb.read_maze("..G"), edits=[(0, "start", 0, (0,))]).length > 0


def test_two_agents_explore_at_the_same_steps():
    tables = (
        recording_of(world="lake", rival="sweeping", rival_planning_steps=3, planning_steps=3).window(0, 300).tables
    )
    assert np.array_equal(tables["steps0"]["choice"] == 2, tables["steps1"]["choice"] == 2)
