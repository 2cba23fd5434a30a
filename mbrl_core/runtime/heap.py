"""Return freed memory to the operating system."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def give_back_memory() -> None:
    """glibc keeps the gaps that torch's small tensors leave, which come to 100 MB in one control run."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def keep_heaps_small() -> None:
    """For a process of many threads. After one large array, glibc lets each thread's heap keep 64 MB that is free."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**21)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**22)
