"""The transitions of real steps, in the order in which they were taken."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Transitions(NamedTuple):
    """One transition, or a column of each of these for many. A transition never spans a reset."""

    observation: NDArray[Any]
    action: NDArray[np.float32]  # in the form that a model is given
    reward: Any
    next_observation: NDArray[Any]
    terminated: Any  # a time limit is no termination
    is_first: Any  # of its episode

    @classmethod
    def stacked(cls, rows: list[Transitions]) -> Transitions:
        return cls(*map(np.array, zip(*rows, strict=True)))
