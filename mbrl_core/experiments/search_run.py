"""Why did the search go there? One search, or two with different constants, phase by phase."""

import json
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mbrl_core.experiments.search_settings import SearchPageSettings, SearchSettings
from mbrl_core.experiments.search_tables import search_tables
from mbrl_core.experiments.situation import Situation, situation_of
from mbrl_core.planning.mcts import Tactics, grow, result_of
from mbrl_core.planning.reuse import replant
from mbrl_core.planning.search_tape import new_search_tape
from mbrl_core.planning.tree import Forest, plant
from mbrl_core.planning.tree_graph import tree_graph
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead, Records, Window, even_bounds
from mbrl_core.worlds.go import Go

MAX_ROLLOUT_MOVES = 200_000_000  # of one search: its simulations times the longest game
MAX_EXPORTED_NODES = 100_000
_MOVES_PER_CHUNK, _MOVES_PER_WINDOW = 2_000_000, 12_000


class Outcome(NamedTuple):
    """A finished search, without its tree."""

    action: int
    iterations: NDArray[np.int64]  # at which the root was looked at; the last is the end
    visits: NDArray[np.int64]  # (looks, moves)
    values: NDArray[np.float64]

    def facts(self) -> dict[str, Any]:
        return {"move": self.action, "visits": self.visits[-1].tolist(), "values": self.values[-1].tolist()}


def _tactics(s: SearchSettings) -> Tactics:
    return Tactics(s.c, s.expand == "all", s.rollout == "heuristic")


def _cost_of_simulation(s: SearchSettings, here: Situation) -> int:
    """In moves. Go's heuristic looks at the whole board for each."""
    return here.rules.max_length * (10 if isinstance(here.rules, Go) and s.rollout == "heuristic" else 1)


def planted(s: SearchSettings, simulations: int) -> Forest:
    """A bare root, or what the search of this player's last turn had found below it."""
    here = situation_of(s)
    if not s.reuse or not here.turns:
        return plant(here.rules, [here.position], [s.seed], simulations)
    turns = here.turns[-1 if here.picture else -2 :]
    before = s.replace(moves=here.moves[: turns[0]], reuse=False)
    forest = grow(planted(before, s.simulations), here.rules, _tactics(s), s.simulations)
    return replant(forest, here.rules, [here.moves[turn] for turn in turns], here.position, s.seed, simulations)


def searching(s: SearchSettings, looks: int, done: float, share: float) -> Generator[tuple[float, None], None, Outcome]:
    """Yields the progress of a job of which `done` came before and this search is `share`."""
    here = situation_of(s)
    cost = _cost_of_simulation(s, here)
    if s.simulations * cost > MAX_ROLLOUT_MOVES:
        raise Refusal(f"Rollouts are long here, so the limit is {MAX_ROLLOUT_MOVES // cost:,} simulations.")
    stops = np.union1d(
        np.geomspace(s.simulations, 1, looks).round(), np.arange(s.simulations, 0, -_MOVES_PER_CHUNK // cost)
    ).astype(int)
    forest, seen = planted(s, s.simulations), []
    inherited = int(forest.nodes["visits"][0])
    for stop in stops.tolist():
        forest = grow(forest, here.rules, _tactics(s), inherited + stop)
        found = result_of(forest, 0, s.final if stop == s.simulations else "visits", s.temperature)
        seen.append((found.visits, found.values))
        if stop * cost > _MOVES_PER_CHUNK:
            yield done + share * stop / s.simulations, None
    visits, values = map(np.array, zip(*seen, strict=True))
    return Outcome(found.action, stops, visits, values)


class SearchRecording:
    def __init__(self, settings: SearchPageSettings, lanes: list[SearchSettings], outcomes: list[Outcome]) -> None:
        self.here, self.lanes, self.outcomes = situation_of(settings), lanes, outcomes
        self.length = settings.simulations if outcomes else 0
        self.truth, self._wants_truth = self.here.truth if settings.truth else None, settings.truth

    def opening(self) -> Playhead:
        """Late enough that selection has had real choices to make."""
        return Playhead(min(self.length, max(45, 3 * len(self.here.legal))), 0)

    def bounds(self, step: int) -> tuple[int, int]:
        longest = self.here.rules.max_length + self.here.rules.n_moves
        return even_bounds(step, min(_MOVES_PER_WINDOW // longest, 250) // len(self.lanes), self.length)

    def window(self, first: int, last: int) -> Window:
        tables = {
            f"{name}{at}": rows
            for at, s in enumerate(self.lanes)
            for name, rows in self._tables(s, first, last).items()
        }
        facts = {
            "lanes": [{"c": s.c} for s in self.lanes],
            "results": [outcome.facts() for outcome in self.outcomes],
            "expandsAll": self.lanes[0].expand == "all",
            "truth": self.truth,
            "lacksTruth": self._wants_truth and bool(self.here.legal) and self.truth is None,
        }
        return Window(first, last, self.here.game_facts() | self.here.position_facts() | facts, tables)

    def _tables(self, s: SearchSettings, first: int, last: int) -> dict[str, Records]:
        rules, forest = self.here.rules, planted(s, last)
        inherited = forest.nodes[: forest.n_nodes[0]].copy()
        before = int(inherited["visits"][0])
        forest = grow(forest, rules, _tactics(s), before + first - 1)
        keyframe, tape = forest.nodes[: forest.n_nodes[0]].copy(), new_search_tape(rules, last - first + 1)
        forest = grow(forest, rules, _tactics(s), before + last, tape)
        return search_tables(rules, forest, inherited, keyframe, tape, s.expand == "all")

    def node_link_json(self) -> str:
        s = self.lanes[0]
        forest = planted(s, self.length)
        forest = grow(forest, self.here.rules, _tactics(s), int(forest.nodes["visits"][0]) + self.length)
        return json.dumps(nx.node_link_data(tree_graph(forest)))


def record_search(settings: SearchPageSettings) -> Iterator[tuple[float, SearchRecording | None]]:
    first = settings.as_only(SearchSettings)
    lanes, outcomes = [first, *[first.replace(c=settings.other_c)] * settings.versus], []
    for at, lane in enumerate(lanes if situation_of(settings).legal else []):
        outcomes.append((yield from searching(lane, 40, at / len(lanes), 1 / len(lanes))))
    yield 1.0, SearchRecording(settings, lanes, outcomes)
