"""Return freed memory to the operating system."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def give_back_memory() -> None:
    """glibc keeps the gaps that torch's small tensors leave, which come to 100 MB in one control run."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
