"""What a run writes down: a timeline of real steps and of batches of rollouts, and the policy's evaluations.

The timeline has each real step of learning, then LAST_ROUNDS steps that share the batches imagined in the last model,
and then a test episode. So a playhead means the same whatever the sliders say. Steps count from 1.
"""

import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mbrl_core.agents.control.history import History
from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.background import BackgroundPlanning
from mbrl_core.agents.imagination.policy_learner import Batch
from mbrl_core.dynamics import DISCOUNT, Model
from mbrl_core.experiments.imagination.pixels import ShippedModel, TrueStates
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.shared.control.portrait import grid_states, levels, limits_of, value_maps
from mbrl_core.experiments.shared.control.views import Array, Limits, View
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.tape import Records, table
from mbrl_core.worlds.control.actions import Actions

LAST_ROUNDS, FILM = 50, 3  # FILM frames of a branch are decoded
_EVALUATED_ROUNDS = (5, 10, 20, 30, 40, LAST_ROUNDS)


class Snapshot(NamedTuple):
    """Some of a batch's rollouts, and the critic and the actor once they have learned from it."""

    number: int  # of the batch, from 1
    rollouts: int  # in the batch
    limits: Limits
    imagined: Array  # (branches, steps + 1, observation)
    true: Array | None  # the same actions, in the true equations
    actions: Array  # (2, branches, numbers): the first that was drawn, and the likeliest there now
    branches: Records
    values: Records
    value_range: dict[str, Any]
    policy: Records
    film: Array  # decoded frames of each branch, if the model has a decoder


class Step(NamedTuple):
    """One step of the timeline."""

    rows: int  # the real transitions so far, those of the test episode included
    snapshots: int  # so far
    batches: int  # so far


class Evaluation(NamedTuple):
    step: int  # of the timeline
    batches: int
    promised: float  # the mean return of whole episodes in the model
    real: float  # from the same starts


@dataclass
class Tape:
    """It only grows."""

    s: ImaginationSettings
    view: View | None  # a caller's own, in place of the settings' task
    actions: Actions
    all_batches: int
    steps: list[Step] = field(default_factory=list)
    transitions: list[Transitions] = field(default_factory=list)  # with observations as the view takes them
    frames: list[Array] = field(default_factory=list)  # after each, if the agent sees frames
    explored: list[bool] = field(default_factory=list)
    fits: list[int] = field(default_factory=list)  # the real steps behind each model
    snapshots: list[Snapshot] = field(default_factory=list)
    gradient_sizes: list[float] = field(default_factory=list)  # the actor's, for each batch
    evaluations: list[Evaluation] = field(default_factory=list)
    warning: str = ""
    is_complete: bool = False

    def copy(self) -> Tape:
        """One that will not grow with this."""
        parts: list[Any] = [copy.copy(each) if isinstance(each, list) else each for each in vars(self).values()]
        return Tape(*parts)


class Pixels(NamedTuple):
    shipped: ShippedModel
    states: TrueStates


