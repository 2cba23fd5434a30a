"""Random streams: SplitMix64 (Steele, Lea and Flood 2014), whose whole state is one integer.

Each source of chance draws from a stream of its own. Planning more therefore changes neither the agent's
coin flips nor the world's, and two agents with one seed differ only by what they have learned.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from mbrl_core.runtime.jit import inline

Stream = NDArray[np.uint64]  # shape (1,), advanced in place

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)
_HALF = np.uint64(32)


def new_streams(seed: int, count: int) -> NDArray[np.uint64]:
    """Independent streams, one a row. The first ones do not depend on `count`."""
    digest = hashlib.shake_128(seed.to_bytes(8, "little")).digest(8 * count)
    return np.frombuffer(digest, "<u8").astype(np.uint64).reshape(count, 1)


@inline
def draw_bits(stream: Stream) -> np.uint64:
    bits = stream[0] + _GOLDEN
    stream[0] = bits
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))


@inline
def scale_below(bits: np.uint64, limit: int) -> int:
    """Turn the upper 32 bits into a whole number in [0, limit)."""
    return np.int64(((bits >> _HALF) * np.uint64(limit)) >> _HALF)  # type: ignore[return-value]


@inline
def other_half(bits: np.uint64) -> np.uint64:
    """Move up the 32 bits that `scale_below` leaves unused, so one draw serves two choices."""
    return bits << _HALF


@inline
def draw_below(stream: Stream, limit: int) -> int:
    return scale_below(draw_bits(stream), limit)


@inline
def draw_uniform(stream: Stream) -> float:
    """A number in [0, 1)."""
    return float(draw_bits(stream) >> np.uint64(11)) * 2.0**-53


@inline
def draw_weighted(stream: Stream, probability: NDArray[np.floating], first: int, count: int) -> int:
    """An index in [first, first + count), by its probability. A sure thing uses no draw."""
    if count == 1:
        return first
    remaining = draw_uniform(stream)
    for index in range(first, first + count - 1):
        remaining -= probability[index]
        if remaining < 0:
            return index
    return first + count - 1
