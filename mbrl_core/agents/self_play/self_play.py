"""Self-play: the search plays itself, and each position becomes a training example.

For each move of every game:
    Add fresh noise to the root's priors, and search on from the subtree that the last move kept
    Note the position and pi, the share of visits that each move got
    Draw the move from the visits: at temperature 1 early on, and then at 0
When a game ends, give each of its positions z, the result for the player who was to move there

MuZero's games are played by the same loop. Each of its searches starts afresh, from the real position.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.self_play.game_batch import GameBatch, Numbers, draw_moves, features_of, random_opening
from mbrl_core.agents.self_play.recipe import SelfPlayRecipe
from mbrl_core.planning.search.learned_rules import is_model
from mbrl_core.planning.search.puct import Evaluator, Network, add_root_noise, expand_roots, running_puct
from mbrl_core.planning.search.reuse import with_subtrees
from mbrl_core.planning.search.tree import TreeBatch, root_edges, root_visits
from mbrl_core.runtime.chunks import Work, between
from mbrl_core.worlds.game import OVER, SECOND, Features, Game


class Examples(NamedTuple):
    features: NDArray[np.float16]  # (positions, features)
    pi: NDArray[np.float16]  # (positions, moves)
    z: NDArray[np.float16]  # (positions,)


def joined[E: tuple[Any, ...]](parts: Sequence[E]) -> E:
    """Named tuples of columns, one after another."""
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


class Turn(NamedTuple):
    """One move of the games that are still going, with a row for each."""

    features: Features
    pi: NDArray[np.float64]
    numbers: Numbers  # of the games
    players: Numbers  # to move
    totals: NDArray[np.float64]  # the first player's reward so far
    values: NDArray[np.float64]  # Q of the most visited move
    moves: Numbers  # that were played
    next_players: Numbers


def self_play(
    game: Game, network: Network, recipe: SelfPlayRecipe, games: int, generator: np.random.Generator
) -> Work[tuple[Examples, GameBatch]]:
    """Play so many games together. Returns their positions as training examples, and the games."""
    turns, batch = yield from play_games(game, network, recipe, games, generator)
    every = joined(turns)
    z = np.where(every.players == SECOND, -1, 1) * (batch.totals[every.numbers] - every.totals)
    return Examples(*(column.astype(np.float16) for column in (every.features, every.pi, z))), batch


def play_games(
    game: Game,
    network: Network,
    recipe: SelfPlayRecipe,
    games: int,
    generator: np.random.Generator,
    epsilon: float = 0.0,
) -> Work[tuple[list[Turn], GameBatch]]:
    """A share `epsilon` of the moves are drawn evenly from the legal ones."""
    lengths = generator.integers(recipe.random_moves + 1, size=games)
    batch = GameBatch(game, [random_opening(game, length, generator) for length in lengths])
    evaluator, numbers = Evaluator(network), batch.unfinished
    trees = batch.init_trees(numbers, recipe.simulations, generator)
    turns: list[Turn] = []
    while True:
        trees = expand_roots(trees, game, evaluator)
        if recipe.noise:
            add_root_noise(trees, recipe.noise, generator)
        search = running_puct(trees, game, evaluator, recipe.c, recipe.simulations)
        trees = yield from between(batch.share_finished, batch.share_finished, search)

        visits = root_visits(trees)
        pi = visits / visits.sum(axis=1, keepdims=True)
        values = trees.nodes["value"][_nodes_after(trees, visits.argmax(axis=1))]
        seen = features_of(game, trees.root_positions), pi, numbers, batch.players[numbers], batch.totals[numbers]

        temperature = 1.0 if len(turns) < recipe.exploring_moves else 0.0
        moves = draw_moves(visits, temperature, generator)
        if epsilon:
            moves = np.where(generator.random(len(moves)) < epsilon, _random_moves(trees, generator), moves)
        batch.play(numbers, moves)
        turns.append(Turn(*seen, values, moves, batch.players[numbers]))

        throws, searched = batch.throw_dice(generator), numbers
        if not len(numbers := batch.unfinished):
            return turns, batch
        bare = batch.init_trees(numbers, recipe.simulations, generator)
        if is_model(network):
            trees = bare
        else:
            subtrees = _nodes_after(trees, moves)
            for number, outcomes in throws.items():
                tree = searched.searchsorted(number)
                subtrees[tree] = _node_below(trees, subtrees[tree], outcomes)
            trees = with_subtrees(bare, trees, subtrees[batch.players[searched] != OVER])


def _random_moves(trees: TreeBatch, generator: np.random.Generator) -> Numbers:
    roots = trees.nodes[: len(trees.depths)]
    moves: Numbers = trees.nodes["move"][roots["first_child"] + generator.integers(roots["n_children"])]
    return moves


def _nodes_after(trees: TreeBatch, moves: Numbers) -> Numbers:
    """For each tree, the root's child by that tree's move."""
    roots, edges = root_edges(trees)
    nodes: Numbers = edges[trees.nodes["move"][edges] == moves[roots]]
    return nodes


def _node_below(trees: TreeBatch, node: int, moves: list[int]) -> int:
    """Where these moves lead from a node, or -1 if the search never listed one of them."""
    for move in moves:
        if not len(found := np.flatnonzero(trees.children(node)["move"] == move)):
            return -1
        node = int(trees.nodes["first_child"][node]) + int(found[0])
    return node
