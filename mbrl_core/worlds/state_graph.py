"""An MDP, true or learned, as a NetworkX graph."""

import networkx as nx
import numpy as np

from mbrl_core.mdp import MDP, check_mdp, outcome_slots


def state_graph(mdp: MDP) -> nx.DiGraph:
    """An edge for each way from one state to another.

    Its `probability` is that of the action most likely to take it; `ends` says that no episode goes on along it.
    """
    pairs, slots = outcome_slots(check_mdp(mdp))
    order = np.lexsort((mdp.probability[slots], ~mdp.terminated[slots]))  # of two edges, the later one stays
    ways = (pairs // mdp.n_actions * mdp.n_states + mdp.next_state[slots])[order]
    order = order[list(dict(zip(ways.tolist(), range(len(ways)), strict=True)).values())]
    columns = (pairs // mdp.n_actions, mdp.next_state[slots], mdp.probability[slots], mdp.terminated[slots])
    edges = zip(*(column[order].tolist() for column in columns), strict=True)
    graph = nx.DiGraph()
    graph.add_nodes_from(mdp.start_states.tolist())
    graph.add_edges_from((state, to, {"probability": odds, "ends": ends}) for state, to, odds, ends in edges)
    return graph


def distances(mdp: MDP) -> tuple[dict[int, int], dict[int, int]]:
    """The fewest steps from a start, if every slip is lucky: to stand in each state, and to end in each."""
    graph = state_graph(mdp)
    endings = [(state, to) for state, to, ends in graph.edges(data="ends") if ends]
    graph.remove_edges_from(endings)
    layers = enumerate(nx.bfs_layers(graph, mdp.start_states.tolist()))
    standing = {state: steps for steps, layer in layers for state in layer}
    arrivals = sorted(((standing[state] + 1, to) for state, to in endings if state in standing), reverse=True)
    return standing, {to: steps for steps, to in arrivals}