class Taping(History):
    """Writes the tape as a run goes. It keeps the policy at the steps that are due for evaluation."""

    def __init__(self, tape: Tape, background: BackgroundPlanning, truth: Model | None, pixels: Pixels | None) -> None:
        super().__init__(tape.s.seed)
        self.tape, self._background, self._truth, self._pixels = tape, background, truth, pixels
        self._view, self._real_steps = tape.view or tape.s.view, tape.s.real_steps
        self._evaluated = {self._real_steps // 2, *(self._real_steps + each for each in (0, *_EVALUATED_ROUNDS))}
        self._batches_before_last = 0
        self.due: list[tuple[int, int, PolicyAgent]] = []  # each with its step and its batches
        background.note = self._note_batch

    def note_step(self, transition: Transitions, controller: Controller, is_over: bool) -> None:
        super().note_step(transition, controller, is_over)
        tape, before, after = self.tape, transition.observation.ravel(), transition.next_observation.ravel()
        if self._pixels:
            tape.frames.append(after)
            before, after = self._pixels.states.before, self._pixels.states.after
        tape.transitions.append(transition._replace(observation=before, next_observation=after))
        tape.explored.append(controller.model is not None and controller.objective.is_exploring)
        self._batches_before_last = self._background.batches
        self._add_step()

    def note_model(self, controller: Controller) -> None:
        super().note_model(controller)
        self.tape.fits = sorted({*self.tape.fits, len(self.tape.transitions)})

    def _step_now(self) -> Step:
        return Step(len(self.tape.transitions), len(self.tape.snapshots), self._background.batches)

    def _add_step(self) -> None:
        self.tape.steps.append(self._step_now())
        if (step := len(self.tape.steps)) in self._evaluated and self._background.batches:
            self.due.append((step, self._background.batches, self._background.agent.checkpoint(self.tape.s.seed)))

    def _note_batch(self, batch: Batch) -> None:
        """Only the last of a step's batches is shown."""
        tape, done, before = self.tape, self._background.batches, self._batches_before_last
        tape.gradient_sizes.append(self._background.learner.gradient_size)
        if len(tape.transitions) < self._real_steps:
            if tape.steps[-1].batches > before:
                tape.snapshots.pop()
            tape.snapshots.append(self._snapshot(batch))
            tape.steps[-1] = self._step_now()
            return
        tape.fits = sorted({*tape.fits, self._real_steps})
        last_step = self._real_steps + LAST_ROUNDS * (done - before) // (tape.all_batches - before)
        if len(tape.steps) < last_step:
            tape.snapshots.append(self._snapshot(batch))
        while len(tape.steps) < last_step:
            self._add_step()

    @torch.no_grad()
    def _snapshot(self, batch: Batch) -> Snapshot:
        learner, actions = self._background.learner, self.tape.actions
        steps, count = batch.rollouts.rewards.shape
        shown = torch.linspace(0, count - 1, min(count, self.tape.s.shown_branches)).long()
        states, taken, rewards, continues = (each[:, shown] for each in batch.rollouts)
        imagined = self._pixels.shipped.read_out(states) if self._pixels else states.numpy()
        lengths = (batch.rollouts.survival()[:, shown] > 0.5).sum(0)
        is_lived = torch.arange(steps)[:, None] < lengths

        true, true_rewards = None, torch.zeros_like(rewards)
        if self._truth:
            truth = self._truth.imagine(torch.from_numpy(imagined[0]), taken, None)
            true = np.concatenate([imagined[:1], truth.states[:, 0].numpy()]).swapaxes(0, 1)
            true_rewards = truth.rewards[:, 0]
        numbers = {
            "reward": learner.unit * rewards[0],
            "discount": DISCOUNT * continues[0],
            "onward": learner.unit * batch.onward[shown],
            "estimate": learner.unit * batch.estimates[shown],
            "rewards": learner.unit * (rewards * is_lived).sum(0),
            "trueRewards": (true_rewards * is_lived).sum(0),
        }
        columns = {name: each.nan_to_num().numpy() for name, each in numbers.items()}

        seen = np.array([each.observation for each in self.tape.transitions])
        limits = limits_of(self._view, seen)
        grid = self._pixels.shipped.grid if self._pixels else grid_states(self._view, limits, seen.mean(axis=0))
        values, [value_range] = value_maps(grid, [learner.values])
        likeliest = learner.actor(grid)
        policy = likeliest.argmax(1) / max(actions.size - 1, 1) if actions.is_discrete else (likeliest[:, 0] + 1) / 2
        return Snapshot(
            self._background.batches,
            count,
            limits,
            imagined.swapaxes(0, 1),
            true,
            actions.in_units(torch.stack([taken[0], learner.actor(states[0])])).numpy(),
            table(steps=lengths.numpy(), **columns),
            values,
            value_range,
            levels([policy.numpy()]),
            self._film(states),
        )

    def _film(self, states: Tensor) -> Array:
        if not self._pixels:
            return np.zeros(0, np.uint8)
        frames = self._pixels.shipped.model.decoded(states[filmed_steps(len(states) - 1)].transpose(0, 1))
        return (17 * (15 * frames).round()).byte().numpy().ravel()  # in 16 greys, which compress far better


def filmed_steps(rollout_length: int) -> list[int]:
    return [at * rollout_length // (FILM - 1) for at in range(FILM)]
