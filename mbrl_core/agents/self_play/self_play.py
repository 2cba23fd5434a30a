"""Self-play: the search plays itself, and each position becomes a lesson for the network.

For each move of every game:
    Add fresh noise to the root's priors, and search on from the subtree that the last move kept
    Note the position and pi, the share of visits that each move got
    Draw the move from the visits: at temperature 1 early on, and then at 0
When a game ends, give each of its positions z, the result for the player who was to move there
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.game_batch import GameBatch, draw_moves, features_of, random_opening
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.planning.search.puct import Evaluator, Network, add_root_noise, expand_roots, running_puct
from mbrl_core.planning.search.reuse import with_subtrees
from mbrl_core.planning.search.tree import root_edges, root_visits
from mbrl_core.worlds.game import OVER, SECOND, Game


class Examples(NamedTuple):
    features: NDArray[np.float16]  # (positions, features)
    pi: NDArray[np.float16]  # (positions, moves)
    z: NDArray[np.float16]  # (positions,)

    @classmethod
    def joined(cls, parts: "list[Examples]") -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def self_play(
    game: Game, network: Network, recipe: Recipe, games: int, generator: np.random.Generator
) -> Generator[None, None, tuple[Examples, GameBatch]]:
    """Pauses after each simulation."""
    lengths = generator.integers(recipe.random_moves + 1, size=games)
    batch, evaluator = (
        GameBatch(game, [random_opening(game, length, generator) for length in lengths]),
        Evaluator(network),
    )
    trees = batch.init_trees(numbers := batch.unfinished, recipe.simulations, generator)
    seen: list[tuple[NDArray[np.generic], ...]] = []
    while True:
        trees = expand_roots(trees, game, evaluator)
        if recipe.noise:
            add_root_noise(trees, recipe.noise, generator)
        trees = yield from running_puct(trees, game, evaluator, recipe.c, recipe.simulations)
        visits = root_visits(trees)
        pi = visits / visits.sum(axis=1, keepdims=True)
        moves = draw_moves(visits, float(len(seen) < recipe.exploring_moves), generator)
        seen.append(
            (features_of(game, trees.root_positions), pi, numbers, batch.players[numbers], batch.totals[numbers])
        )
        batch.play(numbers, moves)
        roots, edges = root_edges(trees)
        kept = edges[trees.nodes["move"][edges] == moves[roots]][batch.players[numbers] != OVER]
        if not len(numbers := batch.unfinished):
            break
        trees = with_subtrees(batch.init_trees(numbers, recipe.simulations, generator), trees, kept)
    features, pi, numbers, players, totals_then = map(np.concatenate, zip(*seen, strict=True))
    z = np.where(players == SECOND, -1, 1) * (batch.totals[numbers] - totals_then)
    return Examples(*(column.astype(np.float16) for column in (features, pi, z))), batch
