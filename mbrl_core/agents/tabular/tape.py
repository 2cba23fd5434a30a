"""What a tabular agent writes on its tape. Every row says at which real step, and which part of it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.mdp import MDP, Transition
from mbrl_core.runtime.jit import inline
from mbrl_core.tape import KEEP_ALL, KEEP_LATEST, OFF, Log, new_log, next_row

_MOMENT = [("step", "i4"), ("part", "i4")]
_TRANSITION = [
    *_MOMENT,
    ("state", "i4"),
    ("action", "i4"),
    ("reward", "f8"),
    ("next_state", "i4"),
    ("terminated", "u1"),
]
REAL_STEP = np.dtype([*_TRANSITION, ("episode", "i4"), ("episode_step", "i4"), ("choice", "u1"), ("total", "f8")])
MODEL_ENTRY = np.dtype([*_TRANSITION, ("slot", "i4"), ("count", "i4")])
UPDATE = np.dtype(
    [
        *_TRANSITION,
        ("source", "u1"),
        ("old", "f8"),
        ("bonus", "f8"),
        ("next_value", "f8"),
        ("new", "f8"),
        ("greedy", "u4"),  # a bit for each action that is now best in this state
    ]
)
PRIORITY = np.dtype([*_MOMENT, ("pair", "i4"), ("priority", "f8")])  # 0 when the pair leaves the queue

GREEDY, TIED, EXPLORING = range(3)  # why an action was chosen
DIRECT, SAMPLED, EXPECTED = range(3)  # an update's source: the real step, a sample of the model, or all of it
CODE_NAMES = {"choice": ("greedy", "tied", "exploring"), "source": ("direct", "sampled", "expected")}  # in those orders


class AgentTape(NamedTuple):
    steps: Log
    entries: Log
    updates: Log
    priorities: Log
    moment: NDArray[np.int64]  # the real step and the part of it that was last written

    def logs(self) -> dict[str, Log]:
        return dict(zip(self._fields, self[:4], strict=False))


def _new_tape(mode: int, *capacities: int) -> AgentTape:
    steps, entries, updates, priorities = map(
        new_log, (REAL_STEP, MODEL_ENTRY, UPDATE, PRIORITY), [mode] * 4, capacities, strict=False
    )
    return AgentTape(steps, entries, updates, priorities, np.zeros(2, np.int64))


NO_TAPE = _new_tape(OFF, 0, 0, 0, 0)


def new_keyframe_tape(model: MDP) -> AgentTape:
    """A tape that keeps the last real step, each entry of the model, and each pair's last update and priority."""
    return _new_tape(KEEP_LATEST, 1, len(model.reward), len(model.first), len(model.first))


def new_window_tape(steps: int, planning_steps: int, most_predecessors: int) -> AgentTape:
    updates = steps * (planning_steps + 1)
    return _new_tape(KEEP_ALL, steps, steps, updates, updates * (most_predecessors + 1))


@inline
def _off(log: Log) -> Log:
    return Log(np.int64(OFF), log.rows, log.used)  # type: ignore[arg-type]


@inline
def switched_off(tape: AgentTape) -> AgentTape:
    return AgentTape(_off(tape.steps), _off(tape.entries), _off(tape.updates), _off(tape.priorities), tape.moment)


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
        row["episode"], row["episode_step"] = clock["episodes"] + 1, clock["episode_steps"]
        row["choice"], row["total"] = choice, clock["reward"]


@inline
def note_model_entry(tape: AgentTape, seen: Transition, slot: int, count: int) -> None:
    if tape.entries.mode != OFF:
        row = _next_part(tape, tape.entries, slot, seen)
        row["slot"], row["count"] = slot, count


@inline
def note_update(
    tape: AgentTape, q: NDArray[np.float64], seen: Transition, source: int, old: float, next_value: float, bonus: float
) -> None:
    if tape.updates.mode != OFF:
        row = _next_part(tape, tape.updates, seen.state * q.shape[1] + seen.action, seen)
        row["source"], row["old"], row["next_value"], row["bonus"] = source, old, next_value, bonus
        row["new"] = q[seen.state, seen.action]
        best, greedy, action = -np.inf, 0, 0
        while action < q.shape[1]:
            value = q[seen.state, action]
            greedy = (0 if value > best else greedy) | (value >= best) << action
            best, action = max(best, value), action + 1
        row["greedy"] = greedy


@inline
def note_priority(tape: AgentTape, pair: int, priority: float) -> None:
    """Write a pair's new priority, as part of the model update or the planning update that caused it."""
    if tape.priorities.mode != OFF:
        row = next_row(tape.priorities, pair)
        row["step"], row["part"], row["pair"], row["priority"] = tape.moment[0], tape.moment[1], pair, priority
