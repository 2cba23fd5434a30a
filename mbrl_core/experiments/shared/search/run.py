"""Why did the search go there? One search, or two with different constants, phase by phase."""

import zlib
from collections.abc import Sequence

import numpy as np

from mbrl_core.experiments.shared.search.events import depth_of, ending_words
from mbrl_core.experiments.shared.search.outcome import Outcome
from mbrl_core.experiments.shared.search.paused_search import PausedSearch, search_at
from mbrl_core.experiments.shared.search.searches import Search, UctSearch
from mbrl_core.experiments.shared.search.settings import SearchPageSettings, SearchSettings
from mbrl_core.experiments.shared.search.tables import Keyframe, search_tables
from mbrl_core.experiments.shared.search.tree_export import MAX_EXPORTED_NODES, node_link_json
from mbrl_core.experiments.shared.search.words import q_text, why_not_answers
from mbrl_core.planning.search.tape import SearchTape, new_search_tape
from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.runtime.chunks import Chunks, Progress, Work, between
from mbrl_core.runtime.memory import room_for
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table

MAX_ROLLOUT_MOVES = 200_000_000  # of one search: its simulations times the longest game
_MOVES_PER_CHUNK, _MOVES_PER_WINDOW = 2_000_000, 12_000
_TEXTS_PER_WINDOW = 600
_GRAPH_BYTES = 1500  # for a node and its edge in NetworkX, and in JSON
_RESULTS = {-1: "loses", 0: "draws", 1: "wins"}


