"""AlphaGo Zero's search (Silver et al. 2017): the tree search of mcts.py, with a network in two places.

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

from mbrl_core.planning.search.mcts import Tactics, back_up, select, simulate
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape, note_evaluation
from mbrl_core.planning.search.tree import Forest, enlarged, has_room, leaf_of, list_moves, return_to_root, root_edges
from mbrl_core.planning.stretches import Work, completed
from mbrl_core.runtime.jit import index, inline, kernel
from mbrl_core.worlds.game import OVER, Features, Game, compiled_for, sign
from mbrl_core.worlds.games.features import n_features

NOISE_WEIGHT = 0.25


class Evaluator(Protocol):
    def evaluate(self, features: Features) -> NDArray[np.float32]:
        """For each row, a logit for every move and then the value for the player to move."""


class Guide(NamedTuple):
    """A network, and how much of it the search uses."""

    network: Evaluator
    uses_policy: bool = True  # if not, every legal move has the same prior
    trust: float = 1.0  # a leaf is worth this share of the value head, and the rest of a rollout


@inline
def _awaits_network(forest: Forest, tree: int) -> bool:
    leaf = leaf_of(forest, tree)
    return leaf["player"] != OVER and leaf["n_children"] == 0


@kernel
def _descend(
    forest: Forest, game: Any, tactics: Tactics, is_opening: bool, features: Features, trees: Any, tape: SearchTape
) -> int:
    """Selection and expansion. Fills a row of `features` and of `trees` for each new leaf, and counts them."""
    if not is_opening:
        select(forest, game, tactics, tape)
    count = 0
    for tree in range(len(forest.depths)):
        if is_opening:
            return_to_root(forest, tree)
        forest.leaf_values[tree] = 0.0
        if _awaits_network(forest, tree):
            list_moves(forest, game, tree)
            leaf_of(forest, tree)["n_untried"] = 0
            game.observe(forest.positions[tree], features[count])
            trees[count] = tree
            count += 1
    return count


@inline
def _set_priors(forest: Forest, leaf: Any, logits: NDArray[np.float32]) -> None:
    """A softmax over the legal moves alone."""
    first, highest, total = index(leaf["first_child"]), -math.inf, 0.0
    children = forest.nodes[first : first + leaf["n_children"]]
    for child in children:
        highest = max(highest, logits[child["move"]])
    for child in children:
        child["prior"] = math.exp(np.float32(logits[child["move"]] - highest))
        total += child["prior"]
    for child in children:
        child["prior"] /= total


@kernel
def _ascend(
    forest: Forest, game: Any, use: tuple[bool, float], is_opening: bool, answers: Any, trees: Any, tape: SearchTape
) -> None:
    """Take in the network's answers, and back them up."""
    uses_policy, trust = use
    for row in range(len(answers)):
        tree, leaf = trees[row], leaf_of(forest, trees[row])
        if uses_policy:
            _set_priors(forest, leaf, answers[row])
        value, rollout = sign(leaf["player"]) * answers[row, len(forest.moves)], forest.leaf_values[tree]
        forest.leaf_values[tree] = trust * value + (1 - trust) * rollout
        note_evaluation(tape, forest, value, rollout)
    if not is_opening:
        back_up(forest, game, tape)


_simulate = kernel(simulate)


def _iterate(
    forest: Forest, game: Game, guide: Guide, c: float, times: int, opens: bool, tape: SearchTape
) -> Work[Forest]:
    descend, ascend = compiled_for(game, _descend), compiled_for(game, _ascend)
    tactics, use = Tactics(float(c), uses_priors=True), (bool(guide.uses_policy), float(guide.trust))
    features, trees = np.zeros((len(forest.depths), n_features(game)), np.float32), forest.depths.copy()
    no_answers = np.zeros((0, game.n_moves + 1), np.float32)
    for _ in range(times):
        forest = forest if has_room(forest) else enlarged(forest)
        count = descend(forest, game, tactics, opens, features, trees, tape)
        if guide.trust < 1 and not opens:
            compiled_for(game, _simulate)(forest, game, False, tape)
        answers = guide.network.evaluate(features[:count]) if count else no_answers
        ascend(forest, game, use, opens, answers, trees, tape)
        yield
    return forest


def open_roots(forest: Forest, game: Game, guide: Guide) -> Forest:
    """Give each bare root its edges and their priors. That is not counted as a simulation."""
    return completed(_iterate(forest, game, guide, 0.0, 1, True, NO_TAPE))


def growing_guided(forest: Forest, game: Game, guide: Guide, c: float, simulations: int) -> Work[Forest]:
    """As `grow_guided`, with a pause after each simulation."""
    return _iterate(forest, game, guide, c, simulations, False, NO_TAPE)


def grow_guided(
    forest: Forest, game: Game, guide: Guide, c: float, simulations: int, tape: SearchTape = NO_TAPE
) -> Forest:
    """Add so many simulations to each opened tree. Go on with the forest that is returned."""
    return completed(_iterate(forest, game, guide, c, simulations, False, tape))


def add_root_noise(forest: Forest, concentration: float, generator: np.random.Generator) -> None:
    """Mix a Dirichlet draw into each opened root's priors. Only legal moves have edges, so only they get any."""
    trees, edges = root_edges(forest)
    draws = generator.gamma(concentration, size=len(edges)) + 1e-300
    priors = forest.nodes["prior"]
    priors[edges] = (1 - NOISE_WEIGHT) * priors[edges] + NOISE_WEIGHT * draws / np.bincount(trees, draws)[trees]
