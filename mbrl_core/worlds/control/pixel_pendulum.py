"""Gymnasium's Pendulum, seen only as one small grey frame. Nothing in a frame shows the velocity or the torque."""

import math
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import PendulumEnv
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.worlds.control.env_calls import Env, refuse_rendering

Frame = NDArray[np.uint8]

SCREEN = (math.radians(70), math.radians(170))  # the angles, anticlockwise from upright, that it covers
GUSTS = 0.5  # the standard deviation of the kick to the velocity, at each step behind the screen
_LENGTH, _RADIUS, _BALL, _BALL_SPEED = 0.78, 0.14, 0.17, 0.09  # the frame runs from -1 to 1
PIXEL_VARIANTS: dict[str, dict[str, Any]] = {
    "plain": {},
    "noise": {"noise": 0.2},
    "distractor": {"distractor": True},
    "screen": {"screen": True},
}


def is_hidden(angle: Any) -> Any:
    """Whether the rod's middle line is behind the screen."""
    return np.mod(angle - SCREEN[0], 2 * math.pi) < SCREEN[1] - SCREEN[0]


class PixelPendulumEnv(gymnasium.Env[Frame, NDArray[np.float32]]):
    """`info["state"]` holds the angle and its velocity, for scoring only."""

    def __init__(
        self,
        size: int = 32,
        noise: float = 0.0,
        distractor: bool = False,
        screen: bool = False,
        render_mode: None = None,
    ) -> None:
        refuse_rendering(render_mode)
        self._size, self._noise = checks.whole_number("size", size, 32, 128), checks.number("noise", noise, 0, 1)
        self._has_ball = checks.instance("distractor", distractor, bool, "True or False")
        self._has_screen = checks.instance("screen", screen, bool, "True or False")
        self._pendulum = PendulumEnv()
        self.observation_space = gymnasium.spaces.Box(0, 255, (size, size), np.uint8)
        self.action_space = self._pendulum.action_space
        centres = (2 * np.arange(size) + 1) / size - 1
        self._x, self._y = np.meshgrid(centres, -centres)
        # The hub is covered too, or its shape would give the angle away.
        self._covered = is_hidden(np.arctan2(-self._x, self._y)) | (np.hypot(self._x, self._y) < 3 * _RADIUS)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Frame, dict[str, Any]]:
        super().reset(seed=seed)
        self._pendulum.np_random = self.np_random
        self._pendulum.reset(options=options)
        self._ball, heading = self.np_random.uniform(-0.8, 0.8, 2), self.np_random.uniform(0, 2 * math.pi)
        self._ball_step = _BALL_SPEED * np.array([math.cos(heading), math.sin(heading)])
        return self._seen()

    def step(self, action: NDArray[np.float32]) -> tuple[Frame, float, bool, bool, dict[str, Any]]:
        gust = self.np_random.normal(0, GUSTS)
        if self._has_screen and is_hidden(self._pendulum.state[0]):
            self._pendulum.state[1] += gust
        reward = float(self._pendulum.step(action)[1])
        self._ball += self._ball_step
        self._ball_step *= np.where(np.abs(self._ball) > 0.8, -1, 1)
        frame, info = self._seen()
        return frame, reward, False, False, info

    def _shape(self, across: Any, up: Any, radius: float) -> Any:
        """How much of each pixel lies within `radius` of the points that are so far from it."""
        return np.clip((radius - np.hypot(across, up)) * self._size / 2 + 0.5, 0, 1)

    def _seen(self) -> tuple[Frame, dict[str, Any]]:
        angle, spin = self._pendulum.state
        return self.frame_at(angle), {"state": np.array([math.remainder(angle, 2 * math.pi), spin])}

    def frame_at(self, angle: float) -> Frame:
        across, up = -math.sin(angle), math.cos(angle)
        along = np.clip(self._x * across + self._y * up, 0, _LENGTH)
        picture = self._shape(self._x - along * across, self._y - along * up, _RADIUS)
        if self._has_ball:
            picture = np.maximum(picture, 0.7 * self._shape(self._x - self._ball[0], self._y - self._ball[1], _BALL))
        if self._has_screen:
            picture = np.where(self._covered, 0.3, picture)
        if self._noise:
            picture = np.clip(picture + self.np_random.normal(0, self._noise, picture.shape), 0, 1)
        frame: Frame = np.rint(255 * picture).astype(np.uint8)
        return frame


def pixel_env(variant: str) -> Env:
    return gymnasium.make("mbrl/PixelPendulum-v0", **PIXEL_VARIANTS[variant])
