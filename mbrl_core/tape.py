"""The tape: what an algorithm did, written down by the primitives that did it.

A long run is shown in windows. A window starts from a keyframe, which is the latest row about each key
(say each Q-value) and so has the same columns as the rows that follow it.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mbrl_core.jit import inline

Records = NDArray[Any]  # a structured array

OFF, KEEP_LATEST, KEEP_ALL = range(3)


class Log(NamedTuple):
    """Rows of one kind. Their first column is the moment, counted from 1; 0 marks a row never written."""

    mode: int
    rows: Records
    used: NDArray[np.int64]  # (1,)

    def written(self) -> Records:
        if self.mode == KEEP_ALL:
            return self.rows[: self.used[0]]
        return self.rows[self.rows[self.rows.dtype.names[0]] > 0]  # type: ignore[index]


def new_log(columns: np.dtype[Any], mode: int = OFF, capacity: int = 0) -> Log:
    return Log(mode, np.zeros(capacity, columns), np.zeros(1, np.int64))


@inline
def next_row(log: Log, key: int) -> Any:
    """The row to fill in. Callers first check that the log is not off."""
    if log.mode == KEEP_LATEST:
        return log.rows[key]
    log.used[0] += 1
    return log.rows[log.used[0] - 1]


class Playhead(NamedTuple):
    """A moment in a run, which means the same whatever the settings.

    `step` is a real step or an iteration, from 1; 0 is before the first. `part` is an update or a phase
    within it, from 0; None is the whole step, finished.
    """

    step: int
    part: int | None = None


@dataclass(frozen=True)
class Window:
    """A keyframe of how things stood before step `first`, and all that happened from there to step `last`."""

    first: int
    last: int
    facts: dict[str, Any]  # small, and fit for JSON
    tables: dict[str, Records]


class Recording(Hashable, Protocol):
    """A run that the player can show. One that is still under way says `is_growing`; its past never changes."""

    @property
    def length(self) -> int:
        """The number of steps."""

    def bounds(self, step: int) -> tuple[int, int]:
        """The first and last step of the window that holds this one."""

    def opening(self) -> Playhead:
        """A moment worth opening on."""

    def window(self, first: int, last: int) -> Window: ...


def even_bounds(step: int, span: int, last: int, first: int = 0) -> tuple[int, int]:
    """For windows of `span` steps that cover `first` to `last`."""
    start = step - (step - first) % span
    return start, min(start + span - 1, last)


def table(**columns: NDArray[Any]) -> Records:
    return np.rec.fromarrays(list(columns.values()), [(name, column.dtype) for name, column in columns.items()])
