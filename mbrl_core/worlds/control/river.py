"""Row across a river to a landing. A boat that only drifts about near its mooring never meets the current."""

from typing import Any

from mbrl_core.worlds.control.boat import BoatEnv

MOORING, LANDING = (-0.85, 0.0), (0.85, 0.0)
SPEED, GUSTS = 0.08, 0.006  # a step's reach along each axis, and the standard deviation of its noise


def current(x: Any) -> Any:
    """How far a step carries the boat downstream. In midstream the oars can barely make that up."""
    return 0.075 / (1 + ((x - 0.2) / 0.42) ** 6)


def rowed(x: Any, y: Any, across: Any, up: Any) -> tuple[Any, Any]:
    return x + SPEED * across, y + SPEED * up - current(x)


def reward_at(x: Any, y: Any) -> Any:
    return -(((x - LANDING[0]) ** 2 + (y - LANDING[1]) ** 2 + 1e-9) ** 0.5)


class RiverEnv(BoatEnv):
    mooring, gusts = MOORING, GUSTS
    rowed, reward_at = staticmethod(rowed), staticmethod(reward_at)
