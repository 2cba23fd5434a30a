"""A search tree as a NetworkX graph."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.tape import Records

_PLAYERS = ("first", "second", "chance", "nobody")


def parents_of(nodes: Records, children: NDArray[np.int64]) -> NDArray[np.int64]:
    """For a batch of one tree, whose root is its own parent. A child is in the last block to begin at or before it."""
    listed = np.flatnonzero(nodes["n_children"])
    listed = listed[np.argsort(nodes["first_child"][listed])]
    return np.append(0, listed)[nodes["first_child"][listed].searchsorted(children, "right")]


def least_visits_among(nodes: Records, most: int) -> int:
    """The visits that a node needs to be among the `most` most visited. Nodes that tie at the edge are left out."""
    visits = nodes["visits"][nodes["visits"] > 0]
    return int(np.partition(visits, -most - 1)[-most - 1]) + 1 if len(visits) > most else 1


def tree_graph(trees: TreeBatch, least_visits: int = 1) -> nx.DiGraph:
    """Node 0 is the root. An edge's `value` is for the player who made its move; below chance, for the first."""
    nodes = trees.nodes[: trees.n_nodes[0]]
    visited = np.flatnonzero(nodes["visits"] >= least_visits)
    columns = [nodes[name][visited].tolist() for name in ("visits", "player", "move", "reward", "value")]
    graph = nx.DiGraph()
    for node, parent, visits, player, move, reward, value in zip(
        visited.tolist(), parents_of(nodes, visited).tolist(), *columns, strict=True
    ):
        graph.add_node(node, visits=visits, to_move=_PLAYERS[player])
        if node:
            graph.add_edge(parent, node, move=move, reward=reward, value=value)
    return graph
