"""Monte Carlo tree search with UCB1, or UCT (Kocsis and Szepesvari 2006; Sutton and Barto 8.11).

    Repeat:
        Selection    From the root, follow the highest Q + c sqrt(ln N(s) / N(s,a))
                     until a node has an untried move or ends the game.
        Expansion    Add one untried move as a new leaf, or add them all and step into one.
        Simulation   From the leaf, follow the rollout policy to the end.
        Backup       Add the result to N and Q along the path, each for the player who chose that edge.
    Play the root's most visited move.

At a chance node, selection and expansion draw an outcome by its probability.
Each phase works over a batch of trees and stands alone, so that puct.py can put a network between them.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.rollout import roll_out
from mbrl_core.planning.search.selection import child_by_chance, child_by_puct, child_by_ucb, scale_of_returns
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape, iteration_of, note_backup
from mbrl_core.planning.search.tree import Forest, descend, enlarged, has_room, leaf_of, list_moves, return_to_root
from mbrl_core.planning.search.tree_graph import tree_graph
from mbrl_core.planning.stretches import Work, completed, first_stretch, stretches
from mbrl_core.runtime.jit import inline, kernel
from mbrl_core.worlds.game import CHANCE, OVER, Game, compiled_for, sign

EXPANSIONS = {"one": "One child", "all": "All children"}
FINAL_MOVES = {"visits": "Most visits", "value": "Highest Q", "sample": "Visits to the power 1/τ"}
MAX_SIMULATIONS = 10_000_000


class Tactics(NamedTuple):
    c: float
    expands_all: bool = False
    is_guided: bool = False  # rollouts follow the heuristic policy
    uses_priors: bool = False  # selection is by PUCT


@inline
def select(forest: Forest, game: Any, tactics: Tactics, tape: SearchTape) -> None:
    c = tactics.c
    for tree in range(len(forest.depths)):
        node, weight = return_to_root(forest, tree), c * scale_of_returns(forest, tree) if game.has_own_scale() else c
        while node["n_children"] > 0 and node["n_untried"] == 0:
            if node["player"] == CHANCE:
                child = child_by_chance(forest, node, tree)
            elif tactics.uses_priors:
                child = child_by_puct(forest, node, weight, tape)
            else:
                child = child_by_ucb(forest, node, weight, tape)
            node = descend(forest, game, tree, child)


@inline
def expand(forest: Forest, game: Any, expands_all: bool) -> None:
    for tree in range(len(forest.depths)):
        node = leaf_of(forest, tree)
        is_new_leaf = node["visits"] == 0 and forest.depths[tree] > 0  # selection ended on a child never visited
        if node["player"] == OVER or is_new_leaf:
            continue
        if node["n_children"] == 0:
            list_moves(forest, game, tree)
        if node["player"] == CHANCE:
            child = child_by_chance(forest, node, tree)
        else:
            child = np.int64(node["first_child"]) + node["n_children"] - node["n_untried"]
            node["n_untried"] = 0 if expands_all else node["n_untried"] - 1
        descend(forest, game, tree, child)


@inline
def simulate(forest: Forest, game: Any, is_guided: bool, tape: SearchTape) -> None:
    for tree in range(len(forest.depths)):
        position, stream, iteration = forest.positions[tree], forest.streams[tree], iteration_of(forest)
        forest.leaf_values[tree] = roll_out(
            game, position, is_guided, forest.moves, forest.odds, stream, tape.rollouts, iteration
        )


@inline
def back_up(forest: Forest, game: Any, tape: SearchTape) -> None:
    for tree in range(len(forest.depths)):
        path, total, bounds = forest.paths[tree], forest.leaf_values[tree], forest.return_bounds[tree]
        for depth in range(forest.depths[tree], 0, -1):
            node = forest.nodes[path[depth]]
            total = node["reward"] + (total if node["player"] == CHANCE else game.discount() * total)
            if game.has_own_scale():
                bounds[0], bounds[1] = min(bounds[0], total), max(bounds[1], total)
            gain = sign(forest.nodes[path[depth - 1]]["player"]) * total
            node["visits"] += 1
            node["value"] += (gain - node["value"]) / node["visits"]
            note_backup(tape, forest, path[depth], gain)
        forest.nodes[tree]["visits"] += 1
        note_backup(tape, forest, tree, 0.0)


@kernel
def _repeat(forest: Forest, game: Any, tactics: Tactics, visits: int, tape: SearchTape) -> None:
    while forest.nodes[0]["visits"] < visits and has_room(forest):
        select(forest, game, tactics, tape)
        expand(forest, game, tactics.expands_all)
        simulate(forest, game, tactics.is_guided, tape)
        back_up(forest, game, tape)


def growing(forest: Forest, game: Game, tactics: Tactics, visits: int, tape: SearchTape = NO_TAPE) -> Work[Forest]:
    before = int(forest.nodes["visits"][0])
    for start, stop in stretches(visits - before, first_stretch(game, game.max_length)):
        if start:
            yield
        while forest.nodes["visits"][0] < before + stop:
            forest = forest if has_room(forest) else enlarged(forest)
            compiled_for(game, _repeat)(forest, game, tactics, before + stop, tape)
    return forest


def grow(forest: Forest, game: Game, tactics: Tactics, visits: int, tape: SearchTape = NO_TAPE) -> Forest:
    """Search until the first root has so many visits. Go on with the forest that is returned."""
    return completed(growing(forest, game, tactics, visits, tape))


@dataclass(frozen=True)
class SearchResult:
    action: int
    visits: NDArray[np.int64]  # by move
    values: NDArray[np.float64]  # by move, for the player to move; 0 for a move never tried
    priors: NDArray[np.float64]  # by move; even over the legal ones unless a network gave them
    forest: Forest = field(repr=False)
    final: str = field(default="visits", repr=False)  # the rule that chose the action
    temperature: float = field(default=1.0, repr=False)

    def graph(self) -> nx.DiGraph:
        return tree_graph(self.forest)


def move_odds(visits: NDArray[np.int64], temperature: float) -> NDArray[np.float64]:
    """In proportion to visits ** (1 / temperature). Dividing by the most first keeps a low one from overflowing."""
    most = visits.max(axis=-1, keepdims=True)
    weights = (visits / most) ** (1 / temperature) if temperature else visits == most
    return weights / weights.sum(axis=-1, keepdims=True)


def result_of(forest: Forest, tree: int = 0, final: str = "visits", temperature: float = 1.0) -> SearchResult:
    """Equal visits are decided by value, equal values by visits, and a tie in both by the children's random order."""
    children = forest.children(tree)
    visits, (values, priors) = np.zeros(len(forest.moves), np.int64), np.zeros((2, len(forest.moves)))
    visits[children["move"]], values[children["move"]] = children["visits"], children["value"]
    priors[children["move"]] = children["prior"]
    if final == "sample":
        action = np.random.default_rng(forest.streams[tree]).choice(len(visits), p=move_odds(visits, temperature))
    else:
        tried = [move for move in children["move"].tolist() if visits[move]]
        action = max(tried, key=lambda move: (visits[move], values[move])[:: 1 if final == "visits" else -1])
    return SearchResult(int(action), visits, values, priors, forest, final, temperature)
