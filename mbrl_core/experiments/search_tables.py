"""Turn a searched tree and its tape into tables that can be drawn by someone who does not know the rules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core.jit import kernel
from mbrl_core.planning.search_tape import SearchTape
from mbrl_core.planning.tree import Forest
from mbrl_core.tape import Records, table
from mbrl_core.worlds.game import BoardGame

DRAWN_NODES = 2500  # the most visited, besides those that the window itself touches

Rows = NDArray[np.int64]


@kernel
def _replay(game: Any, parents: Rows, moves: Rows, positions: Rows, boards: NDArray[np.uint8]) -> None:
    """Row 0 holds the root's position. Every other row is its parent's with one more move."""
    for row in range(len(parents)):
        if row > 0:
            for entry in range(positions.shape[1]):
                positions[row, entry] = positions[parents[row], entry]
            game.play(positions[row], moves[row])
        for cell in range(boards.shape[1]):
            boards[row, cell] = game.stone(positions[row], cell)


def _parents(nodes: Records) -> Rows:
    """Blocks of children were laid down one after another, following the root."""
    listed = np.flatnonzero(nodes["n_children"])
    listed = listed[np.argsort(nodes["first_child"][listed])]
    return np.concatenate([[0], np.repeat(listed, nodes["n_children"][listed])])


def _drawn_nodes(nodes: Records, tape: SearchTape) -> Rows:
    """A parent has more visits than any child, so whatever is kept hangs together."""
    visits = nodes["visits"]
    too_few = np.partition(visits, -DRAWN_NODES - 1)[-DRAWN_NODES - 1] if len(visits) > DRAWN_NODES else 0
    is_drawn = visits > too_few
    is_drawn[0] = is_drawn[tape.candidates.written()["node"]] = is_drawn[tape.backups.written()["node"]] = True
    return np.flatnonzero(is_drawn)


def search_tables(game: BoardGame, forest: Forest, keyframe: Records, tape: SearchTape) -> dict[str, Records]:
    """`keyframe` is the nodes as they stood before the tape began. Tables name a node by its row in "nodes"."""
    nodes = forest.nodes[: forest.n_nodes[0]]
    drawn = _drawn_nodes(nodes, tape)
    candidates, rollouts, backups = (log.written().copy() for log in tape)
    candidates["node"], backups["node"] = (drawn.searchsorted(candidates["node"]), drawn.searchsorted(backups["node"]))
    parents = drawn.searchsorted(_parents(nodes)[drawn])

    # A rollout is a chain of further rows that hangs from its leaf, which is the first node backed up.
    follows = len(drawn) + np.arange(len(rollouts)) - 1
    is_first = np.diff(rollouts["iteration"], prepend=0) > 0
    follows[is_first] = backups["node"][backups["iteration"].searchsorted(rollouts["iteration"][is_first])]
    all_parents = np.concatenate([parents, follows])
    all_moves = np.concatenate([nodes["move"][drawn], rollouts["move"]], dtype=np.int64)
    positions = np.tile(forest.root_positions[0], (len(all_parents), 1))
    boards = np.zeros((len(all_parents), game.shape[0] * game.shape[1]), np.uint8)
    _replay(game, all_parents, all_moves, positions, boards)
    changed_rows, changed_cells = np.nonzero(boards[len(drawn) :] != boards[follows])

    start = np.zeros(len(drawn), nodes.dtype)
    start[drawn < len(keyframe)] = keyframe[drawn[drawn < len(keyframe)]]
    return {
        "nodes": table(
            id=drawn,
            parent=parents,
            move=nodes["move"][drawn],
            player=nodes["player"][drawn],
            visits=start["visits"],
            value=start["value"],
        ),
        "boards": table(stone=boards[: len(drawn)].ravel()),
        "candidates": candidates,
        "rollouts": rollouts,
        "changes": table(
            rollout=changed_rows, cell=changed_cells, stone=boards[len(drawn) + changed_rows, changed_cells]
        ),
        "backups": backups,
    }
