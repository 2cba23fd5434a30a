"""Model-based reinforcement learning, small enough to read and fast enough to watch."""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from mbrl_core.agents.arena import arena
from mbrl_core.agents.checking.check import check
from mbrl_core.agents.planner import Planner
from mbrl_core.agents.pretrained import pretrained
from mbrl_core.agents.self_play.recipe import MuZeroRecipe, Recipe
from mbrl_core.agents.tabular.compare import compare
from mbrl_core.agents.tabular.dyna_q import dyna_q
from mbrl_core.agents.tabular.learn import learn
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.experiments.saved import experiment, open_experiment
from mbrl_core.formats.columns import as_csv
from mbrl_core.formats.maze_text import read_maze
from mbrl_core.formats.number_table import read_table
from mbrl_core.formats.sgf import read_sgf
from mbrl_core.mdp import MDP
from mbrl_core.planning.dp.policy_iteration import evaluate_policy, policy_iteration
from mbrl_core.planning.dp.value_iteration import value_iteration
from mbrl_core.planning.search.mcts import mcts
from mbrl_core.planning.search.minimax import minimax
from mbrl_core.planning.search.rollout import rollout
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.worlds.games.connect_four import ConnectFour
from mbrl_core.worlds.games.go import Go
from mbrl_core.worlds.games.open_spiel import from_openspiel
from mbrl_core.worlds.games.table_game import as_game
from mbrl_core.worlds.games.tic_tac_toe import TicTacToe
from mbrl_core.worlds.tabular.gymnasium_table import from_gymnasium
from mbrl_core.worlds.tabular.maze import DYNA_MAZE, Maze
from mbrl_core.worlds.tabular.maze_generator import generate_maze
from mbrl_core.worlds.tabular.state_graph import state_graph

if TYPE_CHECKING:
    from mbrl_core.agents.control.learn_from_pixels import learn_from_pixels
    from mbrl_core.agents.control.learn_offline import learn_offline
    from mbrl_core.agents.control.pets import learn_control
    from mbrl_core.agents.control.read_log import read_log
    from mbrl_core.agents.imagination.learn_policy import learn_policy
    from mbrl_core.agents.load_agent import load_agent
    from mbrl_core.agents.self_play.alphazero import alphazero
    from mbrl_core.agents.self_play.checkpoints import load_network
    from mbrl_core.agents.self_play.muzero import muzero
    from mbrl_core.models.regression.ensemble import BootstrapEnsemble, GaussianNetwork
    from mbrl_core.models.regression.gaussian_process import GaussianProcess
    from mbrl_core.models.regression.laplace import LaplaceNetwork
    from mbrl_core.notebook.watch import watch

__all__ = [
    "DYNA_MAZE",
    "MDP",
    "BootstrapEnsemble",
    "ConnectFour",
    "GaussianNetwork",
    "GaussianProcess",
    "Go",
    "LaplaceNetwork",
    "Learner",
    "Maze",
    "MuZeroRecipe",
    "Planner",
    "Planning",
    "Recipe",
    "TicTacToe",
    "alphazero",
    "arena",
    "as_csv",
    "as_game",
    "check",
    "compare",
    "dyna_q",
    "evaluate_policy",
    "experiment",
    "from_gymnasium",
    "from_openspiel",
    "generate_maze",
    "learn",
    "learn_control",
    "learn_from_pixels",
    "learn_offline",
    "learn_policy",
    "load_agent",
    "load_network",
    "mcts",
    "minimax",
    "muzero",
    "open_experiment",
    "policy_iteration",
    "pretrained",
    "read_log",
    "read_maze",
    "read_sgf",
    "read_table",
    "rollout",
    "state_graph",
    "value_iteration",
    "watch",
]

gymnasium.register("mbrl/Maze-v0", entry_point="mbrl_core.worlds.tabular.maze_env:MazeEnv")
gymnasium.register("mbrl/Reef-v0", entry_point="mbrl_core.worlds.control.reef:ReefEnv", max_episode_steps=80)
gymnasium.register("mbrl/River-v0", entry_point="mbrl_core.worlds.control.river:RiverEnv", max_episode_steps=50)
gymnasium.register(
    "mbrl/PixelPendulum-v0",
    entry_point="mbrl_core.worlds.control.pixel_pendulum:PixelPendulumEnv",
    max_episode_steps=200,
)

# Importing torch takes over a second and 170 MB, and SciPy half a second, so they wait until one of these is asked for.
_ON_FIRST_USE = {
    "BootstrapEnsemble": "models.regression.ensemble",
    "GaussianNetwork": "models.regression.ensemble",
    "GaussianProcess": "models.regression.gaussian_process",
    "LaplaceNetwork": "models.regression.laplace",
    "alphazero": "agents.self_play.alphazero",
    "learn_control": "agents.control.pets",
    "learn_from_pixels": "agents.control.learn_from_pixels",
    "learn_offline": "agents.control.learn_offline",
    "learn_policy": "agents.imagination.learn_policy",
    "load_agent": "agents.load_agent",
    "read_log": "agents.control.read_log",
    "load_network": "agents.self_play.checkpoints",
    "muzero": "agents.self_play.muzero",
    "watch": "notebook.watch",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
