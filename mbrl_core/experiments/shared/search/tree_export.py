"""A search's tree as a file that can be read without the page. docs/formats.md describes it."""

import json
from typing import Any

import networkx as nx
import numpy as np

from mbrl_core.experiments.shared.search.root_position import RootPosition
from mbrl_core.experiments.shared.search.tables import replay_boards
from mbrl_core.planning.search.tree import TreeBatch
from mbrl_core.planning.search.tree_graph import least_visits_among, tree_graph

MAX_EXPORTED_NODES = 100_000


def _positions(here: RootPosition, graph: nx.DiGraph) -> dict[int, dict[str, Any]]:
    """By node. Depth first, so that one position for each depth is enough."""
    rows, waiting = [], [(0, 0, -1)]
    while waiting:
        rows.append(waiting.pop())
        node, depth, _ = rows[-1]
        waiting += [(child, depth + 1, edge["move"]) for child, edge in graph.adj[node].items()]
    nodes, depths, moves = np.array(rows, np.int64).T.copy()
    positions = np.tile(here.position, (depths.max() + 1, 1))
    boards = replay_boards(here.rules, np.maximum(depths - 1, 0), depths, moves, positions)
    if here.picture:
        states = boards.view("<u2").ravel().tolist()
        return {node: {"state": state} for node, state in zip(nodes.tolist(), states, strict=True)}
    texts = np.array(list(".XO"))[boards].view(f"U{here.rules.shape[1]}").tolist()
    return {node: {"board": "/".join(text)} for node, text in zip(nodes.tolist(), texts, strict=True)}


def node_link_json(here: RootPosition, trees: TreeBatch, is_whole: bool, action: int) -> str:
    """Unless `is_whole`, only the most visited nodes are kept."""
    nodes, names = trees.nodes[: trees.n_nodes[0]], here.move_names
    graph = tree_graph(trees, 1 if is_whole else least_visits_among(nodes, MAX_EXPORTED_NODES))
    nx.set_node_attributes(graph, _positions(here, graph))
    for parent, child, edge in graph.edges(data=True):
        if graph.nodes[parent]["to_move"] == "chance":
            edge |= {"name": f"to state {graph.nodes[child]['state']}", "probability": float(nodes["prior"][child])}
        else:
            edge["name"] = names[edge["move"]]
    graph.graph |= {
        "game": here.title,
        "moves": here.moves,
        "move_names": names,
        "action": action,
        "nodes_left_out": int(np.count_nonzero(nodes["visits"])) - len(graph),
    }
    return json.dumps(nx.node_link_data(graph))
