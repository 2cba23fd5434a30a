"""Monte Carlo tree search with UCB1, or UCT (Kocsis and Szepesvari 2006; Sutton and Barto 8.11).

    Repeat:
        Selection    From the root, follow the highest Q + c sqrt(ln N(s) / N(s,a))
                     until a node has an untried move or ends the game.
        Expansion    Add one untried move as a new leaf.
        Simulation   From the leaf, play at random to the end.
        Backup       Add the result to N and Q along the path, each for the player who chose that edge.
    Play the root's most visited move.

Each phase works over a batch of trees and is a kernel of its own, so Python can stand in for one of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.jit import kernel, uncached
from mbrl_core.planning.search_tape import NO_TAPE, SearchTape, note_backup, note_rollout_move
from mbrl_core.planning.selection import child_by_chance, child_by_ucb
from mbrl_core.planning.tree import Forest, descend, enlarged, has_room, leaf_of, list_moves, plant, return_to_root
from mbrl_core.worlds.game import CHANCE, OVER, Game, check_game, position_after, sign

MAX_SIMULATIONS = 10_000_000


@kernel
def select(forest: Forest, game: Any, c: float, tape: SearchTape) -> None:
    for tree in range(len(forest.depths)):
        node = return_to_root(forest, tree)
        while node["n_children"] > 0 and node["n_untried"] == 0:
            if node["player"] == CHANCE:
                child = child_by_chance(forest, node, tree)
            else:
                child = child_by_ucb(forest, node, c, tape)
            node = descend(forest, game, tree, child)


@kernel
def expand(forest: Forest, game: Any) -> None:
    for tree in range(len(forest.depths)):
        node = leaf_of(forest, tree)
        is_new_leaf = node["visits"] == 0 and forest.depths[tree] > 0  # chance led somewhere new
        if node["player"] == OVER or is_new_leaf:
            continue
        if node["n_children"] == 0:
            list_moves(forest, game, tree)
        if node["player"] == CHANCE:
            child = child_by_chance(forest, node, tree)
        else:
            child = np.int64(node["first_child"]) + node["n_children"] - node["n_untried"]
            node["n_untried"] -= 1
        descend(forest, game, tree, child)


@kernel
def simulate(forest: Forest, game: Any, tape: SearchTape) -> None:
    for tree in range(len(forest.depths)):
        position, stream = forest.positions[tree], forest.streams[tree]
        total, weight = 0.0, 1.0
        while game.player(position) != OVER:
            move = game.random_move(position, forest.moves, forest.odds, stream)
            note_rollout_move(tape, forest, move)
            total += weight * game.play(position, move)
            if game.player(position) != CHANCE:
                weight *= game.discount()
        forest.leaf_values[tree] = total


@kernel
def back_up(forest: Forest, game: Any, tape: SearchTape) -> None:
    for tree in range(len(forest.depths)):
        path, total = forest.paths[tree], forest.leaf_values[tree]
        for depth in range(forest.depths[tree], 0, -1):
            node = forest.nodes[path[depth]]
            total = node["reward"] + (total if node["player"] == CHANCE else game.discount() * total)
            gain = sign(forest.nodes[path[depth - 1]]["player"]) * total
            node["visits"] += 1
            node["value"] += (gain - node["value"]) / node["visits"]
            note_backup(tape, forest, path[depth], gain)
        forest.nodes[tree]["visits"] += 1
        note_backup(tape, forest, tree, 0.0)


@kernel
def _repeat(forest: Forest, game: Any, c: float, simulations: int, tape: SearchTape) -> None:
    while forest.nodes[0]["visits"] < simulations and has_room(forest):
        select(forest, game, c, tape)
        expand(forest, game)
        simulate(forest, game, tape)
        back_up(forest, game, tape)


def grow(forest: Forest, game: Game, c: float, simulations: int, tape: SearchTape = NO_TAPE) -> Forest:
    """Search until every root has `simulations` visits. Go on with the forest that is returned."""
    repeat = _repeat if type(game).__module__.startswith("mbrl_core.") else uncached(_repeat)
    while True:
        repeat(forest, game, c, simulations, tape)
        if forest.nodes["visits"][0] >= simulations:
            return forest
        forest = enlarged(forest)


@dataclass(frozen=True)
class SearchResult:
    action: int  # the most visited move; among equals, the one with the highest value
    visits: NDArray[np.int64]  # by move
    values: NDArray[np.float64]  # by move, for the player to move; 0 for a move never tried


def result_of(forest: Forest, tree: int = 0) -> SearchResult:
    children = forest.children(tree)
    visits, values = np.zeros(len(forest.moves), np.int64), np.zeros(len(forest.moves))
    visits[children["move"]], values[children["move"]] = children["visits"], children["value"]
    best = max(children, key=lambda child: (child["visits"], child["value"]))
    return SearchResult(int(best["move"]), visits, values)


def mcts(
    game: Game, moves: Iterable[int] = (), simulations: int = 1000, c: float = 2**0.5, seed: int = 0
) -> SearchResult:
    """Search the position that `moves` lead to, with uniformly random rollouts."""
    check_game(game)
    simulations = checks.whole_number("simulations", simulations, 1, MAX_SIMULATIONS)
    c, seed = checks.number("c", c, 0), checks.seed(seed)
    position = position_after(game, moves)
    if game.player(position) in (OVER, CHANCE):
        raise ValueError("moves: no player is to move after these; the game is over or chance is next")
    return result_of(grow(plant(game, [position], [seed], simulations), game, c, simulations))
