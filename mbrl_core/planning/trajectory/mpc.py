"""Model predictive control.

At each step:
    Update the belief with the observation
    Search for the plan that scores highest in the model (objective.py), starting from what is left of the last one
    Take its first action
"""

import contextlib
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from mbrl_core.dynamics import Model
from mbrl_core.planning.trajectory.attitude import risk_adjusted
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.planning.trajectory.own_planner import own_search
from mbrl_core.planning.trajectory.shooting import SEARCHES, PlanningResult
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions


class Controller:
    """Until it has a model it acts at random, and keeps to each draw for `hold` steps."""

    exploits_by_planning = True  # if not, it has no use for a terminal value of the rewards

    def __init__(
        self,
        model: Model | None,
        observations: spaces.Space[Any],
        actions: Actions,
        planning: Planning,
        seed: int,
        hold: int = 1,
        objective: Objective = Objective(),  # noqa: B008 (it is immutable)
    ) -> None:
        self.model, self.actions, self.planning, self._hold = model, actions, planning, hold
        self.objective = objective
        self.warning = ""  # from learning, if it found nothing to aim for
        self.observations, self.generator = observations, torch.Generator().manual_seed(seed)
        self.reset()

    def reset(self) -> None:
        """Call it at the start of each episode."""
        self.belief: Tensor | None = None
        self.action: Tensor | None = None  # the last one, in a model's form
        self.result: PlanningResult | None = None  # the last search
        self.age = 0  # how many actions of its plan have been taken

    @torch.no_grad()
    @one_thread()
    def act(self, observation: Any) -> Any:
        observation = self.checked(observation)
        if self.model is None:
            chosen = self._random_action()
        else:
            self.belief = self.model.believe(self.belief, self.action, observation)
            chosen = self._choose(self.model, self.belief)
        self.action, self.age = self.actions.definite(chosen), self.age + 1
        return self.actions.for_env(self.action)

    def checked(self, observation: Any) -> Any:
        """As an array."""
        with contextlib.suppress(TypeError, ValueError):
            if (numbers := np.asarray(observation)).shape == self.observations.shape and np.isfinite(numbers).all():
                return numbers
        shape = self.observations.shape
        raise ValueError(f"observation must be finite numbers of shape {shape}, not {observation!r:.60}")

    def _random_action(self) -> Tensor:
        if self.action is not None and self.age % self._hold:
            return self.action
        return 2 * torch.rand(self.actions.size, generator=self.generator) - 1

    def _choose(self, model: Model, belief: Tensor) -> Tensor:
        if self.result is None or self.planning.replan or self.age == self.planning.horizon:
            self.result, self.age = self._search(model, belief), 0
        return self.actions.blended(self.result.plan[: self.age + 1])[-1]

    def _search(self, model: Model, belief: Tensor) -> PlanningResult:
        p = self.planning

        def score(plans: Tensor) -> Tensor:
            parts = self.objective.returns(model.imagine(belief, self.actions.blended(plans), self.generator))
            returns = parts.horizon + parts.terminal
            mean = returns.mean(0)
            return risk_adjusted(mean, ((returns - mean).square().mean(0) + 1e-30).sqrt(), p.attitude, p.kappa)

        warm_start = torch.zeros(p.horizon, self.actions.size)
        if self.result:
            warm_start[: p.horizon - self.age] = self.result.plan[self.age :]
        if callable(p.planner):
            return own_search(p.planner, score, warm_start, self.generator)
        with torch.inference_mode(p.planner != "gradient"):
            return SEARCHES[p.planner](score, warm_start, p.plans, p.rounds, self.generator)
