"""A world that may be swapped for another in mid-run."""

import bisect
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.mdp import MDP, check_mdp, is_possible, outcome_slots


def _complete(mdp: MDP) -> MDP:
    if np.count_nonzero(mdp.n_outcomes) < len(mdp.n_outcomes):
        raise ValueError("mdp has actions with no outcome, as a learned model may, so no agent can act in it")
    return mdp


class ChangingWorld:
    """A world in stages: `changes[t]` holds once t real steps are taken. States and actions keep their numbers."""

    def __init__(self, first: MDP, changes: Mapping[int, MDP] | None = None) -> None:
        self.steps, self.stages = [0], [_complete(check_mdp(first))]
        self.room: NDArray[np.int32] = first.n_outcomes  # how many different outcomes each pair ever has, at most
        self._arrivals = [first.next_state]
        for step, stage in sorted(checks.instance("changes", changes or {}, dict, "a dict from step to MDP").items()):
            if not isinstance(stage, MDP) or stage[:2] != first[:2]:
                raise ValueError("changes must hold MDPs with as many states and actions as the first")
            pairs, slots = outcome_slots(stage)
            is_new = ~is_possible(
                self.stages[-1], pairs, stage.next_state[slots], stage.reward[slots], stage.terminated[slots]
            )
            self.room = self.room + np.bincount(pairs[is_new], minlength=len(self.room)).astype(np.int32)
            self._arrivals.append(stage.next_state[slots[is_new]])
            self.steps.append(checks.whole_number("changes: a step", step, 1, 2**62))
            self.stages.append(_complete(stage))

    def __deepcopy__(self, memo: object) -> ChangingWorld:
        return self  # it never changes, so copies of a run can share it

    def most_predecessors(self) -> int:
        """The most outcomes, over all stages, that lead to any one state."""
        return int(np.bincount(np.concatenate(self._arrivals)).max())

    def stage_at(self, steps_taken: int) -> int:
        return bisect.bisect_right(self.steps, steps_taken) - 1

    def next_change(self, steps_taken: int) -> int | None:
        return next(iter(self.steps[self.stage_at(steps_taken) + 1 :]), None)
