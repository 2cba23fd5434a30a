"""What a planner maximises: the return over its horizon, and a terminal value for all that comes after.

    score = r₁ + γ r₂ + ... + γ^(H-1) r_H  +  γ^H V(s_H)

Nothing is paid after an ending. While exploring, novelty takes the place of the reward, and its value that of V.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from mbrl_core.dynamics import DISCOUNT, Trajectories
from mbrl_core.models.dynamics.novelty import Novelty
from mbrl_core.planning.trajectory.terminal_value import TerminalValue


class Returns(NamedTuple):
    """The two parts of a score, each (particles, plans)."""

    horizon: Tensor
    terminal: Tensor


class Objective(NamedTuple):
    """It never changes, so a recorder may keep it. The default is the model's rewards over the horizon alone."""

    value: TerminalValue | None = None  # of the rewards
    novelty: Novelty | None = None
    novelty_value: TerminalValue | None = None
    is_exploring: bool = False

    def returns(self, trajectories: Trajectories) -> Returns:
        value = self.value
        if self.is_exploring and self.novelty:
            trajectories, value = trajectories.paid_by(self.novelty), self.novelty_value
        if value is None:
            horizon = trajectories.returns()
            return Returns(horizon, torch.zeros_like(horizon))
        returns, discounts = trajectories.discounted(DISCOUNT)
        return Returns(returns, discounts * value(trajectories.states[-1]))
