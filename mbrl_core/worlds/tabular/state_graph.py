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
    graph.add_edges_from(
        (state, to, {"probability": probability, "ends": ends}) for state, to, probability, ends in edges
    )
    return graph


def distances(mdp: MDP) -> tuple[dict[int, int], dict[int, int]]:
    """The fewest steps from a start, over all possible outcomes: to reach each state, and to terminate in each."""
    # Breadth first on the arrays. Building a graph for each stage of a painted maze would hold a page for seconds.
    pairs, slots = outcome_slots(check_mdp(mdp))
    bounds = np.searchsorted(pairs, np.arange(mdp.n_states + 1) * mdp.n_actions).tolist()
    next_states, ends = mdp.next_state[slots].tolist(), mdp.terminated[slots].tolist()
    queue = mdp.start_states.tolist()
    reaching, terminating = dict.fromkeys(queue, 0), dict[int, int]()
    for state in queue:
        for way in range(bounds[state], bounds[state + 1]):
            if ends[way]:
                terminating.setdefault(next_states[way], reaching[state] + 1)
            elif next_states[way] not in reaching:
                reaching[next_states[way]] = reaching[state] + 1
                queue.append(next_states[way])
    return reaching, terminating
