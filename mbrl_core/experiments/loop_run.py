"""Open against closed loop: the best fixed sequence and the best policy, each run many times."""

import numpy as np

from mbrl_core.chunks import Chunks
from mbrl_core.experiments.model_run import ModelSettings, last_world
from mbrl_core.experiments.scenario import scenario_of
from mbrl_core.mdp import MDP
from mbrl_core.planning.open_loop import Schedule, best_policy, best_sequence
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead, Recording, Records, Window, table

RUNS = 300
WALKING, ARRIVED, LOST = range(3)


def _follow(world: MDP, schedule: Schedule, goals: frozenset[int], seed: int) -> Records:
    """Each run's state and status, step after step. Both schedules meet the same luck."""
    generator = np.random.default_rng(seed)
    states = np.zeros((len(schedule.actions) + 1, RUNS), np.int64)
    status = np.full(states.shape, WALKING, np.uint8)
    states[0] = generator.choice(world.start_states, RUNS, p=world.start_probability)
    for step, actions in enumerate(schedule.actions):
        states[step + 1], status[step + 1], luck = states[step], status[step], generator.random(RUNS)
        for run in np.flatnonzero(status[step] == WALKING):
            outcomes = world.outcomes(states[step, run], actions[states[step, run]])
            drawn = outcomes[np.cumsum([outcome.probability for outcome in outcomes[:-1]]).searchsorted(luck[run])]
            states[step + 1, run] = drawn.next_state
            if drawn.terminated:
                status[step + 1, run] = ARRIVED if drawn.next_state in goals else LOST
    return table(state=states.ravel(), status=status.ravel())


class LoopRecording(Recording):
    def __init__(self, settings: ModelSettings) -> None:
        stage, self.world = last_world(scenario_of(settings))
        self.board, self.length, self.seed = scenario_of(settings).boards[stage], settings.horizon, settings.seed
        is_goal = np.isin(np.arange(self.world.n_states), list(self.board.goals))
        try:
            self.schedules = [plan(self.world, is_goal, self.length) for plan in (best_sequence, best_policy)]
        except ValueError as error:
            raise Refusal(f"There are too many fixed sequences to try them all: {error}.") from None

    def opening(self) -> Playhead:
        return Playhead(min(2, self.length))

    def window(self, first: int, last: int) -> Window:
        tables = {}
        for side, schedule in enumerate(self.schedules):
            tables[f"runs{side}"] = _follow(self.world, schedule, self.board.goals, self.seed)
            tables[f"schedule{side}"] = table(action=schedule.actions.astype(np.uint8).ravel())
        facts = {"world": self.board.picture, "runs": RUNS, "success": [each.success for each in self.schedules]}
        return Window(first, last, facts, tables)


def record_loops(settings: ModelSettings) -> Chunks[LoopRecording]:
    yield 1.0, LoopRecording(settings)
