import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.agents.tabular import tape as agent_tape
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.experiments.shared.tabular.scenario import scenario_of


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
    assert steps["was_moved"].tolist() == [False, True]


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


def test_each_code_has_its_name():
    choices, sources = (agent_tape.CODE_NAMES[column] for column in ("choice", "source"))
    assert [choices[code] for code in (agent_tape.GREEDY, agent_tape.TIED, agent_tape.EXPLORING)] == [
        "greedy",
        "tied",
        "exploring",
    ]
    assert [sources[code] for code in (agent_tape.DIRECT, agent_tape.SAMPLED, agent_tape.EXPECTED)] == [
        "direct",
        "sampled",
        "expected",
    ]


@pytest.mark.parametrize("settings", [{}, {"seed": 1}, {"world": "cliff", "agent": "sweeping"}], ids=str)
def test_the_featured_update_is_the_largest_whose_numbers_still_stand_when_its_step_ends(settings):
    recording = recording_of(**settings)
    first = recording.opening().step
    updates = recording.window(first, first + 40).tables["updates0"]
    for step in np.unique(updates["step"][updates["step"] >= first]):
        rows = updates[updates["step"] == step]
        sizes = np.abs(rows["new"].astype("f4") - rows["old"].astype("f4"))
        for at, row in enumerate(rows):
            for later in rows[at + 1 :][sizes[at + 1 :] > 0]:
                if later["state"] == row["next_state"] or later[["state", "action"]] == row[["state", "action"]]:
                    sizes[at] = -1
        assert np.flatnonzero(rows["featured"]).tolist() == [sizes.argmax()]


@pytest.mark.parametrize("world", ["lake", "frozen-lake", "cliff", "cliff-walking"])
def test_slips_and_falls_are_marked(world):
    slip = {"slip": 0.3} if world == "cliff" else {}
    window = recording_of(world=world, planning_steps=0, epsilon=1, episodes=1000, steps=1500, **slip).window(0, 1500)
    steps, picture = window.tables["steps0"], window.facts["world"]
    offsets = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
    places = np.column_stack(np.divmod(steps["state"], picture["shape"][1]))
    aimed = places + np.array([offsets[name] for name in picture["actions"]])[steps["action"]]
    aimed = np.ravel_multi_index(aimed.T, picture["shape"], mode="clip")
    aims_at_cliff = np.array(list(picture["cells"]))[aimed] == "C"
    assert np.array_equal(steps["fell"], steps["reward"] == -100)
    assert np.array_equal(steps["slipped"], np.where(steps["fell"], ~aims_at_cliff, steps["next_state"] != aimed))
    assert (steps["slipped"].any(), steps["fell"].any()) == (world != "cliff-walking", "cliff" in world)
    assert np.array_equal(window.tables["entries0"]["slipped"], steps["slipped"])


def test_a_move_is_judged_in_the_world_in_which_it_was_made():
    tables = recording_of(world="blocking", episodes=1000, steps=1100).window(1000, 1100).tables
    assert tables["entries0"]["stale"].any()
    assert not tables["entries0"]["slipped"].any()


@pytest.mark.parametrize("model", ["last", "counts"])
def test_on_ice_only_outcomes_that_can_no_longer_happen_are_out_of_date(model):
    recording = recording_of(world="lake", model=model, planning_steps=0, episodes=200, edits=[(900, "wall", 0, (15,))])
    assert not recording.window(899, 899).tables["entries0"]["stale"].any()
    entries = recording.window(900, 900).tables["entries0"]
    assert np.array_equal(entries["stale"], (entries["state"] == 15) | (entries["next_state"] == 15))


@pytest.mark.parametrize("settings", [{}, {"world": "cliff", "agent": "dyna-plus", "alpha": 0.5}], ids=str)
def test_an_update_worth_asking_about_can_be_worked_out_from_three_figures_and_not_copied(settings):
    recording = recording_of(**settings)
    updates, s = recording.window(*recording.bounds(recording.opening().step)).tables["updates0"], recording.settings
    asked = updates[updates["worth_asking"]]
    assert 10 < len(asked) < len(updates)
    old, reward, bonus, after = (
        np.array([float(f"{value:.3g}") for value in asked[name]]) for name in ("old", "reward", "bonus", "next_value")
    )
    assert old + s.alpha * (reward + bonus + s.gamma * after - old) == pytest.approx(asked["new"], rel=0.015)
    assert not np.isclose(old, asked["new"], rtol=0.015).any()
    assert asked["new"].all()
