"""An agent's course through its episodes: where it stands, and how it has fared.

The world is not part of it, so a run can stop at any step and go on in another world.
"""

from typing import NamedTuple

import numpy as np

from mbrl_core.agents.agent_tape import AgentTape, note_real_step
from mbrl_core.jit import index, inline
from mbrl_core.mdp import MDP, Transition, draw_start, draw_transition
from mbrl_core.streams import Stream
from mbrl_core.tape import Records

CLOCK = np.dtype(
    [
        ("state", "i8"),
        ("steps", "i8"),  # real steps so far
        ("episodes", "i8"),  # finished so far
        ("episode_steps", "i8"),  # 0 between episodes
        ("updates", "i8"),  # direct and planning updates alike
    ]
)
EPISODE = np.dtype([("length", "i8"), ("reward", "f8"), ("truncated", "?")], align=True)


class Life(NamedTuple):
    clock: Records  # (1,) of CLOCK
    episodes: Records  # of EPISODE; the run ends when they are all filled
    max_episode_steps: int
    stream: Stream  # the world's own chance

    def finished_episodes(self) -> Records:
        return self.episodes[: self.clock["episodes"][0]]


def default_episode_limit(world: MDP) -> int:
    """Far beyond a random walk's usual time to the goal, yet an end when there is no way there."""
    return min(max(200 * world.n_states, 20_000), 1_000_000)


def new_life(episodes: int, max_episode_steps: int, stream: Stream) -> Life:
    return Life(np.zeros(1, CLOCK), np.zeros(episodes, EPISODE), max_episode_steps, stream)


@inline
def goes_on(life: Life, until_step: int) -> bool:
    return life.clock[0]["steps"] < until_step and life.clock[0]["episodes"] < len(life.episodes)


@inline
def current_state(life: Life, world: MDP) -> int:
    clock = life.clock[0]
    if clock["episode_steps"] == 0:
        clock["state"] = draw_start(world, life.stream)
    return index(clock["state"])


@inline
def take_action(life: Life, world: MDP, action: int, choice: int, tape: AgentTape) -> Transition:
    clock = life.clock[0]
    seen = draw_transition(world, index(clock["state"]), action, life.stream)
    clock["state"] = seen.next_state
    clock["steps"] += 1
    clock["episode_steps"] += 1
    note_real_step(tape, clock, seen, choice)

    episode = life.episodes[clock["episodes"]]
    episode["length"] += 1
    episode["reward"] += seen.reward
    if seen.terminated or clock["episode_steps"] == life.max_episode_steps:
        episode["truncated"] = not seen.terminated
        clock["episodes"] += 1
        clock["episode_steps"] = 0
    return seen
