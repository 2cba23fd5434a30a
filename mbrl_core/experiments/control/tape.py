"""What a control run writes down: its real steps, each search's actions, and each model with its objective.

What a model imagines for those actions, and every map, is worked out when it is looked at (recording.py).
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared.control.views import Array, View
from mbrl_core.models.dynamics.ensemble import EnsembleLearner
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.terminal_value import TerminalValue
from mbrl_core.worlds.control.actions import Actions

SHOWN_PLANS = 16
_SHOWN_SWEEPS = 12  # at most, and mostly early ones, which change the value most


class PlanSearch(NamedTuple):
    """A planner's search as it is shown: each round's elites, and a few of its other plans."""

    step: int
    plans: Array  # (horizon, rounds * SHOWN_PLANS + 1, numbers), with the chosen one last; or each discrete choice
    scores: Array  # (rounds, 2): the best, and the median
    n_plans: int  # in each round
    n_elites: int
    is_exploring: bool

    @classmethod
    def of(cls, step: int, controller: Controller) -> PlanSearch:
        result = controller.result
        assert result
        plans, scores = [], []
        for each in result.rounds:
            # From the last backwards, since the first plans get so little noise that they would be drawn as one.
            others = range(len(each.scores))[:: -(len(each.scores) // SHOWN_PLANS)]
            shown = list(dict.fromkeys([*each.elites[: SHOWN_PLANS // 2].tolist(), *others]))[:SHOWN_PLANS]
            plans.append(each.plans[:, shown])
            scores.append([each.scores.max().item(), each.scores.median().item()])
        kept = controller.actions.blended(torch.cat([*plans, result.plan[:, None]], 1)).numpy()
        if controller.actions.is_discrete:
            kept = kept.argmax(-1).astype(np.min_scalar_type(controller.actions.size))
        sizes = len(result.rounds[0].scores), len(result.rounds[0].elites)
        return cls(step, kept, np.array(scores), *sizes, controller.objective.is_exploring)

    def actions(self, actions: Actions) -> Tensor:
        """The plans in the form that a model is given."""
        return torch.from_numpy(np.eye(actions.size, dtype="f4")[self.plans] if actions.is_discrete else self.plans)


class Fit(NamedTuple):
    model: Any
    objective: Objective
    sweeps: dict[int, TerminalValue]  # the value after so many sweeps, if the next plan is scored by it


class ControlTape:
    """It only grows. Steps count from 1."""

    def __init__(
        self,
        s: ControlSettings,
        learner: EnsembleLearner,
        truth: Model | None,
        knows_reward: bool = True,
        own_view: View | None = None,
    ) -> None:
        self.own_view = own_view  # in place of the settings' task
        self.s, self.actions, self.truth, self.offers_reward = s, learner.actions, truth, learner.reward is not None
        self.knows_reward = knows_reward  # whether there is a reward function that could be given
        self.start: Array | None = None  # the first observation, if there is work to do before the first step
        self.transitions: list[Transitions] = []
        self.searches: list[PlanSearch] = []
        self.ends: list[int] = []  # the steps with which the environment ended an episode
        self.fits: dict[int, Fit] = {}  # by the real steps behind each
        self.warning = ""  # the agent's own, once it has stopped learning
        self.is_complete = False
        self._sweeps: list[TerminalValue] = []

    def note_step(self, transition: Transitions, controller: Controller, is_over: bool) -> None:
        if controller.result and controller.age == 1:
            self.searches.append(PlanSearch.of(len(self.transitions) + 1, controller))
        self.transitions.append(
            transition._replace(
                observation=transition.observation.ravel(), next_observation=transition.next_observation.ravel()
            )
        )
        if is_over:
            self.ends.append(len(self.transitions))

    def note_sweep(self, value: TerminalValue) -> None:
        self._sweeps.append(value)

    def note_model(self, controller: Controller) -> None:
        values, self._sweeps, sweeps = self._sweeps, [], {}
        if values and not controller.objective.is_exploring:
            counts = np.geomspace(1, len(values), _SHOWN_SWEEPS).round().astype(int).tolist()
            sweeps = {count: values[count - 1] for count in counts}
        self.fits = self.fits | {len(self.transitions): Fit(controller.model, controller.objective, sweeps)}
