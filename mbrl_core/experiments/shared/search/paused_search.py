"""Keep the last few searches where their windows left them, so that playing on does not start from the root."""

import collections
import contextlib
from collections.abc import Iterator

from mbrl_core.experiments.shared.search.searches import Search
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import TreeBatch

_MOST_KEPT = 2  # the largest tree is about 100 MB
_WORTH_KEEPING = 500_000  # rollout moves


class PausedSearch:
    def __init__(self, search: Search) -> None:
        self.search, self.trees, self.done = search, search.init_trees(search.simulations), 0
        self.inherited = self.trees.nodes[: self.trees.n_nodes[0]].copy()

    def run_to(self, iteration: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        self.trees = self.search.run(self.trees, int(self.inherited["visits"][0]) + iteration, tape)
        self.done = max(self.done, iteration)
        return self.trees


_kept: collections.deque[PausedSearch] = collections.deque(maxlen=_MOST_KEPT)


def _taken(search: Search, iteration: int) -> PausedSearch:
    for paused in list(_kept):
        if paused.search == search and paused.done <= iteration:
            with contextlib.suppress(ValueError):  # another thread was first
                _kept.remove(paused)
                return paused
    return PausedSearch(search)


@contextlib.contextmanager
def search_at(search: Search, iteration: int) -> Iterator[PausedSearch]:
    """This search, no further on than the iteration, for the caller alone."""
    yield (paused := _taken(search, iteration))
    if paused.done * search.cost > _WORTH_KEEPING:
        _kept.append(paused)
