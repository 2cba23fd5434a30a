"""A rowing boat on a plane, in gusts. The river and the reef give it their own waters and rewards."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mbrl_core.worlds.control.env_calls import refuse_rendering


class BoatEnv(gymnasium.Env[NDArray[np.float32], NDArray[np.float32]]):
    mooring: tuple[float, float]
    gusts: float  # the standard deviation of a step's noise
    rowed: Callable[..., tuple[Any, Any]]  # from a place and an action to the next place
    reward_at: Callable[..., Any]

    def __init__(self, render_mode: None = None) -> None:
        refuse_rendering(render_mode)
        self.observation_space = gymnasium.spaces.Box(-10, 10, (2,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self._place = np.add(self.mooring, self.np_random.uniform(-0.05, 0.05, 2))
        return self._place.astype(np.float32), {}

    def step(self, action: NDArray[np.float32]) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        moved = self.rowed(*self._place, *np.clip(action, -1, 1)) + self.np_random.normal(0, self.gusts, 2)
        self._place = np.clip(moved, -10, 10)
        return self._place.astype(np.float32), float(self.reward_at(*self._place)), False, False, {}
