"""How much work until a maze is solved? The stopping rule of Sutton and Barto's example 8.4, made definite.

After each episode, follow the greedy policy from the start, with ties going to the first action. The maze is
solved when that reaches a goal within 1.2 times the shortest path.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.tabular.agent import Table
from mbrl_core.agents.tabular.run_state import Until
from mbrl_core.agents.tabular.trial import LearnerTrial
from mbrl_core.experiments.shared.tabular.scenario import Scenario
from mbrl_core.mdp import MDP, pair_of
from mbrl_core.runtime.chunks import Progress
from mbrl_core.runtime.jit import index, kernel
from mbrl_core.runtime.workers import Task
from mbrl_core.settings import Refusal

SLACK = 1.2
MOST_EPISODES, MOST_STEPS = 1000, 2_000_000  # a run that gets this far is counted with what it has spent
COSTS = ("steps", "episodes", "updates", "seconds", "solved")


@kernel
def _greedy_terminal_state(world: MDP, q: Table, most_steps: int) -> int:
    """The state in which a greedy episode ends, or -1."""
    state = index(world.start_states[0])
    for _ in range(most_steps):
        best = 0
        for action in range(1, world.n_actions):
            best = action if q[state, action] > q[state, best] else best
        slot = world.first[pair_of(world, state, best)]
        state = index(world.next_state[slot])
        if world.terminated[slot]:
            return state
    return -1


def allowed_path(scenario: Scenario) -> int:
    stages, shortest = scenario.complete_world().stages, scenario.shortest_path()
    if len(stages) > 1 or stages[0].n_outcomes.max() > 1 or len(stages[0].start_states) > 1 or shortest is None:
        raise Refusal("“Until solved” needs a world with one start, a goal within reach, no slipping and no changes.")
    return int(SLACK * shortest)


def solve(make_trial: Callable[[], LearnerTrial], scenario: Scenario, costs: NDArray[np.float64]) -> Task:
    """Run until the maze is solved or a limit is reached, and write the run's COSTS into `costs`."""
    trial, limit = make_trial(), Until(MOST_STEPS, MOST_EPISODES)
    most_steps, clock, is_solved = allowed_path(scenario), trial.run_state.clock[0], False
    while not is_solved and not trial.has_reached(limit):
        trial.run_a_while(Until(MOST_STEPS, int(clock["episodes"]) + 1))
        if clock["episode_steps"] == 0:
            is_solved = (
                _greedy_terminal_state(trial.world.stages[0], trial.agent.q, most_steps) in scenario.boards[0].goals
            )
        yield Progress(trial.share_of(limit))
    costs[:] = clock["steps"], clock["episodes"], clock["updates"], trial.timings[-1][2], is_solved
