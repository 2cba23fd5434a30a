"""AlphaGo Zero's search (Silver et al. 2017): the tree search of uct.py, with a network in two places.

    Repeat:
        Selection    From the root, follow the highest Q + U, where U = c P sqrt(N(s)) / (1 + N(s,a)),
                     to a node that has not been evaluated.
        Expansion    Give it an edge for every legal move.
        Evaluation   The policy head gives those edges their P. The value head stands in for a rollout.
        Backup       Add that value to N and Q along the path.

The leaves of all the trees in a batch go through the network in one call.
"""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.tape import NO_TAPE, SearchTape, note_evaluation
from mbrl_core.planning.search.tree import (
    TreeBatch,
    enlarged,
    has_room,
    leaf_of,
    list_moves,
    return_to_root,
    root_edges,
)
from mbrl_core.planning.search.uct import SearchConfig, back_up, select, simulate
from mbrl_core.planning.stretches import Work, completed
from mbrl_core.runtime.jit import index, inline, kernel
from mbrl_core.worlds.game import OVER, Features, Game, compiled_for, sign
from mbrl_core.worlds.games.features import n_features

NOISE_WEIGHT = 0.25


class Network(Protocol):
    def evaluate(self, features: Features) -> NDArray[np.float32]:
        """For each row, a logit for every move and then the value for the player to move."""


class Evaluator(NamedTuple):
    """A network, and how much of it the search uses."""

    network: Network
    uses_policy: bool = True  # if not, every legal move has the same prior
    value_weight: float = 1.0  # a leaf is worth this share of the value head, and the rest of a rollout


@inline
def _awaits_network(trees: TreeBatch, tree: int) -> bool:
    leaf = leaf_of(trees, tree)
    return leaf["player"] != OVER and leaf["n_children"] == 0


@kernel
def _descend(
    trees: TreeBatch,
    game: Any,
    config: SearchConfig,
    is_opening: bool,
    features: Features,
    leaves: Any,
    tape: SearchTape,
) -> int:
    """Selection and expansion. Fills a row of `features` and of `trees` for each new leaf, and counts them."""
    if not is_opening:
        select(trees, game, config, tape)
    count = 0
    for tree in range(len(trees.depths)):
        if is_opening:
            return_to_root(trees, tree)
        trees.leaf_values[tree] = 0.0
        if _awaits_network(trees, tree):
            list_moves(trees, game, tree)
            leaf_of(trees, tree)["n_untried"] = 0
            game.observe(trees.positions[tree], features[count])
            leaves[count] = tree
            count += 1
    return count


@inline
def _set_priors(trees: TreeBatch, leaf: Any, logits: NDArray[np.float32]) -> None:
    """A softmax over the legal moves alone."""
    first, highest, total = index(leaf["first_child"]), -math.inf, 0.0
    children = trees.nodes[first : first + leaf["n_children"]]
    for child in children:
        highest = max(highest, logits[child["move"]])
    for child in children:
        child["prior"] = math.exp(np.float32(logits[child["move"]] - highest))
        total += child["prior"]
    for child in children:
        child["prior"] /= total


@kernel
def _ascend(
    trees: TreeBatch, game: Any, use: tuple[bool, float], is_opening: bool, answers: Any, leaves: Any, tape: SearchTape
) -> None:
    """Take in the network's answers, and back them up."""
    uses_policy, value_weight = use
    for row in range(len(answers)):
        tree, leaf = leaves[row], leaf_of(trees, leaves[row])
        if uses_policy:
            _set_priors(trees, leaf, answers[row])
        value, rollout = sign(leaf["player"]) * answers[row, len(trees.moves)], trees.leaf_values[tree]
        trees.leaf_values[tree] = value_weight * value + (1 - value_weight) * rollout
        note_evaluation(tape, trees, value, rollout)
    if not is_opening:
        back_up(trees, game, tape)


_simulate = kernel(simulate)


def _iterate(
    trees: TreeBatch, game: Game, evaluator: Evaluator, c: float, times: int, opens: bool, tape: SearchTape
) -> Work[TreeBatch]:
    descend, ascend = compiled_for(game, _descend), compiled_for(game, _ascend)
    config, use = SearchConfig(float(c), uses_priors=True), (bool(evaluator.uses_policy), float(evaluator.value_weight))
    features, leaves = np.zeros((len(trees.depths), n_features(game)), np.float32), trees.depths.copy()
    no_answers = np.zeros((0, game.n_moves + 1), np.float32)
    for _ in range(times):
        trees = trees if has_room(trees) else enlarged(trees)
        count = descend(trees, game, config, opens, features, leaves, tape)
        if evaluator.value_weight < 1 and not opens:
            compiled_for(game, _simulate)(trees, game, False, tape)
        answers = evaluator.network.evaluate(features[:count]) if count else no_answers
        ascend(trees, game, use, opens, answers, leaves, tape)
        yield
    return trees


def expand_roots(trees: TreeBatch, game: Game, evaluator: Evaluator) -> TreeBatch:
    """Give each bare root its edges and their priors. That is not counted as a simulation."""
    return completed(_iterate(trees, game, evaluator, 0.0, 1, True, NO_TAPE))


def running_puct(trees: TreeBatch, game: Game, evaluator: Evaluator, c: float, simulations: int) -> Work[TreeBatch]:
    """As `run_puct`, with a pause after each simulation."""
    return _iterate(trees, game, evaluator, c, simulations, False, NO_TAPE)


def run_puct(
    trees: TreeBatch, game: Game, evaluator: Evaluator, c: float, simulations: int, tape: SearchTape = NO_TAPE
) -> TreeBatch:
    """Add so many simulations to each opened tree. Go on with the batch that is returned."""
    return completed(_iterate(trees, game, evaluator, c, simulations, False, tape))


def add_root_noise(trees: TreeBatch, concentration: float, generator: np.random.Generator) -> None:
    """Mix a Dirichlet draw into each opened root's priors. Only legal moves have edges, so only they get any."""
    roots, edges = root_edges(trees)
    draws = generator.gamma(concentration, size=len(edges)) + 1e-300
    priors = trees.nodes["prior"]
    priors[edges] = (1 - NOISE_WEIGHT) * priors[edges] + NOISE_WEIGHT * draws / np.bincount(roots, draws)[roots]
