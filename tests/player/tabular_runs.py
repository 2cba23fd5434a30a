"""Writes real windows for tabular.test.mjs as JSON, each with what an agent run without a tape holds at its end."""

import base64
import json

from mbrl_core.agents.tabular.run_state import Until
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.mdp import outcome_slots
from mbrl_core.player.packet import pack_window
from mbrl_core.runtime.chunks import run_here

WALLED = {"planning_steps": 5, "alpha": 1, "edits": [(3500, "wall", 0, (17,))]}
RUNS = {  # the settings, and the window's first and last step
    "opening": ({}, 3100, 3108),
    "abg": ({"world": "abg", "planning_steps": 3, "alpha": 0.5, "gamma": 0.9, "rival": "dyna"}, 0, 20),
    "ice": ({"world": "lake", "model": "counts", "planning_steps": 2}, 100, 200),
    "cliff": ({"world": "cliff", "agent": "sweeping", "model": "counts", "planning_steps": 1}, 1, 60),
    "walledLast": (WALLED, 3500, 3600),
    "walledCounts": (WALLED | {"model": "counts"}, 3500, 3600),
}


def described(settings, first, last):
    recording = run_here(record_dyna, DynaSettings().changed(**settings))
    trial = recording.new_run(0)
    trial.run(Until(last))
    model = trial.agent.model
    pairs, slots = outcome_slots(model.mdp)
    columns = pairs, model.mdp.next_state[slots], model.counts[slots]
    return {
        "window": base64.b64encode(pack_window(recording.window(first, last))).decode(),
        "q": trial.agent.q.tolist(),
        "model": list(zip(*(column.tolist() for column in columns), strict=True)),
    }


if __name__ == "__main__":
    print(json.dumps({name: described(*run) for name, run in RUNS.items()}))
