"""What the real game makes of a MuZero tree's lines. The search itself is never told."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.game_batch import GameBatch, random_opening
from mbrl_core.experiments.shared.search.tables import Boards, Rows, replay_boards
from mbrl_core.models.muzero_network import MuZeroNetwork
from mbrl_core.planning.search.puct import Evaluator, expand_roots, run_puct
from mbrl_core.planning.search.tree_graph import parents_of
from mbrl_core.runtime.cache import cached
from mbrl_core.worlds.game import legal_moves

COUNTED_POSITIONS, COUNTED_SIMULATIONS = 100, 50


class Legality(IntEnum):
    """Of the move that leads to a node. After the game's end no move is either legal or illegal."""

    LEGAL = 0
    PAST_END = 1
    ILLEGAL = 2
    AFTER_ILLEGAL = 3


class RealLines(NamedTuple):
    """By node. Where a line leaves the real game, its nodes keep the last real position."""

    legality: NDArray[np.uint8]
    is_over: NDArray[np.bool_]
    positions: Rows
    boards: Boards


def levels(parents: Rows) -> Iterator[Rows]:
    """The nodes at each depth in turn. A root is its own parent."""
    is_root = parents == np.arange(len(parents))
    is_here = is_root
    while is_here.any():
        yield np.flatnonzero(is_here)
        is_here = is_here[parents] & ~is_root


def real_lines(game: Any, roots: Rows, parents: Rows, moves: Rows) -> RealLines:
    """The first nodes are the roots, whose positions are given."""
    legality, is_legal = np.zeros(len(parents), np.uint8), np.zeros((len(parents), game.n_moves), np.bool_)
    positions, is_over = np.resize(roots, (len(parents), roots.shape[1])), np.zeros(len(parents), np.bool_)
    boards = np.zeros((len(parents), game.shape[0] * game.shape[1]), np.uint8)
    for depth, nodes in enumerate(levels(parents)):
        above = parents[nodes]
        if depth:
            cases = [legality[above] >= Legality.ILLEGAL, is_over[above], ~is_legal[above, moves[nodes]]]
            legality[nodes] = np.select(cases, [Legality.AFTER_ILLEGAL, Legality.PAST_END, Legality.ILLEGAL])
        is_real = legality[nodes] == Legality.LEGAL
        boards[nodes] = replay_boards(game, above, nodes, np.where(is_real & (depth > 0), moves[nodes], -1), positions)
        for node in nodes[is_real].tolist():
            is_legal[node, legal_moves(game, positions[node])] = True
        is_over[nodes] = np.where(is_real, ~is_legal[nodes].any(axis=1), legality[nodes] == Legality.PAST_END)
    return RealLines(legality, is_over, positions, boards)


class LeafCounts(NamedTuple):
    """Simulations, by where they ended."""

    legal: int
    past_end: int
    illegal: int  # at an illegal move, or below one

    @classmethod
    def of(cls, legality: NDArray[np.uint8]) -> LeafCounts:
        legal, past_end, *illegal = np.bincount(legality, minlength=len(Legality)).tolist()
        return cls(legal, past_end, sum(illegal))

    @property
    def illegal_share(self) -> float:
        """Those past the end are left out, or a search that dwells there would seem to know the rules better."""
        return self.illegal / (self.legal + self.illegal)


@cached
def leaf_counts(game: Any, network: MuZeroNetwork, seed: int) -> LeafCounts:
    """Of searches from positions that random play has reached."""
    generator, evaluator = np.random.default_rng(seed), Evaluator(network)
    lengths = generator.integers(3 * game.max_length // 4, size=COUNTED_POSITIONS)
    batch = GameBatch(game, [random_opening(game, length, generator) for length in lengths])
    trees = expand_roots(batch.init_trees(batch.unfinished, COUNTED_SIMULATIONS, generator), game, evaluator)
    nodes = run_puct(trees, game, evaluator, 2**0.5, COUNTED_SIMULATIONS).nodes
    visited, n_roots = np.flatnonzero(nodes["visits"]), len(lengths)  # each but a root was one simulation's leaf
    parents = np.append(np.arange(n_roots), visited.searchsorted(parents_of(nodes, visited[n_roots:])))
    lines = real_lines(game, batch.positions, parents, nodes["move"][visited].astype(int))
    return LeafCounts.of(lines.legality[n_roots:])
