"""Random mazes."""

import networkx as nx
import numpy as np

from mbrl_core import checks
from mbrl_core.worlds.tabular.maze import FLOOR, GOAL, MAX_SIDE, START, WALL, Maze


def generate_maze(height: int, width: int, loops: float = 0.15, seed: int = 0) -> Maze:
    """A random spanning tree of corridors, with the share `loops` of the other walls opened as well.

    The start is at the top left and the goal, always within reach, at the bottom right.
    """
    height, width = checks.whole_number("height", height, 2, MAX_SIDE), checks.whole_number("width", width, 2, MAX_SIDE)
    loops, generator = checks.number("loops", loops, 0, 1), np.random.default_rng(checks.seed(seed))
    rooms = nx.grid_2d_graph(range(0, height, 2), range(0, width, 2))
    doors = list(rooms.edges)
    nx.set_edge_attributes(rooms, dict(zip(doors, generator.random(len(doors)).tolist(), strict=True)), "weight")
    opened = [*nx.minimum_spanning_edges(rooms, data=False), *(door for door in doors if generator.random() < loops)]
    cells = np.full((height, width), WALL)
    cells[::2, ::2] = FLOOR
    for (row, column), (other_row, other_column) in opened:
        cells[(row + other_row) // 2, (column + other_column) // 2] = FLOOR
    # An even side has one line beyond the last rooms, which repeats theirs.
    cells = cells[np.minimum(np.arange(height), (height - 1) // 2 * 2)][
        :, np.minimum(np.arange(width), (width - 1) // 2 * 2)
    ]
    cells[0, 0], cells[-1, -1] = START, GOAL
    return Maze(tuple("".join(row) for row in cells))
