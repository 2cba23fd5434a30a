"""Keep the part of a search tree that the game has moved into."""

import numpy as np

from mbrl_core.planning.tree import Forest, plant
from mbrl_core.worlds.game import CHANCE, Game, Position, play


def _node_at(forest: Forest, game: Game, moves: list[int], position: Position) -> int | None:
    """A model may number an action's outcomes otherwise than the world does, so those go by where they lead."""
    node, here, actions = 0, forest.root_positions[0].copy(), iter(moves)
    while (is_chance := game.player(here) == CHANCE) or (wanted := next(actions, None)) is not None:
        for offset, move in enumerate(forest.children(node)["move"].tolist()):
            if is_chance or move == wanted:
                after = here.copy()
                play(game, after, move)
                if not is_chance or np.array_equal(after, position):
                    node, here = int(forest.nodes["first_child"][node]) + offset, after
                    break
        else:
            return None
    return node if np.array_equal(here, position) and forest.nodes["visits"][node] else None


def replant(forest: Forest, game: Game, moves: list[int], position: Position, seed: int, simulations: int) -> Forest:
    """A tree for `position`, which the players' `moves` have led to, holding all that `forest` knew below it."""
    fresh, node = plant(game, [position], [seed], simulations), _node_at(forest, game, moves, position)
    if node is None:
        return fresh
    levels = [np.array([node])]
    while len(level := forest.nodes[levels[-1]]):
        counts = level["n_children"].astype(np.int64)
        levels.append(np.repeat(level["first_child"] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum()))
    kept = forest.nodes[np.concatenate(levels)]
    kept["first_child"] = 1 + np.cumsum(kept["n_children"], dtype=np.int64) - kept["n_children"]
    nodes = np.zeros(len(kept) + len(fresh.nodes), kept.dtype)
    nodes[: len(kept)] = kept
    return fresh._replace(nodes=nodes, n_nodes=np.array([len(kept)]), return_bounds=forest.return_bounds.copy())
