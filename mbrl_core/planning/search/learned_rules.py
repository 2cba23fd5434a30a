"""MuZero's way to step (Schrittwieser et al. 2020): below the root, a learned model takes the place of the rules.

    At the root    The rules list the legal moves. The representation function turns the position into a hidden state.
    Below it       Every move is allowed, the players take turns, and no game ends.
                   The dynamics function turns the parent's hidden state and the move into the leaf's.
    At both        The prediction function gives priors and a value from the hidden state.

All else is puct.py's.
"""

from typing import Any, NamedTuple, Protocol, TypeIs

import numpy as np
from numpy.typing import NDArray

from mbrl_core.planning.search.tree import HiddenStates, TreeBatch, leaf_of
from mbrl_core.runtime.jit import index, inline, kernel
from mbrl_core.worlds.game import Features, Game, Moves, Position

# Below the root a move counts as lost until it is tried, as in the paper. Were it 0, as at the root, a player who is
# behind would try every illegal move, however low its prior, and those are moves that training never shows the model.
UNVISITED_VALUE = -1.0

_PLAYER, _DEPTH = 0, 1

type Numbers = NDArray[np.int64]


class LearnedModel(Protocol):
    def representation(self, features: Features) -> HiddenStates: ...

    def dynamics(self, hidden: HiddenStates, moves: Numbers) -> HiddenStates: ...

    def prediction(self, hidden: HiddenStates) -> NDArray[np.float32]:
        """For each row, a logit for every move and then the value for the player to move."""


def is_model(network: Any) -> TypeIs[LearnedModel]:
    return hasattr(network, "dynamics")


class LearnedRules(NamedTuple):
    """All that the search knows of a game below the root. A position is only who is to move, and the depth."""

    n_moves: int
    max_length: int  # a leaf that is so deep gets no moves

    def start(self) -> Position:
        return np.zeros(2, np.int64)

    def player(self, position: Position) -> int:
        return position[_PLAYER]

    def legal_moves(self, position: Position, moves: Moves) -> int:
        for move in range(self.n_moves):
            moves[move] = move
        return self.n_moves if position[_DEPTH] < self.max_length else 0

    def play(self, position: Position, move: int) -> float:
        position[_PLAYER] = 1 - position[_PLAYER]
        position[_DEPTH] += 1
        return 0.0


def without_rules(trees: TreeBatch, game: Game) -> tuple[TreeBatch, LearnedRules]:
    """The same trees, with nothing left of their positions but who is to move."""
    roots = np.zeros((len(trees.depths), 2), np.int64)
    roots[:, _PLAYER] = trees.nodes["player"][: len(roots)]
    rules = LearnedRules(int(game.n_moves), int(game.max_length))
    return trees._replace(root_positions=roots, positions=roots.copy()), rules


@inline
def _row(trees: TreeBatch, node: int) -> int:
    """Where an expanded node keeps its hidden state.

    A node's own number would leave most rows empty. Below the roots each has an edge for every move, so the place of
    those edges numbers the expanded nodes alone.
    """
    n_trees = len(trees.depths)
    return node if node < n_trees else n_trees + index(trees.nodes[node]["first_child"]) // len(trees.moves)


def with_room_for_states(trees: TreeBatch) -> TreeBatch:
    """A row of hidden state for every node that the pool has room to expand."""
    held, size = trees.hidden_states.shape
    if held >= (needed := len(trees.depths) + len(trees.nodes) // len(trees.moves) + 1):
        return trees
    states = np.zeros((needed, size), np.float32)
    states[:held] = trees.hidden_states
    return trees._replace(hidden_states=states)


@kernel
def _fetch_parents(trees: TreeBatch, hidden: HiddenStates, moves: Numbers) -> None:
    """For each tree's leaf, its parent's hidden state and the move from there."""
    for tree in range(len(trees.depths)):
        state = trees.hidden_states[_row(trees, index(trees.paths[tree, trees.depths[tree] - 1]))]
        for number in range(len(state)):
            hidden[tree, number] = state[number]
        moves[tree] = leaf_of(trees, tree)["move"]


@kernel
def _store_leaves(trees: TreeBatch, hidden: HiddenStates) -> None:
    """Each leaf that has edges keeps its hidden state, and those edges start as unvisited."""
    for tree in range(len(trees.depths)):
        leaf = leaf_of(trees, tree)
        if leaf["n_children"]:
            state = trees.hidden_states[_row(trees, index(trees.paths[tree, trees.depths[tree]]))]
            for number in range(len(state)):
                state[number] = hidden[tree, number]
            for edge in range(leaf["n_children"]):
                trees.nodes[index(leaf["first_child"]) + edge]["value"] = UNVISITED_VALUE


def leaf_states(trees: TreeBatch, model: LearnedModel) -> HiddenStates:
    """The hidden state of every tree's new leaf. A root has its own already, and any other is made and stored."""
    roots = trees.hidden_states[: len(trees.depths)]
    if not trees.depths.any():
        return roots
    parents, moves = np.empty_like(roots), np.empty_like(trees.depths)
    _fetch_parents(trees, parents, moves)
    _store_leaves(trees, hidden := model.dynamics(parents, moves))
    return hidden
