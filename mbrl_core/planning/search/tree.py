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


class Forest(NamedTuple):
    """Tree number t has node t as its root."""

    nodes: Records  # (capacity,) of NODE
    n_nodes: NDArray[np.int64]  # (1,)
    root_positions: NDArray[np.int64]  # (trees, position)
    streams: NDArray[np.uint64]  # (trees, 1)
    return_bounds: NDArray[
        np.float64
    ]  # (trees, 2): the lowest and highest return seen, where the game has its own scale
    # The simulation under way in each tree:
    positions: NDArray[np.int64]  # (trees, position)
    paths: NDArray[np.uint32]  # (trees, longest game + 1): the nodes from the root down
    depths: NDArray[np.int64]  # (trees,): where in its path the leaf is
    leaf_values: NDArray[np.float64]  # (trees,): the return from the leaf on, for the first player
    # Scratch space:
    moves: Moves
    odds: NDArray[np.float64]

    def children(self, node: int) -> Records:
        first = self.nodes["first_child"][node]
        return self.nodes[first : first + self.nodes["n_children"][node]]


def plant(
    game: Game, positions: Sequence[Position] | Position, seeds: list[int], simulations: int, edges: float = 2.75
) -> Forest:
    """A bare root for each position, with room for `simulations` that each add so many `edges`.

    The default is what UCT usually needs. It lists a node's moves on the second visit, which few get if moves are many.
    """
    trees = len(positions)
    nodes = np.zeros(trees * (1 + 2 * game.n_moves + int(edges * simulations)), NODE)
    nodes["player"][:trees] = [game.player(position) for position in positions]
    return Forest(
        nodes,
        np.array([trees], np.int64),
        np.array(positions),
        np.concatenate([new_streams(seed, 1) for seed in seeds]),
        np.array([(np.inf, -np.inf)] * trees),
        np.array(positions),
        np.zeros((trees, game.max_length + 1), np.uint32),
        np.zeros(trees, np.int64),
        np.zeros(trees),
        np.zeros(game.n_moves, np.int32),
        np.zeros(game.n_moves),
    )


def enlarged(forest: Forest) -> Forest:
    nodes = np.zeros(len(forest.nodes) * 3 // 2 + len(forest.depths) * len(forest.moves), NODE)
    old, new = forest.nodes.view(np.uint8), nodes.view(np.uint8)  # bytes copy faster than records
    for start, stop in stretches(len(old), 2**24):
        new[start:stop] = old[start:stop]
    return forest._replace(nodes=nodes)


def children_of(nodes: Records, parents: NDArray[np.int64]) -> NDArray[np.int64]:
    counts = nodes["n_children"][parents].astype(np.int64)
    return np.repeat(nodes["first_child"][parents] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def root_edges(forest: Forest) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For every child of every root, its tree and its node."""
    roots = np.arange(len(forest.depths))
    return np.repeat(roots, forest.nodes["n_children"][roots]), children_of(forest.nodes, roots)


def root_visits(forest: Forest) -> NDArray[np.int64]:
    """(trees, moves)"""
    (trees, edges), visits = root_edges(forest), np.zeros((len(forest.depths), len(forest.moves)), np.int64)
    visits[trees, forest.nodes["move"][edges]] = forest.nodes["visits"][edges]
    return visits


@inline
def has_room(forest: Forest) -> bool:
    """Whether every tree could list one more node's moves."""
    return forest.n_nodes[0] + len(forest.depths) * len(forest.moves) <= len(forest.nodes)


@inline
def leaf_of(forest: Forest, tree: int) -> Any:
    return forest.nodes[forest.paths[tree, forest.depths[tree]]]


@inline
def return_to_root(forest: Forest, tree: int) -> Any:
    copy_position(forest.root_positions[tree], forest.positions[tree])
    forest.depths[tree] = 0
    forest.paths[tree, 0] = tree
    return forest.nodes[tree]


@inline
def descend(forest: Forest, game: Any, tree: int, child: int) -> Any:
    """Play the child's move and add it to the path."""
    node, position = forest.nodes[child], forest.positions[tree]
    node["reward"] = game.play(position, np.int64(node["move"]))
    node["player"] = game.player(position)
    forest.depths[tree] += 1
    forest.paths[tree, forest.depths[tree]] = child
    return node


@inline
def list_moves(forest: Forest, game: Any, tree: int) -> None:
    """Give the leaf an edge for each legal move. A player's are shuffled, so that ties fall at random."""
    leaf, position, moves = leaf_of(forest, tree), forest.positions[tree], forest.moves
    first, count = forest.n_nodes[0], game.legal_moves(position, moves)
    if leaf["player"] == CHANCE:
        game.chances(position, forest.odds)
    else:
        for index in range(count - 1, 0, -1):
            other = draw_below(forest.streams[tree], index + 1)
            moves[index], moves[other] = moves[other], moves[index]
        leaf["n_untried"] = count
    for index in range(count):
        child = forest.nodes[first + index]
        child["move"] = moves[index]
        child["prior"] = forest.odds[index] if leaf["player"] == CHANCE else 1 / count
    leaf["first_child"], leaf["n_children"] = first, count
    forest.n_nodes[0] += count
