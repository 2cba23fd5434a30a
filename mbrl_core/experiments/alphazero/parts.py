"""What does each part add? The network alone, search alone and both, on one position, as the budget grows."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.experiments.alphazero.search import PuctSearch
from mbrl_core.experiments.shared.networks.settings import PAGE_BUDGETS
from mbrl_core.experiments.shared.search.root_position import RootPosition
from mbrl_core.experiments.shared.search.searches import Search, UctSearch
from mbrl_core.experiments.shared.search.settings import SearchSettings
from mbrl_core.planning.search.tree import TreeBatch, children_of
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.runtime.stopwatch import Stopwatch
from mbrl_core.tape import Playhead, Recording
from mbrl_core.worlds.games.features import symmetries

BUDGETS = PAGE_BUDGETS[: PAGE_BUDGETS.index(500) + 1]
# Width is counted two moves ahead. The widest level says little, as a narrow tree is as wide further down.
WIDTH_LEVEL = 1


def nodes_by_depth(trees: TreeBatch) -> list[int]:
    """The visited ones, from the root's children down."""
    level, counts = np.array([0]), []
    while len(level := (below := children_of(trees.nodes, level))[trees.nodes["visits"][below] > 0]):
        counts.append(len(level))
    return counts


class TimedSearch:
    """It counts this thread's processor time, which other viewers do not add to."""

    def __init__(self, search: Search, room: int) -> None:
        search.run(search.init_trees(1), 1)  # compiling must not be timed
        self.search, self.visits, self.seconds = search, 0, 0.0
        self._timed(lambda: search.init_trees(room))

    def _timed(self, work: Callable[[], TreeBatch]) -> None:
        stopwatch = Stopwatch()
        self.trees = work()
        self.seconds += stopwatch.seconds()

    def run_to(self, visits: int) -> None:
        self._timed(lambda: self.search.run(self.trees, visits))
        self.visits = visits

    def run_for(self, seconds: float) -> None:
        while not self.visits or self.seconds < 0.98 * seconds:
            # Only part of the way, as simulations slow down in a deeper tree.
            self.run_to(self.visits + 1 + int(0.6 * self.visits * min(seconds / self.seconds - 1, 8)))

    def facts(self) -> dict[str, Any]:
        result, costs = self.search.result(self.trees), {"simulations": self.visits, "seconds": self.seconds}
        shares = (result.visits / self.visits).tolist()
        levels = nodes_by_depth(self.trees)
        shape = {"levels": levels, "width": sum(levels[WIDTH_LEVEL : WIDTH_LEVEL + 1]), "depth": len(levels)}
        return costs | shape | {"move": result.action, "shares": shares}


def _players(search: PuctSearch) -> list[dict[str, str]]:
    """Each one's name, what it is given, and a short label. The last is named for the heads that it does use."""
    policy, value_weight = search.s.policy, search.s.value_weight
    value = "value head" if value_weight == 1 else f"{value_weight:.0%} value head" if value_weight else "rollouts"
    heads = "network" if policy and value_weight else "policy head" if policy else "value head"
    name = f"Search + {heads}" if search.uses_network else "PUCT, no network"
    players = [
        ("Network alone", "no search", "Network alone"),
        ("Search alone", "equal simulations", "Search, equal count"),
        ("Search alone", "equal time", "Search, equal time"),
        (name, f"{'policy head' if policy else 'uniform priors'}, {value}", name),
    ]
    return [dict(zip(("name", "manner", "label"), each, strict=True)) for each in players]


def _with_mirror_images(here: RootPosition, moves: list[int]) -> list[int]:
    """On a symmetric board, a move's images are the same move."""
    [features] = features_of(here.rules, here.position[None])
    orders = [of_moves for of_features, of_moves in symmetries(here.rules) if (features[of_features] == features).all()]
    return sorted({int(order[move]) for order in orders for move in moves})


class PartsRecording(Recording):
    """Step t is after BUDGETS[t] simulations."""

    def __init__(self, search: PuctSearch, frames: list[list[dict[str, Any]]]) -> None:
        self.length, here = max(len(frames) - 1, 0), search.here
        best = _with_mirror_images(here, search.best.moves) if here.legal else []
        for result in (each for frame in frames for each in frame):
            result |= {"isBest": result["move"] in best, "onBest": sum(result["shares"][move] for move in best)}
        self.facts = here.game_facts() | here.position_facts() | search.facts()
        self.facts |= {"best": best, "isExact": search.best.is_exact, "areAllEqual": len(best) == len(here.legal)}
        self.facts |= {"frames": frames, "players": _players(search), "widthLevel": WIDTH_LEVEL}
        self.tables = {}

    def opening(self) -> Playhead:
        return Playhead(BUDGETS.index(200))


def record_parts(search: PuctSearch) -> Chunks[PartsRecording]:
    """A frame holds the network alone, UCT at equal simulations, UCT at equal time, and PUCT."""
    frames, search = [], dataclasses.replace(search, remembers=False)
    if search.here.legal:
        uct = UctSearch(SearchSettings(**vars(search.here.settings)).replace(seed=search.s.seed))
        alone, both = TimedSearch(search.but(policy=True, noise=False), 1), TimedSearch(search, BUDGETS[-1])
        by_count, by_time = TimedSearch(uct, BUDGETS[-1]), TimedSearch(uct, 100 * BUDGETS[-1])
        priors = alone.search.result(alone.search.run(alone.trees, 1)).priors
        network = {"simulations": 0, "seconds": alone.seconds, "move": int(priors.argmax()), "shares": priors.tolist()}
        network |= {"levels": [], "width": 0, "depth": 0}

        def frame(budget: int, seconds: float, with_network: dict[str, Any]) -> list[dict[str, Any]]:
            by_count.run_to(budget)
            by_time.run_for(seconds)
            return [dict(network), by_count.facts(), by_time.facts(), with_network]

        # Plain search leaves the interpreter free, so it can use its equal time while the network goes on.
        with ThreadPoolExecutor(1) as plain:
            coming = []
            for budget in BUDGETS:
                both.run_to(budget)
                coming.append(plain.submit(frame, budget, both.seconds, both.facts()))
        frames = [each.result() for each in coming]
    yield Progress(1.0, PartsRecording(search, frames))
