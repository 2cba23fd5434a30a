"""Model-based reinforcement learning, small enough to read and fast enough to watch."""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from mbrl_core.agents.dyna_q import dyna_q
from mbrl_core.mdp import MDP
from mbrl_core.planning.dp import value_iteration
from mbrl_core.planning.mcts import mcts
from mbrl_core.worlds.connect_four import ConnectFour
from mbrl_core.worlds.maze import DYNA_MAZE, Maze
from mbrl_core.worlds.maze_text import read_maze
from mbrl_core.worlds.tic_tac_toe import TicTacToe

if TYPE_CHECKING:
    from mbrl_core.models.ensemble import BootstrapEnsemble

__all__ = [
    "DYNA_MAZE",
    "MDP",
    "BootstrapEnsemble",
    "ConnectFour",
    "Maze",
    "TicTacToe",
    "dyna_q",
    "mcts",
    "read_maze",
    "value_iteration",
]

gymnasium.register("mbrl/Maze-v0", entry_point="mbrl_core.worlds.maze_env:MazeEnv")

# Importing torch takes over a second and 170 MB, so it waits until one of these is asked for.
_NEEDS_TORCH = {"BootstrapEnsemble": "mbrl_core.models.ensemble"}


def __getattr__(name: str) -> Any:
    if name not in _NEEDS_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_NEEDS_TORCH[name]), name)
