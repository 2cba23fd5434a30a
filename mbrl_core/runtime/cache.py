"""The one cache of a process, bounded in bytes. What was used longest ago goes first, and unused entries expire.

An entry is charged for all that its key and value refer to, even if another entry shares it. So the bound errs on the
safe side.
"""

import functools
import gc
import operator
import sys
import threading
import types
from collections.abc import Callable, Hashable
from typing import Any, cast

import cachetools
import numpy as np

MOST_BYTES, KEPT_SECONDS = 100_000_000, 300
_OUTSIZED_SECONDS = 30
_CODE = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.CodeType)  # never freed
_MISSING = object()


def bytes_held(thing: object) -> int:
    """The memory that a thing keeps alive. A view of an array keeps all of that array."""
    tensor = getattr(sys.modules.get("torch"), "Tensor", ())
    total, seen, level = 0, set[int](), [thing]
    while level:
        containers, bases = [], []
        for each in level:
            if id(each) in seen or isinstance(each, _CODE):
                continue
            seen.add(id(each))
            total += sys.getsizeof(each)  # with an array's data, if it owns them
            if isinstance(each, np.ndarray):
                bases.append(each.base)
            elif isinstance(each, tensor):
                total += each.untyped_storage().nbytes()
            else:
                containers.append(each)
        level = gc.get_referents(*containers) + bases
    return total


class Cache:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._entries: cachetools.TTLCache[Hashable, tuple[Any, int]] = cachetools.TTLCache(
            most_bytes, KEPT_SECONDS, getsizeof=operator.itemgetter(1)
        )
        # Such as the tree of a long search that is being played. It borrows the room that running jobs do not need.
        self._outsized: cachetools.TTLCache[Hashable, tuple[Any, int]] = cachetools.TTLCache(1, _OUTSIZED_SECONDS)
        self._lock = threading.RLock()

    @property
    def bytes_used(self) -> int:
        with self._lock:
            return int(self._entries.currsize)

    def expire(self) -> None:
        with self._lock:
            self._entries.expire()
            self._outsized.expire()

    def make_room(self, n_bytes: int) -> None:
        """For work that is about to take so much."""
        with self._lock:
            if n_bytes > self._entries.maxsize / 10:
                self._outsized.clear()

    def get(self, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return default
            self._entries[key] = entry  # so that its time starts again
            return entry[0]

    def take(self, key: Hashable) -> Any:
        """As `get`, for a value that the caller is going to change."""
        with self._lock:
            entry = self._entries.pop(key, None) or self._outsized.pop(key, None)
        return entry[0] if entry else None

    def put(self, key: Hashable, value: Any, size: int | None = None) -> None:
        """A value that is larger than the whole cache is not kept."""
        size = bytes_held((key, value)) if size is None else size
        if size <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value, size

    def put_back(self, key: Hashable, value: Any) -> None:
        """For `take`. The last value that was too large to keep stays for a short while, or until room is needed."""
        size = bytes_held((key, value))
        with self._lock:
            (self._entries if size <= self._entries.maxsize / 2 else self._outsized)[key] = value, size


CACHE = Cache()


def cached[F: Callable[..., Any]](function: F) -> F:
    """Keep the function's results in the cache. Its arguments must be hashable."""

    @functools.wraps(function)
    def remembering(*arguments: Hashable, **named: Hashable) -> Any:
        key = function, arguments, *named.items()
        if (value := CACHE.get(key, _MISSING)) is _MISSING:
            CACHE.put(key, value := function(*arguments, **named))
        return value

    return cast(F, remembering)
