"""A visitor's own numbers. No link carries them, but a saved experiment has the two columns in use."""

import base64
import functools
import json
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mbrl_core import checks
from mbrl_core.number_table import LARGEST, MAX_CHARACTERS, MAX_ROWS, NumberTable, read_table

_MOST_UNPACKED = 2 * MAX_CHARACTERS  # bytes; JSON writes a tab or a line break as two


@dataclass(frozen=True)
class OwnPoints:
    x: tuple[float, ...]
    y: tuple[float, ...]
    names: tuple[str, str] = ("x", "y")

    @classmethod
    def of(cls, table: NumberTable, x: int, y: int) -> "OwnPoints":
        return cls(tuple(table.column(x).tolist()), tuple(table.column(y).tolist()), (table.names[x], table.names[y]))

    @classmethod
    def checked(cls, plain: Any) -> "OwnPoints":
        try:
            points, names = np.array([plain["x"], plain["y"]], float), plain.get("names", cls.names)
        except (TypeError, LookupError, ValueError, OverflowError):
            raise ValueError("points must have lists of numbers x and y, of the same length") from None
        if points.ndim != 2 or not 2 <= points.shape[1] <= MAX_ROWS or not (np.abs(points) < LARGEST).all():
            raise ValueError(f"x and y must each have from 2 to {MAX_ROWS:,} numbers, all below {LARGEST:g} in size")
        match names:
            case [str(), str()]:
                x_name, y_name = (name.encode(errors="replace").decode() for name in names)  # JSON allows half a letter
                return cls(tuple(points[0].tolist()), tuple(points[1].tolist()), (x_name, y_name))
        raise ValueError("the points' names must be two texts")


@dataclass(frozen=True)
class OwnTable:
    """A visitor's table, and which of its columns are the input and the output."""

    source: str | OwnPoints  # the text that they pasted or uploaded, or the points of a saved experiment
    columns: tuple[int, ...]
    cells: NumberTable = field(compare=False)

    @classmethod
    def of(cls, source: str | OwnPoints) -> "OwnTable":
        cells = read_table(source) if isinstance(source, str) else NumberTable.of(source.names, source.x, source.y)
        return cls(source, tuple(min(at, len(cells.names) - 1) for at in [*cells.numeric, 0, 1][:2]), cells)

    def with_column(self, axis: int, column: int) -> "OwnTable":
        checks.whole_number("column", column, 0, len(self.cells.names) - 1)
        return replace(self, columns=(*self.columns[:axis], column, *self.columns[axis + 1 :]))

    @functools.cached_property
    def points(self) -> OwnPoints:
        """A ValueError if a chosen column has a bad cell."""
        return OwnPoints.of(self.cells, *self.columns)

    @functools.cached_property
    def packed(self) -> str:
        """For the browser to keep. It is compressed, since a browser's storage and its messages are both small."""
        plain = json.dumps([self.source, *self.columns], default=vars, ensure_ascii=False)
        return base64.b64encode(zlib.compress(plain.encode())).decode()

    @classmethod
    def unpacked(cls, packed: Any) -> "OwnTable":
        """It comes from the browser, so it is bounded and then read as an upload is."""
        try:
            source, x, y = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_UNPACKED))
        except (TypeError, ValueError, RecursionError, zlib.error):
            raise ValueError("the copy that this browser tab kept is damaged, or too long") from None
        table = cls.of(
            source.encode(errors="replace").decode() if isinstance(source, str) else OwnPoints.checked(source)
        )
        return table.with_column(0, x).with_column(1, y)


@functools.cache
def example_table() -> OwnTable:
    """Made up."""
    generator = np.random.default_rng(0)
    speeds = generator.uniform(20, 130, 120)
    distances = (0.3 * speeds + 0.006 * speeds**2) * generator.normal(1, 0.1, 120)
    rows = (f"{speed:.0f},{distance:.1f}" for speed, distance in zip(speeds, distances, strict=True))
    return OwnTable.of("\n".join(["Speed (km/h),Distance to stop (m)", *rows]))