def searching(search: Search, looks: int) -> Work[Outcome]:
    """Run the search, and note the root's visits and values at about so many iterations."""
    simulations, cost = search.simulations, search.cost
    if simulations * cost > MAX_ROLLOUT_MOVES:
        raise Refusal(f"Rollouts are long here, so the limit is {MAX_ROLLOUT_MOVES // cost:,} simulations.")
    stops = np.union1d(
        np.geomspace(simulations, 1, looks).round(), np.arange(simulations, 0, -_MOVES_PER_CHUNK // cost)
    )
    yield from room_for(search.tree_bytes)
    trees, seen = search.init_trees(simulations), []
    inherited = int(trees.nodes["visits"][0])
    for stop in stops.astype(int).tolist():
        trees = search.run(trees, inherited + stop)
        result = search.result(trees)
        seen.append((result.visits, result.values))
        if stop * cost > _MOVES_PER_CHUNK:
            yield Progress(stop / simulations)
    visits, values = map(np.array, zip(*seen, strict=True))
    return Outcome(result.action, stops.astype(int), visits, values, result.priors, result.final, result.temperature)


def _running(paused: PausedSearch, iteration: int) -> Work[None]:
    """To within one chunk of this iteration."""
    stride = max(_MOVES_PER_CHUNK // paused.search.cost, 1)
    while paused.done + stride < iteration:
        paused.run_to(paused.done + stride)
        yield Progress(paused.done / iteration)


class SearchRecording(Recording):
    def __init__(self, lanes: Sequence[Search], outcomes: list[Outcome], wants_truth: bool) -> None:
        self.here, self.lanes, self.outcomes = lanes[0].here, lanes, outcomes
        self.length = lanes[0].simulations if outcomes else 0
        self.truth, self._wants_truth = self.here.truth if wants_truth else None, wants_truth

    def opening(self) -> Playhead:
        """Late enough that selection has had real choices to make."""
        return Playhead(min(self.length, max(45, 3 * len(self.here.legal))), 0)

    def bounds(self, step: int) -> tuple[int, int]:
        here = self.here
        if here.is_text:
            span = _TEXTS_PER_WINDOW // here.game_length
        else:
            span = _MOVES_PER_WINDOW // (here.rules.max_length + here.rules.n_moves)
        return even_bounds(step, max(min(span, 120) // len(self.lanes), 1), self.length)

    def window(self, first: int, last: int) -> Window:
        tables = {
            f"{name}{at}": rows
            for at, search in enumerate(self.lanes)
            for name, rows in self._tables(search, first, last).items()
        }
        here = self.here
        facts = {
            "lanes": [search.facts() for search in self.lanes],
            "results": [outcome.facts() | {"answers": why_not_answers(here, outcome)} for outcome in self.outcomes],
            "simulations": self.length,
            "endings": ending_words(here),
            "offBoard": here.off_board_moves,
            "positionTag": self.position_tag,
            "truth": self._truth_words(),
            "lacksTruth": self._wants_truth and bool(here.legal) and self.truth is None,
        }
        place = here.game_facts() | here.position_facts()
        return Window(first, last, place | self.lanes[0].facts() | facts, tables)

    @property
    def position_tag(self) -> str:
        """Links keep it beside a selected node, whose moves would mean something else in another position."""
        here = self.here
        position = (
            here.title,
            here.picture and here.picture["cells"],
            here.text if here.is_text else here.stones,
            int(here.world.player(here.position)),
        )
        return f"{zlib.crc32(repr(position).encode()):08x}"

    def _truth_words(self) -> dict[int, str] | None:
        if self.truth is None:
            return None
        return {
            move: q_text(self.here, value, 3) if self.here.picture or self.here.is_text else _RESULTS[round(value)]
            for move, value in self.truth.items()
        }

    def approach(self, first: int) -> Work[None]:
        for search in self.lanes if first * self.lanes[0].cost > _MOVES_PER_CHUNK else []:
            with search_at(search, first - 1) as paused:
                yield from room_for(search.tree_bytes)
                yield from _running(paused, first)

    def tables_of(
        self, search: Search, trees: TreeBatch, inherited: Keyframe, keyframe: Keyframe, tape: SearchTape
    ) -> dict[str, Records]:
        return search_tables(self.here, trees, inherited, keyframe, tape, search.facts()["expandsAll"])

    def _tables(self, search: Search, first: int, last: int) -> dict[str, Records]:
        with search_at(search, first - 1) as paused:
            keyframe = Keyframe.of(paused.run_to(first - 1))
            depth = depth_of(paused.trees.nodes) if len(self.lanes) > 1 or self.here.is_text else 0
            most_choices = depth + last - first + 2 if self.here.is_text else None
            tape = new_search_tape(self.here.rules, last - first + 1, most_choices)
            trees = paused.run_to(last, tape)
            tables = self.tables_of(search, trees, paused.inherited, keyframe, tape)
        if len(self.lanes) > 1:
            # The tree's depth before the window and after each iteration, since the deepest node may not be drawn.
            depths = np.unique(tables["backups"]["iteration"], return_counts=True)[1] - 1
            tables["depths"] = table(deepest=np.maximum.accumulate(np.append(depth, depths)))
        return tables

    @property
    def exports_whole_tree(self) -> bool:
        return self.length <= MAX_EXPORTED_NODES


def tree_file(recording: SearchRecording) -> Chunks[str]:
    """The first search's tree, as NetworkX's node-link JSON."""
    search = recording.lanes[0]
    yield from room_for(search.tree_bytes + _GRAPH_BYTES * min(recording.length, MAX_EXPORTED_NODES))
    paused = PausedSearch(search)
    yield from _running(paused, recording.length)
    trees = paused.run_to(recording.length)
    yield Progress(
        1.0, node_link_json(recording.here, trees, recording.exports_whole_tree, recording.outcomes[0].action)
    )


def record_searches(lanes: Sequence[Search], wants_truth: bool) -> Chunks[SearchRecording]:
    outcomes = []
    for at, lane in enumerate(lanes if lanes[0].here.legal else []):
        outcomes.append((yield from between(at / len(lanes), (at + 1) / len(lanes), searching(lane, 40))))
    yield Progress(1.0, SearchRecording(lanes, outcomes, wants_truth))


def record_search(settings: SearchPageSettings) -> Chunks[SearchRecording]:
    first = settings.as_only(SearchSettings)
    lanes = [first, *[first.replace(c=settings.other_c)] * settings.versus]
    return record_searches([UctSearch(lane) for lane in lanes], settings.truth)
