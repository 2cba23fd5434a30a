import numpy as np
import pytest

import mbrl_core as mb
from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna


@pytest.mark.parametrize("n", [0, 5, 200])
def test_replaying_the_windows_rebuilds_the_untraced_run(n):
    recording, q = record_dyna(DynaSettings(planning_steps=n, episodes=4)), np.zeros((54, 4))
    for first in range(0, recording.length, recording.span):
        updates = recording.window(first, min(first + recording.span, recording.length)).tables["updates"]
        keyframe = updates[updates["step"] <= first]
        assert np.array_equal(q[keyframe["state"], keyframe["action"]], keyframe["new"])
        assert np.count_nonzero(q) == np.count_nonzero(keyframe["new"])
        for row in updates[updates["step"] > first]:
            state, action = row["state"], row["action"]
            assert row["old"] == q[state, action]
            assert row["next_value"] == (0 if row["terminated"] else q[row["next_state"]].max())
            q[state, action] += 0.1 * (row["reward"] + 0.95 * row["next_value"] - row["old"])
            assert row["new"] == q[state, action]
            assert row["greedy"] == (q[state] == q[state].max()) @ [1, 2, 4, 8]
    assert np.array_equal(q, mb.dyna_q(mb.DYNA_MAZE.mdp(), n, 4).q)


def test_a_step_is_act_then_direct_update_then_model_update_then_planning():
    tables = record_dyna(DynaSettings(planning_steps=3)).window(0, 1).tables
    assert [tables[name]["part"].tolist() for name in ("steps", "entries", "updates")] == [[0], [2], [1, 3, 4, 5]]
