"""The tape: what an algorithm did, written down by the primitives that did it.

A long run is shown in windows. A window starts from a keyframe, which is the latest row about each key
(say each Q-value) and so has the same columns as the rows that follow it.
"""

import re
import reprlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.runtime.chunks import Work
from mbrl_core.runtime.jit import inline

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

    def __str__(self) -> str:
        return str(self.step) if self.part is None else f"{self.step}.{self.part}"

    @classmethod
    def parse(cls, text: str) -> Playhead:
        if not (found := re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?", text)):
            raise ValueError(f"at must look like 120 or 120.3, not {reprlib.repr(text)}")
        return cls(int(found[1]), None if found[2] is None else int(found[2]))


@dataclass(frozen=True)
class Window:
    """A keyframe of how things stood before step `first`, and all that happened from there to step `last`."""

    first: int
    last: int
    facts: dict[str, Any]  # small, and fit for JSON
    tables: dict[str, Records]


class Recording:
    """A run that the player can show. By default it is one window, of these facts and tables."""

    length: int  # in steps
    is_growing = False  # more steps are on their way; the past never changes
    facts: dict[str, Any]
    tables: dict[str, Records]

    def opening(self) -> Playhead:
        """A moment worth opening on."""
        return Playhead(0)

    def bounds(self, step: int) -> tuple[int, int]:
        """The first and last step of the window that holds this one."""
        return 0, self.length

    def approach(self, first: int) -> Work[None]:
        """Do whatever is slow about reaching a window. A caller may leave this out."""
        yield from ()

    def window(self, first: int, last: int) -> Window:
        return Window(first, last, self.facts, self.tables)


def even_bounds(step: int, span: int, last: int, first: int = 0) -> tuple[int, int]:
    """For windows of `span` steps that cover `first` to `last`."""
    start = step - (step - first) % span
    return start, min(start + span - 1, last)


def table(**columns: NDArray[Any]) -> Records:
    return np.rec.fromarrays(list(columns.values()), [(name, column.dtype) for name, column in columns.items()])
