"""A maze as a Gymnasium environment. The rules stay in the maze's MDP; this only adapts them."""

from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np

from mbrl_core import checks
from mbrl_core.formats.maze_text import read_maze
from mbrl_core.mdp import Outcome
from mbrl_core.worlds.tabular.maze import DYNA_MAZE, Maze


class MazeEnv(gym.Env[Any, Any]):
    """A maze whose observations are row * width + column. Actions are 0 up, 1 right, 2 down, 3 left."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, maze: Maze | str = DYNA_MAZE, slip: float = 0.0, step_cost: float = 0.0, render_mode: str | None = None
    ) -> None:
        self.maze = read_maze(maze) if isinstance(maze, str) else checks.instance("maze", maze, Maze, "a maze")
        self.mdp = self.maze.mdp(slip, step_cost)
        self.observation_space = gym.spaces.Discrete(self.mdp.n_states)
        self.action_space = gym.spaces.Discrete(self.mdp.n_actions)
        self.render_mode = render_mode
        self.initial_state_distrib = self.mdp.start_distribution()
        self.state = int(self.mdp.start_states[0])

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """The transition table, in the form of Gymnasium's own text environments."""
        actions = range(self.mdp.n_actions)
        return {s: {a: self.mdp.outcomes(s, a) for a in actions} for s in range(self.mdp.n_states)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = int(self.np_random.choice(self.mdp.start_states, p=self.mdp.start_probability))
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        action = checks.whole_number("action", np.asarray(action).item(), 0, self.mdp.n_actions - 1)
        # A large maze's P is slow to build, but once it exists it may have been changed.
        outcomes = self.P[self.state][action] if "P" in vars(self) else self.mdp.outcomes(self.state, action)
        drawn = self.np_random.choice(len(outcomes), p=[outcome[0] for outcome in outcomes])
        _, self.state, reward, terminated = outcomes[drawn]
        return self.state, reward, terminated, False, {}

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        row, column = divmod(self.state, self.maze.width)
        rows = list(self.maze.rows)
        rows[row] = f"{rows[row][:column]}@{rows[row][column + 1 :]}"
        return "\n".join(rows)
