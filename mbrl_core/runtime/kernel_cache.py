"""Numba's disk cache, made safe against damaged files and against other processes.

Each kernel has an index file, which names a numbered data file for each signature. Numba raises an error if either is
cut short, and two processes that save different signatures at once can give both the same number.
"""

import contextlib
import pickle
import zlib
from collections.abc import Callable
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

_LOCK_SECONDS = 10  # a save takes milliseconds, so a longer wait means that the lock's holder is suspended


class CheckedFiles(IndexDataCacheFile):
    """Whatever cannot be trusted counts as missing, so the kernel is compiled again and saved over it."""

    def load(self, key: Any) -> Any:
        with contextlib.suppress(Exception):  # unpickling damaged bytes can raise anything
            checksum, entry = super().load(key)
            if checksum == zlib.crc32(entry):
                saved_key, compiled = pickle.loads(entry)
                # The index is written first, so for a moment it can name a file that holds another signature.
                return compiled if saved_key == key else None
        return None

    def save(self, key: Any, data: Any) -> None:
        from filelock import FileLock  # slow to import, and most starts save nothing

        entry = dumps((key, data))
        # On a full disk, or one that has no locks, the kernel still runs from memory.
        with contextlib.suppress(OSError, NotImplementedError), FileLock(f"{self._index_path}.lock", _LOCK_SECONDS):
            super().save(key, (zlib.crc32(entry), entry))

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:
            return {}


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = CheckedFiles(
            self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )
