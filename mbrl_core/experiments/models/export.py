"""Each state's value and action, by the true world and by the model; or each kind of plan's chance of arriving."""

import numpy as np

from mbrl_core.experiments.models.loops import record_loops
from mbrl_core.experiments.models.planning import solve_both
from mbrl_core.experiments.models.run import ModelSettings
from mbrl_core.formats.columns import Columns, columns_of
from mbrl_core.runtime.chunks import Finisher


def data(s: ModelSettings, finish: Finisher) -> Columns:
    if s.question == "loop":
        successes = [each.success for each in finish(record_loops, s).schedules]
        return columns_of(plan=["open loop", "closed loop"], chance_of_arriving=successes)
    true, learned = (side.final for side in finish(solve_both, s))
    return columns_of(
        state=np.arange(len(true.v)),
        true_value=true.v,
        true_action=true.policy,
        model_value=learned.v,
        model_action=learned.policy,
    )
