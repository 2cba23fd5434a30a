"""torch's threads help with large products only. With small ones they spin, and stall when the cores are busy."""

import contextlib
from collections.abc import Iterator

import torch


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    if (threads := torch.get_num_threads()) > 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if threads > 1:
            torch.set_num_threads(threads)
