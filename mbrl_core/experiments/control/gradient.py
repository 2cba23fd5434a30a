"""The derivative of a plan's score with respect to each of its actions, by backpropagation through a model."""

import numpy as np
import torch
from torch import Tensor

from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.recording import ControlRecording
from mbrl_core.experiments.control.tape import PlanSearch
from mbrl_core.experiments.shared.control.views import Array


def first_test_search(run: ControlRecording) -> PlanSearch | None:
    return next((search for search in run.searches if search.step > run.real_steps), None)


def score_of(run: ControlRecording, model: Model, plan: Tensor) -> Tensor:
    """From the test episode's start: the particles' mean, with no noise drawn. `plan` is (steps, numbers)."""
    start = torch.from_numpy(run.transitions.observation[run.real_steps]).float()
    trajectories = model.imagine(start, run.tape.actions.blended(plan[:, None]), None)
    parts = run.objective_at(run.real_steps + 1).returns(trajectories)
    return (parts.horizon + parts.terminal).mean()


def first_plan(run: ControlRecording) -> Tensor:
    """An episode's first search starts from the middle of every action's range."""
    return torch.zeros(run.tape.s.planning.horizon, run.tape.actions.size)


@torch.enable_grad()
def gradient_of(run: ControlRecording, model: Model) -> Array:
    """(steps, numbers), at the first plan."""
    plan = first_plan(run).requires_grad_()
    score = score_of(run, model, plan)
    # Where a reward is constant and nothing can end, no action has a path to the score.
    return torch.autograd.grad(score, plan)[0].numpy() if score.requires_grad else np.zeros(plan.shape)
