"""Real steps, in the order in which they were taken."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Steps(NamedTuple):
    """One step, or a column of each of these for many. A step never spans a reset."""

    observation: NDArray[Any]
    action: NDArray[np.float32]  # in the form that a model is given
    reward: Any
    next_observation: NDArray[Any]
    terminated: Any  # a time limit is no ending
    is_first: Any  # of its episode

    @classmethod
    def stacked(cls, steps: "list[Steps]") -> "Steps":
        return cls(*map(np.array, zip(*steps, strict=True)))
