"""What does it cost to learn the rules? MuZero against the shipped AlphaGo Zero, at equal simulations."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.arena import Match
from mbrl_core.agents.self_play.gate import gate_match
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.experiments.muzero.games import alphago_zero_for
from mbrl_core.experiments.muzero.search import MuZeroSearch
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.planning.search.puct import Network
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress, between, run_here
from mbrl_core.worlds.game import Features

BUDGETS, OPENING = (1, 5, 15, 50), 4
LEARNED, GIVEN = "MuZero", "MuZero's network, given the rules"


class _GivenRules(NamedTuple):
    """It has no dynamics, so the search steps by the rules and shows it each real position."""

    network: Network

    def evaluate(self, features: Features) -> NDArray[np.float32]:
        return self.network.evaluate(features)


class Contest(NamedTuple):
    search: MuZeroSearch
    pairs: int

    @classmethod
    def of(cls, s: MuZeroSettings, finish: Finisher = run_here) -> Contest:
        return cls(MuZeroSearch.of(s, finish).but(moves=(), simulations=1), s.pairs)


class Standings(NamedTuple):
    contest: Contest
    matches: dict[str, dict[int, Match]]  # by player and simulations; empty if no AlphaGo Zero plays this game


def play_matches(contest: Contest) -> Chunks[Standings]:
    """Every match has the same openings."""
    s, (game, network, _) = contest.search.s, contest.search.probed
    if not (rival := alphago_zero_for(game)):
        yield Progress(1.0, Standings(contest, {}))
        return
    players: dict[str, Network] = {LEARNED: network, GIVEN: _GivenRules(network)}
    matches: dict[str, dict[int, Match]] = {name: {} for name in players}
    shares = itertools.pairwise(np.cumsum([0, *np.repeat(BUDGETS, len(players))]) / (len(players) * sum(BUDGETS)))
    for budget in BUDGETS:
        recipe = Recipe(c=s.c, gate_simulations=budget, gate_opening=OPENING)
        for name, player in players.items():
            playing = gate_match(game, player, rival, recipe, contest.pairs, np.random.default_rng(s.seed))
            start, done = next(shares)
            results, batch = yield from between(start, done, playing)
            matches = matches | {name: matches[name] | {budget: Match(results.ravel(), batch.records)}}
        yield Progress(done, Standings(contest, matches))
