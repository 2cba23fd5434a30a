"""What a tabular agent writes on its tape. Every row says at which real step, and which part of it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.jit import inline
from mbrl_core.mdp import MDP, Transition
from mbrl_core.tape import KEEP_ALL, KEEP_LATEST, OFF, Log, new_log, next_row

_TRANSITION = [
    ("step", "i4"),
    ("part", "i4"),
    ("state", "i4"),
    ("action", "i4"),
    ("reward", "f8"),
    ("next_state", "i4"),
    ("terminated", "u1"),
]
REAL_STEP = np.dtype([*_TRANSITION, ("episode", "i4"), ("episode_step", "i4"), ("choice", "u1")])
MODEL_ENTRY = np.dtype([*_TRANSITION, ("slot", "i4")])
UPDATE = np.dtype(
    [
        *_TRANSITION,
        ("imagined", "u1"),
        ("old", "f8"),
        ("next_value", "f8"),
        ("new", "f8"),
        ("greedy", "u4"),  # a bit for each action that is now best in this state
    ]
)

GREEDY, TIED, EXPLORING = range(3)  # why an action was chosen


class AgentTape(NamedTuple):
    moment: NDArray[np.int64]  # the real step and the part of it that was last written
    steps: Log
    entries: Log
    updates: Log


def _new_tape(mode: int, steps: int, entries: int, updates: int) -> AgentTape:
    return AgentTape(
        np.zeros(2, np.int64),
        new_log(REAL_STEP, mode, steps),
        new_log(MODEL_ENTRY, mode, entries),
        new_log(UPDATE, mode, updates),
    )


NO_TAPE = _new_tape(OFF, 0, 0, 0)


def new_keyframe_tape(model: MDP) -> AgentTape:
    """Keeps the last real step, each entry of the model, and each Q-value's last update."""
    return _new_tape(KEEP_LATEST, 1, len(model.reward), len(model.first))


def new_window_tape(steps: int, planning_steps: int) -> AgentTape:
    return _new_tape(KEEP_ALL, steps, steps, steps * (planning_steps + 1))


@inline
def _next_part(tape: AgentTape, log: Log, key: int, seen: Transition) -> Any:
    row = next_row(log, key)
    tape.moment[1] += 1
    row["step"], row["part"] = tape.moment[0], tape.moment[1]
    row["state"], row["action"], row["reward"], row["next_state"], row["terminated"] = seen
    return row


@inline
def note_real_step(tape: AgentTape, clock: Any, seen: Transition, choice: int) -> None:
    if tape.steps.mode != OFF:
        tape.moment[0], tape.moment[1] = clock["steps"], -1
        row = _next_part(tape, tape.steps, 0, seen)
        row["episode"], row["episode_step"], row["choice"] = (clock["episodes"] + 1, clock["episode_steps"], choice)


@inline
def note_model_entry(tape: AgentTape, seen: Transition, slot: int) -> None:
    if tape.entries.mode != OFF:
        _next_part(tape, tape.entries, slot, seen)["slot"] = slot


@inline
def note_update(
    tape: AgentTape, q: NDArray[np.float64], seen: Transition, imagined: bool, old: float, next_value: float
) -> None:
    if tape.updates.mode != OFF:
        row = _next_part(tape, tape.updates, seen.state * q.shape[1] + seen.action, seen)
        row["imagined"], row["old"], row["next_value"] = imagined, old, next_value
        row["new"] = q[seen.state, seen.action]
        best, greedy = -np.inf, 0
        for action in range(q.shape[1]):
            if q[seen.state, action] > best:
                best, greedy = q[seen.state, action], 0
            greedy |= (q[seen.state, action] == best) << action
        row["greedy"] = greedy
