"""Keep a search where its last window left it, so that playing on does not start from the root."""

import contextlib
from collections.abc import Iterator

from mbrl_core.experiments.shared.search.searches import Search
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.runtime.cache import CACHE

_WORTH_KEEPING = 500_000  # rollout moves


class PausedSearch:
    def __init__(self, search: Search) -> None:
        self.search, self.trees, self.done = search, search.init_trees(search.simulations), 0
        self.inherited = self.trees.nodes[: self.trees.n_nodes[0]].copy()

    def run_to(self, iteration: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        self.trees = self.search.run(self.trees, int(self.inherited["visits"][0]) + iteration, tape)
        self.done = max(self.done, iteration)
        return self.trees


@contextlib.contextmanager
def search_at(search: Search, iteration: int) -> Iterator[PausedSearch]:
    """This search, no further on than the iteration, for the caller alone."""
    paused: PausedSearch | None = CACHE.take((PausedSearch, search))
    if not paused or paused.done > iteration:
        paused = PausedSearch(search)
    yield paused
    if paused.done * search.cost > _WORTH_KEEPING:
        CACHE.put((PausedSearch, search), paused)
