"""Row across a river to a landing. A boat that only drifts about near its mooring never meets the current."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mbrl_core.worlds.control.env_calls import refuse_rendering

MOORING, LANDING = (-0.85, 0.0), (0.85, 0.0)
SPEED, GUSTS = 0.08, 0.006  # a step's reach along each axis, and the standard deviation of its noise


def current(x: Any) -> Any:
    """How far a step carries the boat downstream. In midstream the oars can barely make that up."""
    return 0.075 / (1 + ((x - 0.2) / 0.42) ** 6)


def rowed(x: Any, y: Any, across: Any, up: Any) -> tuple[Any, Any]:
    return x + SPEED * across, y + SPEED * up - current(x)


def reward_at(x: Any, y: Any) -> Any:
    return -(((x - LANDING[0]) ** 2 + (y - LANDING[1]) ** 2 + 1e-9) ** 0.5)


class RiverEnv(gymnasium.Env[NDArray[np.float32], NDArray[np.float32]]):
    def __init__(self, render_mode: None = None) -> None:
        refuse_rendering(render_mode)
        self.observation_space = gymnasium.spaces.Box(-10, 10, (2,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self._place = np.add(MOORING, self.np_random.uniform(-0.05, 0.05, 2))
        return self._place.astype(np.float32), {}

    def step(self, action: NDArray[np.float32]) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        moved = rowed(*self._place, *np.clip(action, -1, 1)) + self.np_random.normal(0, GUSTS, 2)
        self._place = np.clip(moved, -10, 10)
        return self._place.astype(np.float32), float(reward_at(*self._place)), False, False, {}
