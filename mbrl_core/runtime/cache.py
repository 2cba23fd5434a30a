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
from typing import Any, TypeVar, cast

import cachetools
import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

MOST_BYTES, KEPT_SECONDS = 160_000_000, 300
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
        self._entries: cachetools.Cache[Hashable, tuple[Any, int]] = cachetools.TTLCache(
            most_bytes, KEPT_SECONDS, getsizeof=operator.itemgetter(1)
        )
        self._lock = threading.RLock()

    @property
    def bytes_used(self) -> int:
        """Asking also frees the entries whose time is up."""
        with self._lock:
            return int(self._entries.currsize)

    def get(self, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return default
            self._entries[key] = entry  # so that its time starts again
            return entry[0]

    def take(self, key: Hashable) -> Any:
        """As `get`, for a value that the caller is going to change."""
        with self._lock:
            return self._entries.pop(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any, size: int | None = None) -> None:
        """A value that is larger than the whole cache is not kept."""
        size = bytes_held((key, value)) if size is None else size
        if size <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value, size


CACHE = Cache()


def cached(function: F) -> F:
    """Keep the function's results in the cache. Its arguments must be positional and hashable."""

    @functools.wraps(function)
    def remembering(*arguments: Hashable) -> Any:
        if (value := CACHE.get((function, arguments), _MISSING)) is _MISSING:
            CACHE.put((function, arguments), value := function(*arguments))
        return value

    return cast(F, remembering)
