"""A page's search, by rollouts or by a network, behind the one face that recordings and games use."""

import functools
from dataclasses import dataclass
from typing import Any, Protocol, Self

from mbrl_core.experiments.shared.search.root_position import RootPosition, root_position_of
from mbrl_core.experiments.shared.search.settings import SearchSettings
from mbrl_core.planning.search.result import SearchResult, result_of
from mbrl_core.planning.search.reuse import reroot
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import NODE, TreeBatch, init_trees
from mbrl_core.planning.search.uct import SearchConfig, run_uct


class Search(Protocol):
    """Equal searches give equal trees."""

    def __hash__(self) -> int: ...

    @property
    def here(self) -> RootPosition: ...

    @property
    def simulations(self) -> int: ...

    @property
    def cost(self) -> int:
        """Of one simulation, in rollout moves."""

    @property
    def tree_bytes(self) -> int:
        """About what the finished tree takes."""

    def after(self, moves: list[int]) -> Self: ...

    def init_trees(self, simulations: int) -> TreeBatch: ...

    def run(self, trees: TreeBatch, visits: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        """Until the root has so many."""

    def result(self, trees: TreeBatch) -> SearchResult: ...

    def facts(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class UctSearch:
    s: SearchSettings

    @functools.cached_property
    def here(self) -> RootPosition:
        return root_position_of(self.s)

    @property
    def simulations(self) -> int:
        return self.s.simulations

    @property
    def cost(self) -> int:
        return self.here.rollout_cost

    @property
    def _edges(self) -> float:
        """That a simulation adds. It is generous, since a tree that outgrows its array is held twice for a moment."""
        return max(2.75, self.here.rules.n_moves / 5)

    @property
    def tree_bytes(self) -> int:
        return int(self.simulations * self._edges * NODE.itemsize)

    def after(self, moves: list[int]) -> UctSearch:
        return UctSearch(self.s.replace(moves=moves))

    def init_trees(self, simulations: int) -> TreeBatch:
        """A bare root, or what the search of this player's last turn had found below it."""
        s, here = self.s, self.here
        if not s.reuse or not here.turns:
            return init_trees(here.rules, [here.position], [s.seed], simulations, self._edges)
        turns = here.turns[-1 if here.picture else -2 :]
        before = UctSearch(s.replace(moves=here.moves[: turns[0]], reuse=False))
        trees = before.run(before.init_trees(s.simulations), s.simulations)
        return reroot(trees, here.rules, [here.moves[turn] for turn in turns], here.position, s.seed, simulations)

    def run(self, trees: TreeBatch, visits: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        config = SearchConfig(self.s.c, self.s.expand == "all", self.s.rollout == "heuristic")
        return run_uct(trees, self.here.rules, config, visits, tape)

    def result(self, trees: TreeBatch) -> SearchResult:
        return result_of(trees, 0, self.s.final, self.s.temperature)

    def facts(self) -> dict[str, Any]:
        return {"c": self.s.c, "expandsAll": self.s.expand == "all"}
