"""PUCT, AlphaGo Zero's search (Silver et al. 2017): the tree search of uct.py, with a network in two places.

    Repeat:
        Selection    From the root, follow the highest Q + U, where U = c P sqrt(N(s)) / (1 + N(s,a)),
                     to a node that has not been evaluated.
        Expansion    Give it an edge for every legal move.
        Evaluation   The policy head gives those edges their P. The value head stands in for a rollout.
        Backup       Add that value to N and Q along the path.

A chance node is never evaluated: the descent goes on to an outcome, drawn by its probability.
The leaves of all the trees in a batch go through the network in one call.
With a learned model for a network this is MuZero's search, which steps as learned_rules.py says.
"""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.config import NO_FUNCTIONS, OwnFunctions, SearchConfig
from mbrl_core.planning.search.learned_rules import (
    LearnedRules,
    is_model,
    leaf_states,
    with_room_for_states,
    without_rules,
)
from mbrl_core.planning.search.selection import child_by_chance
from mbrl_core.planning.search.tape import NO_TAPE, SearchTape, iteration_of, note_evaluation
from mbrl_core.planning.search.tree import (
    TreeBatch,
    descend,
    enlarged,
    has_room,
    leaf_of,
    list_moves,
    return_to_root,
    root_edges,
)
from mbrl_core.planning.search.uct import back_up, select, simulate
from mbrl_core.runtime.chunks import Progress, Work, completed
from mbrl_core.runtime.jit import index, inline, kernel
from mbrl_core.worlds.game import CHANCE, OVER, Features, Game, compiled_for, sign
from mbrl_core.worlds.games.features import n_features

NOISE_WEIGHT = 0.25

Outputs = NDArray[np.float32]  # of a network: (leaves, moves + 1)
TreeNumbers = NDArray[np.int64]


class Network(Protocol):
    def evaluate(self, features: Features) -> Outputs:
        """For each row, a logit for every move and then the value for the player to move."""


class Evaluator(NamedTuple):
    """A network, and how much of it the search uses."""

    network: Network | OwnFunctions  # or the user's evaluator, which serves a batch of one tree
    uses_policy: bool = True  # if not, every legal move has the same prior
    value_weight: float = 1.0  # a leaf is worth this share of the value head, and the rest of a rollout


@inline
def pass_chance(trees: TreeBatch, game: Any) -> bool:
    """Take each leaf at which chance is to move one step further. Returns whether there was any."""
    has_passed = False
    for tree in range(len(trees.depths)):
        leaf = leaf_of(trees, tree)
        if leaf["player"] == CHANCE:
            list_moves(trees, game, tree)
            descend(trees, game, tree, child_by_chance(trees, leaf, tree))
            has_passed = True
    return has_passed


@inline
def expand(trees: TreeBatch, game: Any, features: Features, waiting: TreeNumbers) -> int:
    """Give each new leaf its edges, a row of `features` and its tree's number in `waiting`. Returns how many."""
    count = 0
    for tree in range(len(trees.depths)):
        leaf = leaf_of(trees, tree)
        trees.leaf_values[tree] = 0.0
        if leaf["player"] != OVER and leaf["n_children"] == 0:
            list_moves(trees, game, tree)
            leaf["n_untried"] = 0
            if features.shape[1]:
                game.observe(trees.positions[tree], features[count])
            waiting[count] = tree
            count += 1
    return count


@inline
def set_priors(trees: TreeBatch, outputs: Outputs, waiting: TreeNumbers) -> None:
    """P is a softmax of the policy head, over the legal moves alone."""
    for row in range(len(outputs)):
        leaf, logits = leaf_of(trees, waiting[row]), outputs[row]
        first, highest, total = index(leaf["first_child"]), -math.inf, 0.0
        children = trees.nodes[first : first + leaf["n_children"]]
        for child in children:
            highest = max(highest, logits[child["move"]])
        for child in children:
            child["prior"] = math.exp(np.float32(logits[child["move"]] - highest))
            total += child["prior"]
        for child in children:
            child["prior"] /= total


@inline
def set_values(trees: TreeBatch, outputs: Outputs, waiting: TreeNumbers, value_weight: float, tape: SearchTape) -> None:
    """A leaf's value is a mix of the value head and its rollout, for the first player."""
    for row in range(len(outputs)):
        tree = waiting[row]
        value = sign(leaf_of(trees, tree)["player"]) * outputs[row, len(trees.moves)]
        rollout = trees.leaf_values[tree]
        trees.leaf_values[tree] = value_weight * value + (1 - value_weight) * rollout
        note_evaluation(tape, trees, value, rollout)


# A kernel cannot call the network, and a call costs more than a phase. So a simulation is two kernels, one each side.
@kernel
def _select_and_expand(
    trees: TreeBatch, game: Any, config: SearchConfig, features: Features, waiting: TreeNumbers, tape: SearchTape
) -> int:
    """Returns -1 instead if a leaf is chance's, since passing it may need more room."""
    select(trees, game, config, tape)
    for tree in range(len(trees.depths)):
        if leaf_of(trees, tree)["player"] == CHANCE:
            return -1
    return expand(trees, game, features, waiting)


@kernel
def _pass_chance_or_expand(trees: TreeBatch, game: Any, features: Features, waiting: TreeNumbers) -> int:
    return -1 if pass_chance(trees, game) else expand(trees, game, features, waiting)


