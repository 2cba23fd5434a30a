"""Fish beside a reef in a gusty wind. The catch is best at its very edge, and the rocks cost ten such catches.

On average the wind does nothing, so a plan that follows the mean sees no danger in fishing at the edge.
"""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mbrl_core.worlds.control.env_calls import refuse_rendering

MOORING, CENTRE, RADIUS = (-0.7, 0.0), (0.55, 0.0), 0.55
SPEED, GUSTS = 0.12, 0.05  # a step's reach along each axis, and the standard deviation of its noise
DAMAGE = 10.0


def rowed(x: Any, y: Any, east: Any, north: Any) -> tuple[Any, Any]:
    return x + SPEED * east, y + SPEED * north


def clearance(x: Any, y: Any) -> Any:
    """The distance from the rocks, which is negative on them."""
    return ((x - CENTRE[0]) ** 2 + (y - CENTRE[1]) ** 2 + 1e-9) ** 0.5 - RADIUS


def reward_at(x: Any, y: Any) -> Any:
    gap = clearance(x, y)
    return (gap >= 0) * (1 - gap) - (gap < 0) * DAMAGE


class ReefEnv(gymnasium.Env[NDArray[np.float32], NDArray[np.float32]]):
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
