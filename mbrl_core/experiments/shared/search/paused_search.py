"""Keep a search where its last window left it, so that playing on does not start from the root."""

import contextlib
import functools
from collections.abc import Iterator

from mbrl_core.experiments.shared.search.searches import Search
from mbrl_core.experiments.shared.search.tables import Keyframe
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.runtime.cache import CACHE

_WORTH_KEEPING = 500_000  # rollout moves


class PausedSearch:
    """Its tree is made when it is first needed, so that the caller can wait for the room."""

    def __init__(self, search: Search) -> None:
        self.search, self.done = search, 0

    @functools.cached_property
    def trees(self) -> TreeBatch:
        return self.search.init_trees(self.search.simulations)

    @functools.cached_property
    def inherited(self) -> Keyframe:
        return Keyframe.of(self.trees)

    def run_to(self, iteration: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        self.trees = self.search.run(self.trees, int(self.inherited.visits[0]) + iteration, tape)
        self.done = max(self.done, iteration)
        return self.trees


@contextlib.contextmanager
def search_at(search: Search, iteration: int) -> Iterator[PausedSearch]:
    """This search, no further on than the iteration, for the caller alone."""
    paused: PausedSearch | None = CACHE.take((PausedSearch, search))
    if not paused or paused.done > iteration:
        CACHE.make_room(search.tree_bytes)
        paused = PausedSearch(search)
    yield paused
    if paused.done * search.cost > _WORTH_KEEPING:
        CACHE.put_back((PausedSearch, search), paused)
