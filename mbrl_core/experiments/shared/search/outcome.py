"""What the pages keep of a finished search."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Outcome(NamedTuple):
    """A finished search, without its tree."""

    action: int
    iterations: NDArray[np.int64]  # at which the root was looked at; the last is the end
    visits: NDArray[np.int64]  # (looks, moves)
    values: NDArray[np.float64]
    priors: NDArray[np.float64]  # (moves,)
    final: str = "visits"  # the rule that chose the action
    temperature: float = 1.0

    def facts(self) -> dict[str, Any]:
        columns = {"visits": self.visits[-1], "values": self.values[-1], "priors": self.priors}
        return {"move": self.action} | {name: column.tolist() for name, column in columns.items()}
