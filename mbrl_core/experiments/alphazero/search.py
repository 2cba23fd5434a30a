"""What does a network add to search? PUCT with each of its parts on a switch."""

import contextlib
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.experiments.alphazero.settings import (
    PRIORS_LEFT,
    PUCT_FIELDS,
    AlphaZeroSettings,
    PuctSettings,
)
from mbrl_core.experiments.alphazero.training import checkpoints_of
from mbrl_core.experiments.shared.networks.evaluations import remembering
from mbrl_core.experiments.shared.networks.search import NetworkGame, NetworkSearch
from mbrl_core.experiments.shared.networks.settings import PAGE_BUDGETS
from mbrl_core.experiments.shared.search.game_run import Opponent, described
from mbrl_core.experiments.shared.search.root_position import RootPosition
from mbrl_core.experiments.shared.search.run import SearchRecording, record_searches
from mbrl_core.planning.search.mcts import mcts
from mbrl_core.planning.search.puct import Evaluator, Network, add_root_noise, expand_roots, run_puct
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import TreeBatch, init_trees, root_visits
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress, Work, between, completed, run_here
from mbrl_core.worlds.game import Features

REFERENCE_SIMULATIONS = 2000


class Best(NamedTuple):
    moves: list[int]
    is_exact: bool  # or else the choice of a long search by the last champion


@cached
def _best(here: RootPosition, checkpoints: Checkpoints) -> Best:
    if not here.legal:
        return Best([], True)
    if truth := here.truth:
        return Best([move for move, value in truth.items() if value == max(truth.values())], True)
    return Best([mcts(here.rules, here.moves, REFERENCE_SIMULATIONS, network=checkpoints.champion).action], False)


class _NoNetwork(NamedTuple):
    """Stands in when both heads are off, so that the search's time includes no call of a network."""

    n_moves: int

    def evaluate(self, features: Features) -> NDArray[np.float32]:
        return np.zeros((len(features), self.n_moves + 1), np.float32)


@dataclass(frozen=True)
class PuctSearch(NetworkSearch[PuctSettings]):
    remembers: bool = True  # the network's answers; a search that is timed must pay for each

    @classmethod
    def of(cls, settings: AlphaZeroSettings, finish: Finisher = run_here) -> PuctSearch:
        return cls(settings.as_only(PuctSettings), checkpoints_of(settings, finish))

    @functools.cached_property
    def network(self) -> Network:
        return self.checkpoints.networks[self.generation] if self.uses_network else _NoNetwork(self.here.rules.n_moves)

    @property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.network, self.s.policy, self.s.value_weight)

    @property
    def uses_network(self) -> bool:
        return self.s.policy or self.s.value_weight > 0

    @property
    def description(self) -> str:
        network = f"{self.s.network_name}, generation {self.generation}" if self.uses_network else "none"
        return f"Network: {network} · {described(self.s, PUCT_FIELDS)}"

    @property
    def best(self) -> Best:
        return _best(self.here, self.checkpoints)

    @functools.cached_property
    def hidden(self) -> list[int]:
        """Where every move is as good as any other, there is nothing to hide."""
        return self.best.moves if self.s.hide and len(self.best.moves) < len(self.here.legal) else []

    def init_trees(self, simulations: int) -> TreeBatch:
        rules, left = self.here.rules, self.s.left
        trees = init_trees(rules, [self.here.position], [self.s.seed], simulations, rules.n_moves)
        trees = expand_roots(trees, rules, self.evaluator)
        if self.hidden:
            edges = trees.children(0)
            is_hidden, priors = np.isin(edges["move"], self.hidden), edges["prior"].astype(float) + 1e-30
            edges["prior"] = priors * np.where(
                is_hidden, left / priors[is_hidden].sum(), (1 - left) / priors[~is_hidden].sum()
            )
        if self.s.noise:
            add_root_noise(trees, self.checkpoints.recipe.noise, np.random.default_rng(self.s.seed))
        return trees

    def run(self, trees: TreeBatch, visits: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        rules, network = self.here.rules, self.network
        with remembering(network) if self.remembers else contextlib.nullcontext(network) as asked:
            evaluator = self.evaluator._replace(network=asked)
            return run_puct(trees, rules, evaluator, self.s.c, visits - int(trees.nodes["visits"][0]), tape)

    def facts(self) -> dict[str, Any]:
        s, here = self.s, self.here
        value = self.network.evaluate(features_of(here.rules, here.position[None]))[0, -1] if here.legal else 0
        puct = {"usesPolicy": s.policy, "valueWeight": s.value_weight, "hidden": self.hidden, "hasNoise": s.noise}
        return {
            "c": s.c,
            "expandsAll": True,
            "menus": s.menus(),
            "puct": puct | {"value": float(value), "overtakesAt": _overtakes_at(self) if self.hidden else None},
        }


class Study(NamedTuple):
    settings: AlphaZeroSettings
    search: PuctSearch

    @classmethod
    def of(cls, settings: AlphaZeroSettings, finish: Finisher = run_here) -> Study:
        return cls(settings, PuctSearch.of(settings, finish))


def record_puct_search(study: Study) -> Chunks[SearchRecording]:
    return record_searches([study.search], study.settings.truth)


def puct_game(s: AlphaZeroSettings, finish: Finisher = run_here) -> NetworkGame:
    def opponent_of(then: AlphaZeroSettings) -> Opponent:
        return Opponent(search := PuctSearch.of(then, finish).but(hide=False), search.description)

    return NetworkGame.of(s, opponent_of)


class Recovery(NamedTuple):
    search: PuctSearch
    needed: dict[float, int | None]  # by prior left: the simulations until a hidden move is the most visited


def _overtaking(search: PuctSearch, most: int) -> Work[int | None]:
    """The simulations after which a hidden move is the most visited, or None if `most` are too few."""
    trees = search.init_trees(100)
    for done in range(1, most + 1):
        visits = root_visits(trees := search.run(trees, done))[0]
        if visits[search.hidden].max() > np.delete(visits, search.hidden).max():
            return done
        if done % 1000 == 0:
            yield Progress(done / most)
    return None


@cached
def _overtakes_at(search: PuctSearch) -> int | None:
    return completed(_overtaking(search, search.simulations))


def recovery(search: PuctSearch) -> Chunks[Recovery]:
    priors, needed = sorted({*PRIORS_LEFT, search.s.left}) if search.hidden else [], {}
    for at, left in enumerate(priors):
        overtaking = _overtaking(search.but(left=left), PAGE_BUDGETS[-1])
        needed[left] = yield from between(at / len(priors), (at + 1) / len(priors), overtaking)
    yield Progress(1.0, Recovery(search, needed))
