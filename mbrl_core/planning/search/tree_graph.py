"""A search tree as a NetworkX graph."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.tape import Records

_PLAYERS = ("first", "second", "chance", "nobody")


def parents_of(nodes: Records) -> NDArray[np.int64]:
    """For a batch of one tree. Blocks of children were laid down one after another, following the root."""
    listed = np.flatnonzero(nodes["n_children"])
    listed = listed[np.argsort(nodes["first_child"][listed])]
    return np.concatenate([[0], np.repeat(listed, nodes["n_children"][listed])])


def least_visits_among(nodes: Records, most: int) -> int:
    """The visits that a node needs to be among the `most` most visited. Nodes that tie at the edge are left out."""
    return int(np.partition(nodes["visits"], -most - 1)[-most - 1]) + 1 if len(nodes) > most else 1


def tree_graph(trees: TreeBatch, least_visits: int = 1) -> nx.DiGraph:
    """Node 0 is the root. An edge's `value` is for the player who made its move; below chance, for the first."""
    nodes = trees.nodes[: trees.n_nodes[0]]
    visited = np.flatnonzero(nodes["visits"] >= least_visits)
    columns = [nodes[name][visited].tolist() for name in ("visits", "player", "move", "reward", "value")]
    graph = nx.DiGraph()
    for node, parent, visits, player, move, reward, value in zip(
        visited.tolist(), parents_of(nodes)[visited].tolist(), *columns, strict=True
    ):
        graph.add_node(node, visits=visits, to_move=_PLAYERS[player])
        if node:
            graph.add_edge(parent, node, move=move, reward=reward, value=value)
    return graph
