"""A search of the library, made again as a page's `Search`."""

import dataclasses
import functools
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mbrl_core.experiments.shared.search.given_position import given_position
from mbrl_core.experiments.shared.search.root_position import PYTHON_MOVE, RootPosition
from mbrl_core.experiments.shared.search.run import SearchRecording, record_searches
from mbrl_core.planning.search.config import OwnFunctions, SearchConfig
from mbrl_core.planning.search.mcts import puct_evaluator
from mbrl_core.planning.search.puct import Evaluator, add_root_noise, expand_roots, run_puct
from mbrl_core.planning.search.result import SearchResult, result_of
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import NODE, TreeBatch, init_trees
from mbrl_core.planning.search.uct import run_uct
from mbrl_core.player.topic import Playback, Scene, Topic
from mbrl_core.player.watched import Watched, fitted
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks, Experiment

_NETWORK_COST = 200  # in rollout moves; it is low enough that every search that `mcts` allows can be played


@dataclass(frozen=True)
class RepeatedSearch:
    """With the arguments of a call of `mcts`, but for those that have sliders."""

    call: Call
    moves: tuple[int, ...]
    c: float
    simulations: int
    # What the user's functions have answered. Another c or position is another search, in which they are asked anew.
    _answered: dict[tuple[Any, ...], OwnFunctions] = field(compare=False)

    @classmethod
    def of(cls, call: Call) -> Self:
        moves, c = tuple(map(int, call["moves"])), float(call["c"])
        return cls(call, moves, c, int(call["simulations"]), {(moves, c): call["own"]})

    def at(self, settings: Any, sliders: list[str]) -> Self:
        return dataclasses.replace(self, **{name: getattr(settings, name) for name in sliders})

    @functools.cached_property
    def here(self) -> RootPosition:
        return given_position(self.call["game"], self.moves, self.call["start"], self.call["rollout"])

    @functools.cached_property
    def _own(self) -> OwnFunctions:
        return self._answered.setdefault((self.moves, self.c), self.call["own"].anew())

    @functools.cached_property
    def evaluator(self) -> Evaluator | None:
        """None for UCT."""
        return puct_evaluator(self.here.rules, self.here.position, self.call["network"], self._own)

    @property
    def cost(self) -> int:
        if self.evaluator or self._own.evaluator:
            return _NETWORK_COST * (10 if self._own or self.here.is_text else 1)
        return max(self.here.rollout_cost, PYTHON_MOVE * self.here.game_length * bool(self._own))

    @property
    def tree_bytes(self) -> int:
        return self.simulations * max(3, len(self.here.legal) // 5) * NODE.itemsize

    def after(self, moves: list[int]) -> Self:
        return dataclasses.replace(self, moves=tuple(moves))

    def init_trees(self, simulations: int) -> TreeBatch:
        trees = init_trees(self.here.rules, [self.here.position], [self.call["seed"]], simulations)
        if self.evaluator:
            trees = expand_roots(trees, self.here.rules, self.evaluator)
        if noise := self.call["noise"]:
            add_root_noise(trees, noise, np.random.default_rng(self.call["seed"]))
        return trees

    def run(self, trees: TreeBatch, visits: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        if self.evaluator:
            more = visits - int(trees.nodes["visits"][0])
            return run_puct(trees, self.here.rules, self.evaluator, self.c, more, tape, self._own)
        config = SearchConfig(self.c, self.call["expand"] == "all", self.call["rollout"] == "heuristic")
        return run_uct(trees, self.here.rules, config, visits, tape, self._own)

    def result(self, trees: TreeBatch) -> SearchResult:
        return result_of(trees, 0, self.call["final"], self.call["temperature"])

    def facts(self) -> dict[str, Any]:
        facts = {"c": self.c, "expandsAll": self.call["expand"] == "all", "own": self._own.names()}
        puct = {"usesPolicy": True, "valueWeight": 1, "hidden": [], "hasNoise": bool(self.call["noise"])}
        return facts | ({"expandsAll": True, "puct": puct} if self.evaluator else {})


def record_repeated(asked: tuple[RepeatedSearch, bool]) -> Chunks[SearchRecording]:
    search, wants_truth = asked
    return record_searches([search], wants_truth)


def watched_repeat(
    search: RepeatedSearch, topic: Topic[Any], defaults: Any, scene_name: str, record: Experiment[Any] = record_repeated
) -> Watched:
    """In one of a topic's scenes, with a slider for each argument that its page's settings can hold."""
    settings, sliders = fitted(defaults, c=search.c, simulations=search.simulations)

    def scene(s: Any) -> Scene:
        asked = search.at(s, sliders), s.truth
        return Scene(scene_name, sliders, lambda runs: Playback(runs.result(record, asked)))

    return Watched.of_result(topic, settings, scene, also=["truth"])
