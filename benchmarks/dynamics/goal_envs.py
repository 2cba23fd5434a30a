"""Small noisy worlds whose bounds say nothing of where to look, and whose rewards do not point to the goal."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Step = tuple[Array, float, bool, bool, dict[str, Any]]


class Point(gymnasium.Env[Array, Array]):
    """It starts 1 from the origin in any direction, and pays -1 a step until it is within 0.3. The best is about -4."""

    observation_space, action_space = gymnasium.spaces.Box(-100, 100, (2,)), gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        angle = self.np_random.uniform(0, 2 * np.pi)
        self.place = np.array([np.cos(angle), np.sin(angle)])
        return self.place.astype(np.float32), {}

    def step(self, action: Array) -> Step:
        self.place += 0.2 * action + self.np_random.normal(0, 0.02, 2)
        return self.place.astype(np.float32), -1.0, bool(np.hypot(*self.place) < 0.3), False, {}


class Ledge(gymnasium.Env[Array, np.int64]):
    """A puck with momentum and no bounds. Leaving a ledge 2 wide ends it with -1, and passing x = 3 with +1."""

    observation_space, action_space = gymnasium.spaces.Box(-np.inf, np.inf, (4,)), gymnasium.spaces.Discrete(4)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = np.append(self.np_random.uniform(-0.3, 0.3, 2), [0, 0])
        return self.state.astype(np.float32), {}

    def step(self, action: np.int64) -> Step:
        push = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])[action]
        self.state[2:] = 0.9 * self.state[2:] + 0.02 * push + self.np_random.normal(0, 0.005, 2)
        self.state[:2] += self.state[2:]
        x, y = self.state[:2]
        reward = -1.0 if abs(y) > 1 or x < -1 else float(x > 3)
        return self.state.astype(np.float32), reward, reward != 0, False, {}


gymnasium.register("Point-v0", "benchmarks.dynamics.goal_envs:Point", max_episode_steps=40)
gymnasium.register("Ledge-v0", "benchmarks.dynamics.goal_envs:Ledge", max_episode_steps=100)
