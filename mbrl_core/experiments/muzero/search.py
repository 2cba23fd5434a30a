"""MuZero's search, and its tree with the board that each hidden state decodes to beside the real one."""

import copy
import functools
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.experiments.muzero.probe import Probed
from mbrl_core.experiments.muzero.real_lines import Legality, levels, real_lines
from mbrl_core.experiments.muzero.settings import SEARCH_FIELDS, MuZeroSettings, SearchSettings
from mbrl_core.experiments.muzero.training import checkpoints_of
from mbrl_core.experiments.shared.networks.evaluations import remembering
from mbrl_core.experiments.shared.networks.search import NetworkGame, NetworkSearch
from mbrl_core.experiments.shared.search.game_run import Opponent, described
from mbrl_core.experiments.shared.search.run import SearchRecording, searching
from mbrl_core.experiments.shared.search.searches import Search
from mbrl_core.experiments.shared.search.tables import Keyframe, search_tables
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.planning.search.learned_rules import UNVISITED_VALUE, LearnedRules
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape
from mbrl_core.planning.search.tree import TreeBatch, init_trees
from mbrl_core.runtime.chunks import Chunks, Finisher, Progress, run_here
from mbrl_core.tape import Playhead, Records, Window, table
from mbrl_core.worlds.game import Position, play, sign
from mbrl_core.worlds.games.table_game import TRUNCATED


class ProbedSearch(Search, Protocol):
    @property
    def probed(self) -> Probed: ...


class MuZeroSearch(NetworkSearch[SearchSettings]):
    @classmethod
    def of(cls, s: MuZeroSettings, finish: Finisher = run_here) -> MuZeroSearch:
        return cls(s.as_only(SearchSettings), checkpoints_of(s, finish))

    @functools.cached_property
    def probed(self) -> Probed:
        network, last = self.checkpoints.networks[self.generation], self.checkpoints.champion
        return Probed(self.here.rules, cast(MuZeroNetwork, network), cast(MuZeroNetwork, last))

    @property
    def description(self) -> str:
        return f"Network: {self.s.network_name}, generation {self.generation} · {described(self.s, SEARCH_FIELDS)}"

    def init_trees(self, simulations: int) -> TreeBatch:
        rules = self.here.rules
        trees = init_trees(rules, [self.here.position], [self.s.seed], simulations, rules.n_moves)
        return expand_roots(trees, rules, Evaluator(self.probed.network))

    def run(self, trees: TreeBatch, visits: int, tape: SearchTape = NO_TAPE) -> TreeBatch:
        more = visits - int(trees.nodes["visits"][0])
        with remembering(self.probed.network) as model:
            return run_puct(trees, self.here.rules, Evaluator(model), self.s.c, more, tape)

    def facts(self) -> dict[str, Any]:
        puct = {"usesPolicy": True, "valueWeight": 1}
        return {"c": self.s.c, "expandsAll": True, "menus": self.s.menus(), "puct": puct}


def muzero_game(s: MuZeroSettings, finish: Finisher = run_here) -> NetworkGame:
    def opponent_of(then: MuZeroSettings) -> Opponent:
        return Opponent(search := MuZeroSearch.of(then, finish), search.description)

    return NetworkGame.of(s, opponent_of)


class _Boardless(LearnedRules):
    """The rules that the search had. The shared tables replay its moves on these, as the real ones would break."""

    shape = (0, 0)

    def stone(self, position: Position, cell: int) -> int:
        return 0


def _with_boards(search: ProbedSearch, nodes: Records) -> dict[str, Records]:
    """The table of nodes with what the real game says of each, and their real and decoded boards.

    `imagined` is the model's value and `reference` a real position's, both for the player to move.
    """
    here, probed, parents, moves = search.here, search.probed, nodes["parent"], nodes["move"].astype(np.int64)
    game, network, players = probed.game, probed.network, nodes["player"].astype(np.int64)
    real = real_lines(game, here.position[None], parents, moves)
    hidden = network.representation(features_of(game, here.position[None])).repeat(len(nodes), axis=0)
    decoded, reference = np.zeros_like(real.boards), np.zeros(len(nodes))
    is_open = (real.legality == Legality.LEGAL) & ~real.is_over
    reference[is_open] = probed.reference.values(real.positions[is_open])
    for depth, level in enumerate(levels(parents)):
        if depth:
            players[level] = nodes["player"][level] = 1 - players[parents[level]]  # a search sets it only on a visit
            hidden[level] = network.dynamics(hidden[parents[level]], moves[level])
        if depth == game.max_length:
            nodes["ending"][level] = TRUNCATED
        decoded[level] = probed.decode(hidden[level], depth, players[level], real.is_over[level])
        for node in level[real.is_over[level]].tolist() if depth else ():
            if real.legality[node] == Legality.LEGAL:
                reference[node] = sign(players[node]) * play(game, real.positions[parents[node]].copy(), moves[node])
            else:
                reference[node] = -reference[parents[node]]
    nodes["value"][(nodes["visits"] == 0) & (parents > 0)] = UNVISITED_VALUE
    judged = table(
        **{name: nodes[name] for name in nodes.dtype.names or ()},
        legality=real.legality,
        isOver=real.is_over,
        wrong=(decoded != real.boards).sum(axis=1),
        imagined=network.prediction(hidden)[:, -1],
        reference=reference,
    )
    boards = table(stone=real.boards.ravel(), decoded=decoded.ravel())
    return {"nodes": judged, "boards": boards}


class TreeRecording(SearchRecording):
    def opening(self) -> Playhead:
        return Playhead(min(self.length, 9), 0)

    def window(self, first: int, last: int) -> Window:
        window = super().window(first, last)
        window.facts["endings"][TRUNCATED] = "no game is longer than this line"
        window.facts["reference"] = cast(ProbedSearch, self.lanes[0]).probed.reference.name
        window.facts["legalities"] = {each.name: each.value for each in Legality}
        return window

    def tables_of(
        self, search: Search, trees: TreeBatch, inherited: Keyframe, keyframe: Keyframe, tape: SearchTape
    ) -> dict[str, Records]:
        imagined = copy.copy(self.here)
        imagined.rules = _Boardless(imagined.rules.n_moves, imagined.rules.max_length)
        tables = search_tables(imagined, trees, inherited, keyframe, tape, with_unvisited=True)
        return tables | _with_boards(cast(ProbedSearch, search), tables["nodes"])


class Study(NamedTuple):
    search: ProbedSearch
    wants_truth: bool

    @classmethod
    def of(cls, s: MuZeroSettings, finish: Finisher = run_here) -> Study:
        return cls(MuZeroSearch.of(s, finish), s.truth)


def record_tree(study: tuple[ProbedSearch, bool]) -> Chunks[TreeRecording]:
    search, wants_truth = study
    outcomes = [(yield from searching(search, 40))] if search.here.legal else []
    yield Progress(1.0, TreeRecording([search], outcomes, wants_truth))
