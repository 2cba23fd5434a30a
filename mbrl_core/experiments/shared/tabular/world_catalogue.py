"""The tabular worlds that the pages offer, and how each is drawn."""

import functools
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from mbrl_core.mdp import MDP, check_mdp, is_possible
from mbrl_core.runtime.cache import cached
from mbrl_core.tape import Records
from mbrl_core.worlds.tabular.gymnasium_table import from_gymnasium
from mbrl_core.worlds.tabular.maze import ACTIONS, CLIFF, DYNA_MAZE, Maze
from mbrl_core.worlds.tabular.state_graph import state_graph

Stroke = tuple[int, str, float, tuple[int, ...]]  # after which real step, the brush, a reward's amount, the cells


class ListedMaze(NamedTuple):
    label: str
    maze: Maze | None  # None if the settings bring it
    slip: float = 0.0
    step_cost: float = 0.0
    strokes: tuple[Stroke, ...] = ()  # the world's own changes


def _barrier(row: str) -> Maze:
    return Maze(("........G", ".........", ".........", row, ".........", "...S....."))


_CLIFF_ROWS = (*["." * 12] * 3, "S" + "C" * 10 + "G")
_LAKE = Maze((".......", "..H.H..", "S..H..G", ".H...H.", "......."))
MAZES = {
    "dyna": ListedMaze("Dyna maze", DYNA_MAZE),
    "abg": ListedMaze("A, B and G", Maze(("S.G",))),
    "blocking": ListedMaze(
        "Blocking maze", _barrier("########."), strokes=((1000, "floor", 0, (27,)), (1000, "wall", 0, (35,)))
    ),
    "shortcut": ListedMaze("Shortcut maze", _barrier(".########"), strokes=((3000, "floor", 0, (35,)),)),
    "cliff": ListedMaze("Cliff", Maze(_CLIFF_ROWS, ((3, 11, 0.0),)), step_cost=1.0),
    "lake": ListedMaze("Slippery lake", _LAKE, slip=0.3),
    # Holes that cost nothing teach a learner nothing, and it may fall in a thousand times before it finds the goal.
    "costly-lake": ListedMaze(
        "Slippery lake, where a hole costs 1",
        _LAKE.painted(_LAKE.holds("H").nonzero()[0].tolist(), "", -1.0),
        slip=0.3,
    ),
    "ledge": ListedMaze("Slippery ledge", Maze(("S..H.", "..#..", "H..G.", "H..H.")), slip=0.3),
    # A few hundred random steps find this goal, and still leave many actions untried.
    "wide-goal": ListedMaze(
        "Slippery maze with a wide goal",
        Maze(("........G", "..#.....G", "S.#...#.G", "..#...#.G", "....#...G", "........G")),
        slip=0.3,
    ),
    "generated": ListedMaze("A generated maze", None),
    "custom": ListedMaze("Your own maze", None),
}
GYMNASIUM = {"frozen-lake": "FrozenLake-v1", "cliff-walking": "CliffWalking-v1", "taxi": "Taxi-v4"}
LABELS = {key: listed.label for key, listed in MAZES.items()} | GYMNASIUM


class Board(NamedTuple):
    """A world at one stage, and what the player needs to draw it."""

    mdp: MDP | None  # None while the maze lacks a start or a goal
    goals: frozenset[int]
    picture: dict[str, Any]
    without_slip: MDP | None  # the same world, if every move went where it was aimed

    def _is_outcome_of(self, actions: NDArray[Any], moves: Records) -> NDArray[np.bool_]:
        mdp = check_mdp(self.without_slip)
        pairs = moves["state"] * mdp.n_actions + actions
        return is_possible(mdp, pairs, moves["next_state"], moves["reward"], moves["terminated"])

    def slipped(self, moves: Records) -> NDArray[np.bool_]:
        """Which of these transitions came out otherwise than their action was aimed."""
        return ~self._is_outcome_of(moves["action"], moves)

    def fell(self, moves: Records) -> NDArray[np.bool_]:
        """Which of these transitions went over a cliff, which leads back to the start."""
        fell = np.zeros(len(moves), np.bool_)
        if CLIFF in self.picture["cells"]:
            is_cliff = np.pad(np.reshape(list(self.picture["cells"]), self.picture["shape"]) == CLIFF, 1)
            beside = is_cliff[:-2, 1:-1], is_cliff[1:-1, 2:], is_cliff[2:, 1:-1], is_cliff[1:-1, :-2]  # as ACTIONS go
            for action, has_cliff in enumerate(beside):
                fell |= has_cliff.ravel()[moves["state"]] & self._is_outcome_of(np.array(action), moves)
        return fell


def maze_picture(maze: Maze, actions: tuple[str, ...] = ACTIONS) -> dict[str, Any]:
    rewards = {row * maze.width + column: amount for row, column, amount in maze.rewards}
    return {"shape": maze.shape, "cells": "".join(maze.rows), "actions": actions, "rewards": rewards}


@cached
def maze_board(maze: Maze, slip: float, step_cost: float) -> Board:
    mdp = None if maze.missing() else maze.mdp(slip, step_cost)
    goals, picture = frozenset(maze.holds("G").nonzero()[0].tolist()), maze_picture(maze) | {"missing": maze.missing()}
    return Board(mdp, goals, picture, maze.mdp(0, step_cost) if mdp and slip else mdp)


@functools.cache
def gymnasium_board(world: str) -> Board:
    env: Any = gym.make(GYMNASIUM[world]).unwrapped
    mdp = from_gymnasium(env)
    if world == "taxi":
        return Board(mdp, frozenset(mdp.next_state[mdp.terminated].tolist()), _taxi_picture(env, mdp), mdp)
    if world == "frozen-lake":
        maze = Maze(tuple(b"".join(row).decode().replace("F", ".") for row in env.desc))
        picture = maze_picture(maze, ("left", "down", "right", "up"))
        without_slip = from_gymnasium(gym.make(GYMNASIUM[world], is_slippery=False).unwrapped)
    else:
        picture, without_slip = maze_picture(Maze(_CLIFF_ROWS)), mdp
    return Board(mdp, frozenset([picture["cells"].index("G")]), picture, without_slip)


def _taxi_picture(env: Any, mdp: MDP) -> dict[str, Any]:
    """Its graph is laid out as the 5x5 streets, once for each place of the passenger and each destination."""
    places, states = ["R", "G", "Y", "B", "taxi"], [tuple(env.decode(state)) for state in range(mdp.n_states)]
    goals = set(mdp.next_state[mdp.terminated].tolist())
    return {
        "shape": (24, 29),
        "cells": "".join("G" if state in goals else "." for state in range(mdp.n_states)),
        "actions": ("south", "north", "east", "west", "pick up", "drop off"),
        "rewards": {},
        "names": [f"({row},{column}) {places[at]}→{places[to]}" for row, column, at, to in states],
        "slots": [(6 * to + row + 1) * 29 + 6 * at + column for row, column, at, to in states],
        "labels": [(6 * to * 29 + 6 * at + 2, f"{places[at]} → {places[to]}") for to in range(4) for at in range(5)],
        "edges": [edge for edge in state_graph(mdp).edges if edge[0] != edge[1]],
    }
