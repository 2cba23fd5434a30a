"""Each evaluation of the policy: the return that the model promised, and the real one."""

import numpy as np

from mbrl_core.agents.imagination.policy_learner import BATCH_STEPS
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.formats.columns import Columns, columns_of
from mbrl_core.runtime.chunks import Finisher


def data(s: ImaginationSettings, finish: Finisher) -> Columns:
    steps, batches, promised, real = map(np.array, zip(*finish(record_policy, s).tape.evaluations, strict=True))
    return columns_of(
        step=steps,
        real_steps=np.minimum(steps, s.real_steps),
        imagined_steps=BATCH_STEPS * batches,
        promised_return=promised,
        real_return=real,
    )
