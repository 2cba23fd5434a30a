"""The state of a run: where the agent stands, its running totals, and the log of those totals.

The world is not part of it, so a run can stop at any step and go on in another world.
"""

from typing import NamedTuple

import numpy as np

from mbrl_core.agents.tabular.tape import AgentTape, note_real_step
from mbrl_core.mdp import MDP, Transition, draw_start, draw_transition
from mbrl_core.runtime.jit import index, inline
from mbrl_core.runtime.streams import Stream
from mbrl_core.tape import Records

NEVER = 2**62
UNDECIDED = -1

# Running totals. Updates are direct and planning ones alike; reward is not discounted.
_TOTALS = [("steps", "i8"), ("episodes", "i8"), ("updates", "i8"), ("truncations", "i8"), ("reward", "f8")]
LOG_ROW = np.dtype(_TOTALS)
CLOCK = np.dtype(
    [
        *_TOTALS,
        ("state", "i8"),
        ("episode_steps", "i8"),  # 0 between episodes
        ("action", "i8"),  # the next one, if SARSA has chosen it already
        ("choice", "i8"),
        ("logged", "i8"),  # how many rows of the log are written
    ]
)


class RunState(NamedTuple):
    clock: Records  # (1,) of CLOCK
    log: Records  # of LOG_ROW: the totals at regular moments, as many as there is room for
    log_interval: int  # in real steps; 0 logs the end of each episode
    last_step: int  # is logged too, if the log goes by steps
    max_episode_steps: int
    stream: Stream  # the world's own randomness


class Until(NamedTuple):
    """Where a run stops: at so many real steps or episodes, whichever comes first."""

    steps: int = NEVER
    episodes: int = NEVER


def default_episode_limit(world: MDP) -> int:
    """The steps after which an episode is truncated: far beyond a random walk's usual time to the goal."""
    return min(max(200 * world.n_states, 20_000), 1_000_000)


@inline
def goes_on(run: RunState, until: Until) -> bool:
    return run.clock[0]["steps"] < until.steps and run.clock[0]["episodes"] < until.episodes


@inline
def current_state(run: RunState, world: MDP) -> int:
    clock = run.clock[0]
    if clock["episode_steps"] == 0:
        clock["state"], clock["action"] = draw_start(world, run.stream), UNDECIDED
    return index(clock["state"])


@inline
def commit_to_action(run: RunState, action: int, choice: int) -> None:
    run.clock[0]["action"], run.clock[0]["choice"] = action, choice


@inline
def take_action(run: RunState, world: MDP, action: int, choice: int, tape: AgentTape) -> Transition:
    clock = run.clock[0]
    seen = draw_transition(world, index(clock["state"]), action, run.stream)
    clock["state"] = seen.next_state
    clock["steps"] += 1
    clock["episode_steps"] += 1
    clock["reward"] += seen.reward
    note_real_step(tape, clock, seen, choice)
    return seen


@inline
def ends_episode(run: RunState, real: Transition) -> bool:
    return real.terminated or run.clock[0]["episode_steps"] == run.max_episode_steps


@inline
def finish_step(run: RunState, real: Transition, updates: int) -> None:
    clock, has_ended = run.clock[0], ends_episode(run, real)
    clock["updates"] += updates
    if has_ended:
        clock["episodes"] += 1
        clock["truncations"] += not real.terminated
        clock["episode_steps"] = 0
    due_step = min((clock["logged"] + 1) * run.log_interval, run.last_step)
    is_due = clock["steps"] == due_step if run.log_interval else has_ended
    if is_due and clock["logged"] < len(run.log):
        row = run.log[clock["logged"]]
        row["steps"], row["episodes"], row["updates"] = clock["steps"], clock["episodes"], clock["updates"]
        row["truncations"], row["reward"] = clock["truncations"], clock["reward"]
        clock["logged"] += 1
