"""Work that is about to take much memory says so first, and the job pool lets it go on when there is room."""

import contextvars
from collections.abc import Callable

from mbrl_core.runtime.cache import CACHE
from mbrl_core.runtime.chunks import Progress, Work

_NEGLIGIBLE_BYTES = 4_000_000

hear_of_need = contextvars.ContextVar[Callable[[int], None] | None]("hear_of_need", default=None)


def room_for(n_bytes: int) -> Work[None]:
    """Outside the pool this does nothing. The room is held until the job ends."""
    if n_bytes > _NEGLIGIBLE_BYTES and (hear := hear_of_need.get()):
        hear(n_bytes)
        yield Progress(0.0)
        CACHE.make_room(n_bytes)
