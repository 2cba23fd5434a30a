"""Argument checks. Kernels check nothing, so every public function goes through these first."""

import math
import reprlib
from collections.abc import Collection
from typing import Any

import numpy as np

MAX_SEED = 2**63 - 1


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if not (type(value) is int or isinstance(value, np.integer)) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {reprlib.repr(value)}")
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    is_real = isinstance(value, float | int | np.floating | np.integer) and not isinstance(value, bool)
    if not (is_real and abs(value) < 2**63 and low <= value <= high):
        limits = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"
        raise ValueError(
            f"{name} must be a finite number{limits if low > -math.inf else ''}, not {reprlib.repr(value)}"
        )
    return float(value)


def step_size(name: str, value: Any) -> float:
    if number(name, value, 0, 1) == 0:
        raise ValueError(f"{name} must be above 0, or nothing would be learned")
    return float(value)


def seed(value: Any) -> int:
    return whole_number("seed", value, 0, MAX_SEED)


def one_of(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {reprlib.repr(value)}")
    return value


def instance[T](name: str, value: Any, kind: type[T], hint: str) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {hint}, not {type(value).__name__}")
    return value
