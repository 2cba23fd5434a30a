"""Search trees, a batch at a time, in one shared pool of nodes.

A node also stands for the edge that leads to it. Nodes store no boards: a descent replays its moves.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.stretches import stretches
from mbrl_core.runtime.jit import inline
from mbrl_core.runtime.streams import draw_below, new_streams
from mbrl_core.tape import Records
from mbrl_core.worlds.game import CHANCE, Game, Moves, Position, copy_position

NODE = np.dtype(
    [
        ("value", "f8"),  # Q: the mean return for the player who chose this edge; below chance, the first
        ("visits", "u4"),  # N
        ("first_child", "u4"),  # children lie side by side
        ("reward", "f4"),  # of the edge, for the first player
        ("prior", "f4"),  # of the edge; below a chance node, its probability
        ("move", "u2"),
        ("n_children", "u2"),  # 0 until the moves are listed
        ("n_untried", "u2"),  # the last this many children have not joined the tree yet
        ("player", "u1"),  # who is to move here; known from the first visit
    ],
    align=True,
)

HiddenStates = NDArray[np.float32]  # of a learned model: (states, size)


class TreeBatch(NamedTuple):
    """Search trees that advance together. Tree number t has node t as its root."""

    nodes: Records  # (capacity,) of NODE
    n_nodes: NDArray[np.int64]  # (1,)
    root_positions: NDArray[np.int64]  # (trees, position)
    streams: NDArray[np.uint64]  # (trees, 1)
    return_bounds: NDArray[np.float64]  # (trees, 2): the lowest and highest seen, if the game has its own scale
    hidden_states: HiddenStates  # of the expanded nodes, if the search is MuZero's (learned_rules.py)
    # The simulation under way in each tree:
    positions: NDArray[np.int64]  # (trees, position)
    paths: NDArray[np.uint32]  # (trees, longest game + 1): the nodes from the root down
    depths: NDArray[np.int64]  # (trees,): where in its path the leaf is
    leaf_values: NDArray[np.float64]  # (trees,): the return from the leaf on, for the first player
    # Scratch space:
    moves: Moves
    probabilities: NDArray[np.float64]

    def children(self, node: int) -> Records:
        first = self.nodes["first_child"][node]
        return self.nodes[first : first + self.nodes["n_children"][node]]


def init_trees(
    game: Game, positions: Sequence[Position] | Position, seeds: list[int], simulations: int, edges: float = 2.75
) -> TreeBatch:
    """A bare root for each position, with room for `simulations` that each add so many `edges`.

    The default is what UCT usually needs. It lists a node's moves on the second visit, which few get if moves are many.
    """
    n_trees = len(positions)
    nodes = np.zeros(n_trees * (1 + 2 * game.n_moves + int(edges * simulations)), NODE)
    nodes["player"][:n_trees] = [game.player(position) for position in positions]
    return TreeBatch(
        nodes,
        np.array([n_trees], np.int64),
        np.array(positions),
        np.concatenate([new_streams(seed, 1) for seed in seeds]),
        np.array([(np.inf, -np.inf)] * n_trees),
        np.zeros((0, 0), np.float32),
        np.array(positions),
        np.zeros((n_trees, game.max_length + 1), np.uint32),
        np.zeros(n_trees, np.int64),
        np.zeros(n_trees),
        np.zeros(game.n_moves, np.int32),
        np.zeros(game.n_moves),
    )


def enlarged(trees: TreeBatch) -> TreeBatch:
    nodes = np.zeros(len(trees.nodes) * 3 // 2 + len(trees.depths) * len(trees.moves), NODE)
    old, new = trees.nodes.view(np.uint8), nodes.view(np.uint8)  # bytes copy faster than records
    for start, stop in stretches(len(old), 2**24):
        new[start:stop] = old[start:stop]
    return trees._replace(nodes=nodes)


def children_of(nodes: Records, parents: NDArray[np.int64]) -> NDArray[np.int64]:
    counts = nodes["n_children"][parents].astype(np.int64)
    return np.repeat(nodes["first_child"][parents] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def root_edges(trees: TreeBatch) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For every child of every root, its tree and its node."""
    roots = np.arange(len(trees.depths))
    return np.repeat(roots, trees.nodes["n_children"][roots]), children_of(trees.nodes, roots)


def root_visits(trees: TreeBatch) -> NDArray[np.int64]:
    """(trees, moves)"""
    (roots, edges), visits = root_edges(trees), np.zeros((len(trees.depths), len(trees.moves)), np.int64)
    visits[roots, trees.nodes["move"][edges]] = trees.nodes["visits"][edges]
    return visits


@inline
def has_room(trees: TreeBatch) -> bool:
    """Whether every tree could list one more node's moves."""
    return trees.n_nodes[0] + len(trees.depths) * len(trees.moves) <= len(trees.nodes)


@inline
def leaf_of(trees: TreeBatch, tree: int) -> Any:
    return trees.nodes[trees.paths[tree, trees.depths[tree]]]


@inline
def return_to_root(trees: TreeBatch, tree: int) -> Any:
    copy_position(trees.root_positions[tree], trees.positions[tree])
    trees.depths[tree] = 0
    trees.paths[tree, 0] = tree
    return trees.nodes[tree]


@inline
def descend(trees: TreeBatch, game: Any, tree: int, child: int) -> Any:
    """Play the child's move and add it to the path."""
    node, position = trees.nodes[child], trees.positions[tree]
    node["reward"] = game.play(position, np.int64(node["move"]))
    node["player"] = game.player(position)
    trees.depths[tree] += 1
    trees.paths[tree, trees.depths[tree]] = child
    return node


@inline
def list_moves(trees: TreeBatch, game: Any, tree: int) -> None:
    """Give the leaf an edge for each legal move. A player's are shuffled, so that ties fall at random."""
    leaf, position, moves = leaf_of(trees, tree), trees.positions[tree], trees.moves
    first, count = trees.n_nodes[0], game.legal_moves(position, moves)
    if leaf["player"] == CHANCE:
        game.chances(position, trees.probabilities)
    else:
        for index in range(count - 1, 0, -1):
            other = draw_below(trees.streams[tree], index + 1)
            moves[index], moves[other] = moves[other], moves[index]
        leaf["n_untried"] = count
    for index in range(count):
        child = trees.nodes[first + index]
        child["move"] = moves[index]
        child["prior"] = trees.probabilities[index] if leaf["player"] == CHANCE else 1 / count
    leaf["first_child"], leaf["n_children"] = first, count
    trees.n_nodes[0] += count
