"""An agent's course through its episodes: where it stands, and how it has fared.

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
MARK = np.dtype(_TOTALS)
CLOCK = np.dtype(
    [
        *_TOTALS,
        ("state", "i8"),
        ("episode_steps", "i8"),  # 0 between episodes
        ("action", "i8"),  # the next one, if SARSA has chosen it already
        ("choice", "i8"),
        ("marks", "i8"),
    ]
)


class Life(NamedTuple):
    clock: Records  # (1,) of CLOCK
    marks: Records  # of MARK: the totals at regular moments, as many as there is room for
    steps_per_mark: int  # 0 marks the end of each episode
    last_step: int  # gets a mark too, if marks go by steps
    max_episode_steps: int
    stream: Stream  # the world's own chance


class Until(NamedTuple):
    """Whichever comes first."""

    steps: int = NEVER
    episodes: int = NEVER


def default_episode_limit(world: MDP) -> int:
    """Far beyond a random walk's usual time to the goal, yet an end when there is no way there."""
    return min(max(200 * world.n_states, 20_000), 1_000_000)


@inline
def goes_on(life: Life, until: Until) -> bool:
    return life.clock[0]["steps"] < until.steps and life.clock[0]["episodes"] < until.episodes


@inline
def current_state(life: Life, world: MDP) -> int:
    clock = life.clock[0]
    if clock["episode_steps"] == 0:
        clock["state"], clock["action"] = draw_start(world, life.stream), UNDECIDED
    return index(clock["state"])


@inline
def commit_to_action(life: Life, action: int, choice: int) -> None:
    life.clock[0]["action"], life.clock[0]["choice"] = action, choice


@inline
def take_action(life: Life, world: MDP, action: int, choice: int, tape: AgentTape) -> Transition:
    clock = life.clock[0]
    seen = draw_transition(world, index(clock["state"]), action, life.stream)
    clock["state"] = seen.next_state
    clock["steps"] += 1
    clock["episode_steps"] += 1
    clock["reward"] += seen.reward
    note_real_step(tape, clock, seen, choice)
    return seen


@inline
def ends_episode(life: Life, real: Transition) -> bool:
    return real.terminated or life.clock[0]["episode_steps"] == life.max_episode_steps


@inline
def finish_step(life: Life, real: Transition, updates: int) -> None:
    clock, has_ended = life.clock[0], ends_episode(life, real)
    clock["updates"] += updates
    if has_ended:
        clock["episodes"] += 1
        clock["truncations"] += not real.terminated
        clock["episode_steps"] = 0
    due_step = min((clock["marks"] + 1) * life.steps_per_mark, life.last_step)
    is_due = clock["steps"] == due_step if life.steps_per_mark else has_ended
    if is_due and clock["marks"] < len(life.marks):
        mark = life.marks[clock["marks"]]
        mark["steps"], mark["episodes"], mark["updates"] = clock["steps"], clock["episodes"], clock["updates"]
        mark["truncations"], mark["reward"] = clock["truncations"], clock["reward"]
        clock["marks"] += 1
