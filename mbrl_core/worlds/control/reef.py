"""Fish beside a reef in a gusty wind. The catch is best at its very edge, and the rocks cost ten such catches.

On average the wind does nothing, so a plan that follows the mean sees no danger in fishing at the edge.
"""

from typing import Any

from mbrl_core.worlds.control.boat import BoatEnv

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


class ReefEnv(BoatEnv):
    mooring, gusts = MOORING, GUSTS
    rowed, reward_at = staticmethod(rowed), staticmethod(reward_at)