@kernel
def _evaluate_and_back_up(
    trees: TreeBatch,
    game: Any,
    outputs: Outputs,
    waiting: TreeNumbers,
    uses_policy: bool,
    value_weight: float,
    tape: SearchTape,
) -> None:
    if uses_policy:
        set_priors(trees, outputs, waiting)
    set_values(trees, outputs, waiting, value_weight, tape)
    back_up(trees, game, tape)


@kernel
def _expand_roots(trees: TreeBatch, game: Any, features: Features, waiting: TreeNumbers) -> int:
    for tree in range(len(trees.depths)):
        return_to_root(trees, tree)
    return expand(trees, game, features, waiting)


_simulate, _set_priors = kernel(simulate), kernel(set_priors)


def _leaf_buffers(trees: TreeBatch, game: Game, evaluator: Evaluator) -> tuple[Features, TreeNumbers]:
    sees_nothing = isinstance(evaluator.network, OwnFunctions) or isinstance(game, LearnedRules)
    width = 0 if sees_nothing else n_features(game)
    return np.zeros((len(trees.depths), width), np.float32), np.zeros_like(trees.depths)


def _outputs(evaluator: Evaluator, trees: TreeBatch, game: Game, features: Features) -> Outputs:
    if isinstance(evaluator.network, OwnFunctions):
        iteration = int(iteration_of(trees)) if trees.depths[0] else 0
        return evaluator.network.outputs(game, trees.positions[0], iteration)
    if is_model(evaluator.network):
        return evaluator.network.prediction(leaf_states(trees, evaluator.network))
    return evaluator.network.evaluate(features)


def running_puct(
    trees: TreeBatch,
    game: Game,
    evaluator: Evaluator,
    c: float,
    simulations: int,
    tape: SearchTape = NO_TAPE,
    own: OwnFunctions = NO_FUNCTIONS,
) -> Work[TreeBatch]:
    """As `run_puct`, with a pause after each simulation."""
    if not is_model(evaluator.network):
        return (yield from _simulations(trees, game, evaluator, c, simulations, tape, own))
    searched = yield from _simulations(*without_rules(trees, game), evaluator, c, simulations, tape, own)
    return searched._replace(root_positions=trees.root_positions, positions=trees.positions)


def _simulations(
    trees: TreeBatch, game: Game, evaluator: Evaluator, c: float, simulations: int, tape: SearchTape, own: OwnFunctions
) -> Work[TreeBatch]:
    select_and_expand = compiled_for(game, _select_and_expand)
    evaluate_and_back_up = compiled_for(game, _evaluate_and_back_up)
    uses_policy, value_weight = bool(evaluator.uses_policy), float(evaluator.value_weight)
    features, waiting = _leaf_buffers(trees, game, evaluator)
    no_outputs = np.zeros((0, game.n_moves + 1), np.float32)
    with own.lent_to(SearchConfig(float(c), uses_priors=True), game) as config:
        for done in range(1, simulations + 1):
            trees = trees if has_room(trees) else enlarged(trees)
            trees = with_room_for_states(trees) if isinstance(game, LearnedRules) else trees
            count = select_and_expand(trees, game, config, features, waiting, tape)
            while count < 0:
                trees = trees if has_room(trees) else enlarged(trees)
                count = compiled_for(game, _pass_chance_or_expand)(trees, game, features, waiting)
            if value_weight < 1:
                compiled_for(game, _simulate)(trees, game, config, tape)
            outputs = _outputs(evaluator, trees, game, features[:count]) if count else no_outputs
            evaluate_and_back_up(trees, game, outputs, waiting, uses_policy, value_weight, tape)
            yield Progress(done / simulations)
    return trees


def run_puct(
    trees: TreeBatch,
    game: Game,
    evaluator: Evaluator,
    c: float,
    simulations: int,
    tape: SearchTape = NO_TAPE,
    own: OwnFunctions = NO_FUNCTIONS,
) -> TreeBatch:
    """Add so many simulations to each tree, whose root must be expanded. Go on with the batch that is returned."""
    return completed(running_puct(trees, game, evaluator, c, simulations, tape, own))


def expand_roots(trees: TreeBatch, game: Game, evaluator: Evaluator) -> TreeBatch:
    """Give each bare root its edges and their priors. That is not counted as a simulation."""
    trees = trees if has_room(trees) else enlarged(trees)
    features, waiting = _leaf_buffers(trees, game, evaluator)
    count = compiled_for(game, _expand_roots)(trees, game, features, waiting)
    if count and is_model(evaluator.network):
        trees = trees._replace(hidden_states=evaluator.network.representation(features))
    if count and evaluator.uses_policy:
        _set_priors(trees, _outputs(evaluator, trees, game, features[:count]), waiting)
    return trees


def add_root_noise(trees: TreeBatch, concentration: float, generator: np.random.Generator) -> None:
    """Mix a Dirichlet draw into each expanded root's priors. Only legal moves have edges, so only they get any."""
    roots, edges = root_edges(trees)
    draws = generator.gamma(concentration, size=len(edges)) + 1e-300
    priors = trees.nodes["prior"]
    priors[edges] = (1 - NOISE_WEIGHT) * priors[edges] + NOISE_WEIGHT * draws / np.bincount(roots, draws)[roots]
