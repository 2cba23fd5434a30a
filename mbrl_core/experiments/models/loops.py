"""Open against closed loop: the best fixed sequence and the best policy, each run many times."""

import numpy as np

from mbrl_core.experiments.models.run import ModelSettings
from mbrl_core.experiments.shared.tabular.learned_models import last_world
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.experiments.shared.tabular.world_catalogue import Board
from mbrl_core.mdp import MDP, check_mdp
from mbrl_core.planning.dp.open_loop import Schedule, best_policy, best_sequence
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead, Recording, Records, Window, table

RUNS = 300
_MOVE = np.dtype([("state", "i8"), ("action", "i8"), ("next_state", "i8"), ("reward", "f8"), ("terminated", "?")])
STATUSES = ("walking", "arrived", "lost")
WALKING, ARRIVED, LOST = range(3)


def _follow(board: Board, schedule: Schedule, seed: int) -> tuple[Records, Records]:
    """Each run's state and status, step after step, and each step's totals. Both schedules get the same seed."""
    world, generator = check_mdp(board.mdp), np.random.default_rng(seed)
    states = np.zeros((len(schedule.actions) + 1, RUNS), np.int64)
    status, slipped = np.full(states.shape, WALKING, np.uint8), np.zeros(states.shape, np.bool_)
    states[0] = generator.choice(world.start_states, RUNS, p=world.start_probability)
    for step, actions in enumerate(schedule.actions):
        states[step + 1], status[step + 1], draws = states[step], status[step], generator.random(RUNS)
        runs = np.flatnonzero(status[step] == WALKING)
        moves = np.zeros(len(runs), _MOVE)
        for row, (state, draw) in enumerate(zip(states[step, runs], draws[runs], strict=True)):
            outcomes = world.outcomes(state, actions[state])
            drawn = outcomes[np.cumsum([outcome.probability for outcome in outcomes[:-1]]).searchsorted(draw)]
            moves[row] = state, actions[state], *drawn[1:]
        states[step + 1, runs], slipped[step + 1, runs] = moves["next_state"], board.slipped(moves)
        final_status = np.where(np.isin(moves["next_state"], list(board.goals)), ARRIVED, LOST)
        status[step + 1, runs] = np.where(moves["terminated"], final_status, WALKING)
    totals = {name: (status == code).sum(axis=1) for code, name in enumerate(STATUSES)}
    each_run = table(state=states.ravel(), status=status.ravel(), slipped=slipped.ravel())
    return each_run, table(**totals, slipped=slipped.sum(axis=1))


def _steps_used(world: MDP, schedule: Schedule) -> int:
    """The steps after which no run can still be under way, so that the schedule's later actions mean nothing."""
    states = set(world.start_states.tolist())
    for step, actions in enumerate(schedule.actions, 1):
        outcomes = (outcome for state in states for outcome in world.outcomes(state, actions[state]))
        if not (states := {outcome.next_state for outcome in outcomes if not outcome.terminated}):
            return step
    return len(schedule.actions)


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
            tables[f"runs{side}"], tables[f"totals{side}"] = _follow(self.board, schedule, self.seed)
            tables[f"schedule{side}"] = table(action=schedule.actions.astype(np.uint8).ravel())
        facts = {
            "world": self.board.picture,
            "runs": RUNS,
            "statuses": STATUSES,
            "isSlippery": self.board.without_slip is not self.board.mdp,
            "success": [each.success for each in self.schedules],
            "stepsUsed": [_steps_used(self.world, each) for each in self.schedules],
        }
        return Window(first, last, facts, tables)


def record_loops(settings: ModelSettings) -> Chunks[LoopRecording]:
    yield Progress(1.0, LoopRecording(settings))
