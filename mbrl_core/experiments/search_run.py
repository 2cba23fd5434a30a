"""Why did the search go there? One search, or two with different constants, phase by phase."""

import json
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mbrl_core.chunks import Chunks
from mbrl_core.experiments.paused_search import PausedSearch, search_at
from mbrl_core.experiments.search_settings import SearchPageSettings, SearchSettings
from mbrl_core.experiments.search_tables import search_tables
from mbrl_core.experiments.searches import RolloutSearch, Search
from mbrl_core.planning.search_tape import new_search_tape
from mbrl_core.planning.tree_graph import tree_graph
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds

MAX_ROLLOUT_MOVES = 200_000_000  # of one search: its simulations times the longest game
MAX_EXPORTED_NODES = 100_000
_MOVES_PER_CHUNK, _MOVES_PER_WINDOW = 2_000_000, 12_000


class Outcome(NamedTuple):
    """A finished search, without its tree."""

    action: int
    iterations: NDArray[np.int64]  # at which the root was looked at; the last is the end
    visits: NDArray[np.int64]  # (looks, moves)
    values: NDArray[np.float64]
    priors: NDArray[np.float64]  # (moves,)

    def facts(self) -> dict[str, Any]:
        columns = {"visits": self.visits[-1], "values": self.values[-1], "priors": self.priors}
        return {"move": self.action} | {name: column.tolist() for name, column in columns.items()}


def searching(search: Search, looks: int, done: float, share: float) -> Generator[tuple[float, None], None, Outcome]:
    """Yields the progress of a job of which `done` came before and this search is `share`."""
    simulations, cost = search.simulations, search.cost
    if simulations * cost > MAX_ROLLOUT_MOVES:
        raise Refusal(f"Rollouts are long here, so the limit is {MAX_ROLLOUT_MOVES // cost:,} simulations.")
    stops = np.union1d(
        np.geomspace(simulations, 1, looks).round(), np.arange(simulations, 0, -_MOVES_PER_CHUNK // cost)
    )
    forest, seen = search.planted(simulations), []
    inherited = int(forest.nodes["visits"][0])
    for stop in stops.astype(int).tolist():
        forest = search.grown(forest, inherited + stop)
        found = search.result(forest)
        seen.append((found.visits, found.values))
        if stop * cost > _MOVES_PER_CHUNK:
            yield done + share * stop / simulations, None
    visits, values = map(np.array, zip(*seen, strict=True))
    return Outcome(found.action, stops.astype(int), visits, values, found.priors)


class SearchRecording(Recording):
    def __init__(self, lanes: Sequence[Search], outcomes: list[Outcome], wants_truth: bool) -> None:
        self.here, self.lanes, self.outcomes = lanes[0].here, lanes, outcomes
        self.length = lanes[0].simulations if outcomes else 0
        self.truth, self._wants_truth = self.here.truth if wants_truth else None, wants_truth

    def opening(self) -> Playhead:
        """Late enough that selection has had real choices to make."""
        return Playhead(min(self.length, max(45, 3 * len(self.here.legal))), 0)

    def bounds(self, step: int) -> tuple[int, int]:
        longest = self.here.rules.max_length + self.here.rules.n_moves
        return even_bounds(step, min(_MOVES_PER_WINDOW // longest, 250) // len(self.lanes), self.length)

    def window(self, first: int, last: int) -> Window:
        tables = {
            f"{name}{at}": rows
            for at, search in enumerate(self.lanes)
            for name, rows in self._tables(search, first, last).items()
        }
        facts = {
            "lanes": [search.facts() for search in self.lanes],
            "results": [outcome.facts() for outcome in self.outcomes],
            "truth": self.truth,
            "lacksTruth": self._wants_truth and bool(self.here.legal) and self.truth is None,
        }
        place = self.here.game_facts() | self.here.position_facts()
        return Window(first, last, place | self.lanes[0].facts() | facts, tables)

    def approach(self, first: int) -> Iterator[float]:
        stride = max(_MOVES_PER_CHUNK // self.lanes[0].cost, 1)
        for search in self.lanes if first > stride else []:
            with search_at(search, first - 1) as paused:
                while paused.done + stride < first:
                    paused.run_to(paused.done + stride)
                    yield paused.done / first

    def _tables(self, search: Search, first: int, last: int) -> dict[str, Records]:
        rules, tape = self.here.rules, new_search_tape(self.here.rules, last - first + 1)
        with search_at(search, first - 1) as paused:
            keyframe = paused.run_to(first - 1).nodes[: paused.forest.n_nodes[0]].copy()
            forest = paused.run_to(last, tape)
            return search_tables(rules, forest, paused.inherited, keyframe, tape, search.facts()["expandsAll"])

    def node_link_json(self) -> str:
        forest = PausedSearch(self.lanes[0]).run_to(self.length)
        return json.dumps(nx.node_link_data(tree_graph(forest)))


def record_searches(lanes: Sequence[Search], wants_truth: bool) -> Chunks[SearchRecording]:
    outcomes = []
    for at, lane in enumerate(lanes if lanes[0].here.legal else []):
        outcomes.append((yield from searching(lane, 40, at / len(lanes), 1 / len(lanes))))
    yield 1.0, SearchRecording(lanes, outcomes, wants_truth)


def record_search(settings: SearchPageSettings) -> Chunks[SearchRecording]:
    first = settings.as_only(SearchSettings)
    lanes = [first, *[first.replace(c=settings.other_c)] * settings.versus]
    return record_searches([RolloutSearch(lane) for lane in lanes], settings.truth)
