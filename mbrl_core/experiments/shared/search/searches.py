"""A page's search, by rollouts or by a network, behind the one face that recordings and games use."""

import functools
from dataclasses import dataclass
from typing import Any, Protocol, Self

from mbrl_core.experiments.shared.search.settings import SearchSettings
from mbrl_core.experiments.shared.search.situation import Situation, situation_of
from mbrl_core.planning.search.mcts import SearchResult, Tactics, grow, result_of
from mbrl_core.planning.search.reuse import replant
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import Forest, plant


class Search(Protocol):
    """Equal searches give equal trees."""

    def __hash__(self) -> int: ...

    @property
    def here(self) -> Situation: ...

    @property
    def simulations(self) -> int: ...

    @property
    def cost(self) -> int:
        """Of one simulation, in rollout moves."""

    def after(self, moves: list[int]) -> Self: ...

    def planted(self, simulations: int) -> Forest: ...

    def grown(self, forest: Forest, visits: int, tape: SearchTape = NO_TAPE) -> Forest:
        """Until the root has so many."""

    def result(self, forest: Forest) -> SearchResult: ...

    def facts(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class RolloutSearch:
    s: SearchSettings

    @functools.cached_property
    def here(self) -> Situation:
        return situation_of(self.s)

    @property
    def simulations(self) -> int:
        return self.s.simulations

    @property
    def cost(self) -> int:
        return self.here.rollout_cost

    def after(self, moves: list[int]) -> "RolloutSearch":
        return RolloutSearch(self.s.replace(moves=moves))

    def planted(self, simulations: int) -> Forest:
        """A bare root, or what the search of this player's last turn had found below it."""
        s, here = self.s, self.here
        if not s.reuse or not here.turns:
            return plant(here.rules, [here.position], [s.seed], simulations)
        turns = here.turns[-1 if here.picture else -2 :]
        before = RolloutSearch(s.replace(moves=here.moves[: turns[0]], reuse=False))
        forest = before.grown(before.planted(s.simulations), s.simulations)
        return replant(forest, here.rules, [here.moves[turn] for turn in turns], here.position, s.seed, simulations)

    def grown(self, forest: Forest, visits: int, tape: SearchTape = NO_TAPE) -> Forest:
        tactics = Tactics(self.s.c, self.s.expand == "all", self.s.rollout == "heuristic")
        return grow(forest, self.here.rules, tactics, visits, tape)

    def result(self, forest: Forest) -> SearchResult:
        return result_of(forest, 0, self.s.final, self.s.temperature)

    def facts(self) -> dict[str, Any]:
        return {"c": self.s.c, "expandsAll": self.s.expand == "all"}
