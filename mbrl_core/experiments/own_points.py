"""Two columns of a visitor's own numbers. No link carries them, but a saved experiment does."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from mbrl_core.number_table import LARGEST, MAX_ROWS, NumberTable, read_table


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


@functools.cache
def example_table() -> NumberTable:
    """Made up."""
    generator = np.random.default_rng(0)
    speeds = generator.uniform(20, 130, 120)
    distances = (0.3 * speeds + 0.006 * speeds**2) * generator.normal(1, 0.1, 120)
    rows = (f"{speed:.0f},{distance:.1f}" for speed, distance in zip(speeds, distances, strict=True))
    return read_table("\n".join(["Speed (km/h),Distance to stop (m)", *rows]))


def example_points() -> OwnPoints:
    return OwnPoints.of(example_table(), 0, 1)
