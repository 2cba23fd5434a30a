"""The windows that the player draws a policy's learning from."""

from typing import Any

import numpy as np
import torch

from mbrl_core.agents.control.pets import fit_times
from mbrl_core.agents.imagination.dreamer import LAMBDA
from mbrl_core.agents.imagination.mbpo import UPDATES_A_BATCH
from mbrl_core.agents.imagination.policy_learner import BATCH_STEPS
from mbrl_core.experiments.imagination.settings import PIXELS
from mbrl_core.experiments.imagination.tape import LAST_ROUNDS, Snapshot, Step, Tape, filmed_steps
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES
from mbrl_core.experiments.shared.control.portrait import MAP_SIDE, limits_of, pose_table, real_step_tables
from mbrl_core.experiments.shared.control.views import Array, View, action_words
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table

_STEPS_A_WINDOW = 25


class PolicyRecording(Recording):
    def __init__(self, tape: Tape) -> None:
        """While a run grows, its newest step may still be waiting for a fit or a batch."""
        self.tape, self.s, self.is_growing = tape, tape.s, not tape.is_complete
        self.length = len(tape.steps) - self.is_growing
        self.transitions, self.warning = Transitions.stacked(tape.transitions), tape.warning

    @property
    def view(self) -> View:
        return self.tape.view or self.s.view

    def opening(self) -> Playhead:
        """Early in the last model, where the critic and the actor take shape fastest."""
        return Playhead(self.s.real_steps + LAST_ROUNDS // 5)

    def bounds(self, step: int) -> tuple[int, int]:
        return even_bounds(step, _STEPS_A_WINDOW, self.length)

    def window(self, first: int, last: int) -> Window:
        """It begins with the snapshot before its own first one, whose maps a new batch is drawn over."""
        tape, s, view = self.tape, self.s, self.view
        timeline = [Step(0, 0, 0), *tape.steps]
        steps, rows = timeline[first : last + 1], max(timeline[last].rows, 1)
        skipped, first_row = max(steps[0].snapshots - 2, 0), max(steps[0].rows - 1, 0)
        snapshots = tape.snapshots[skipped : steps[-1].snapshots]
        past = Transitions(*(column[:rows] for column in self.transitions))
        actions = tape.actions.in_units(torch.from_numpy(past.action)).numpy()
        facts = {
            "task": s.task if view.limits else "own",
            "seesFrames": s.task == PIXELS,
            "axes": view.axes,
            "limits": limits_of(view, past.observation),
            "wraps": view.wraps,
            "slice": view.left_out if past.observation.shape[1] > 2 else "",
            "seconds": view.seconds,
            "scenery": view.scenery,
            "mapSide": MAP_SIDE,
            "method": s.method,
            "horizon": s.rollout_length,
            "lambda": LAMBDA,
            "updates": UPDATES_A_BATCH,
            "explores": s.explore,
            "realSteps": s.real_steps,
            "randomSteps": fit_times(s.real_steps)[0],
            "lastRounds": LAST_ROUNDS,
            "batchSteps": BATCH_STEPS,
            "allBatches": tape.all_batches,
            "batchesWhileActing": timeline[s.real_steps].batches if last >= s.real_steps else None,
            "fits": [time for time in tape.fits if time <= last],
            "evaluations": [each._asdict() for each in tape.evaluations if each.step <= last],
            "evaluationEpisodes": EVALUATION_EPISODES,
            "actionEnds": self._action_ends(),
            "firstRow": first_row,
            "actions": self._words(actions[first_row:]),
            "snapshots": [self._account(each) for each in snapshots],
            "filmedSteps": filmed_steps(s.rollout_length),
            "warning": self.warning,
        }
        before = np.array([each.snapshots for each in [timeline[max(first - 1, 0)], *steps[:-1]]])
        counts = {name: np.array(column) for name, column in zip(Step._fields, zip(*steps, strict=True), strict=True)}
        tables = {
            **real_step_tables(view, past, actions, np.array(tape.explored[:rows])),
            "timeline": table(
                rows=counts["rows"],
                snapshot=counts["snapshots"] - 1 - skipped,  # -1 is none
                isNew=counts["snapshots"] > before,
            ),
            "frames": table(pixel=np.array(tape.frames[first_row:rows], np.uint8).ravel()),
        }
        return Window(first, last, facts, tables | (self._snapshot_tables(snapshots) if snapshots else {}))

    def _words(self, actions: Array) -> list[str]:
        return [action_words(self.view, self.tape.actions, each) for each in actions]

    def _action_ends(self) -> list[str]:
        """What the two ends of the actor's map mean. Of several numbers it shows the first."""
        actions, names = self.tape.actions, {tuple(action): name for name, action in self.view.what_ifs.items()}
        unit = np.eye(actions.size)
        if actions.is_discrete:
            return [names.get(tuple(unit[end]), str(actions.labels[end])) for end in (0, -1)]
        return [names.get(tuple(sign * unit[0]), name) for sign, name in ((-1, "lowest"), (1, "highest"))]

    def _account(self, snapshot: Snapshot) -> dict[str, Any]:
        drawn, likeliest = map(self._words, snapshot.actions)
        return {
            "number": snapshot.number,
            "rollouts": snapshot.rollouts,
            "shown": len(snapshot.branches),
            "limits": snapshot.limits,
            "knowsTruth": snapshot.true is not None,
            "valueRange": snapshot.value_range,
            "drawn": drawn,
            "likeliest": likeliest,
        }

    def _snapshot_tables(self, snapshots: list[Snapshot]) -> dict[str, Records]:
        def joined(name: str) -> Array:
            return np.concatenate([getattr(each, name) for each in snapshots])

        paths = ("imagined", "true") if snapshots[0].true is not None else ("imagined",)
        return {
            **{name: pose_table(self.view.pose(joined(name))) for name in paths},
            **{name: joined(name) for name in ("branches", "values", "policy")},
            "film": table(pixel=joined("film")),
        }
