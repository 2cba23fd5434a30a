"""The Control page's run: learning and one test episode. Its learning curve costs more, and is made only on request."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import torch

from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pets import ensemble_learner, fit_times, pets
from mbrl_core.experiments.control.recording import ControlRecording
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import ControlTape, Fit
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES, EVALUATION_SEED, reported
from mbrl_core.experiments.shared.control.portrait import grid_states
from mbrl_core.experiments.shared.control.views import VIEWS, View
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.terminal_value import fit_value, look_ahead
from mbrl_core.runtime.chunks import Chunks, Progress, Work, between
from mbrl_core.runtime.worker_process import trains
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import EnvError, checked_reset
from mbrl_core.worlds.control.tasks import Reward, TrueModel, task_of

CHECKPOINTS = (25, 50, 100, 200, 500, 1000)
_MOST_PRODUCTS = 6e8  # multiplications for one plan; thirty times that for one which lasts an episode
_CHUNK_SECONDS = 0.1
_TRUE_SWEEPS = 80

Curve = dict[int, float]  # from the real steps behind a model to its mean return


class ControlRun:
    def __init__(self, s: ControlSettings, view: View | None = None, reward: Reward | str | None = None) -> None:
        """A caller of the library brings a `view` of its own environment, and perhaps a `reward`."""
        self.own_view, view = view, view or VIEWS[s.task]
        self.s, self.env, members = s, view.make(), s.members if s.ensemble else 1
        p = s.planning
        if members * p.plans * p.rounds * p.horizon * s.hidden**2 > _MOST_PRODUCTS * (1 if p.replan else 30):
            raise Refusal(
                "Each plan would take too long. Lower the network width, the plans, the rounds or the horizon."
            )
        self.learner = ensemble_learner(self.env, members, s.hidden, "learned" if s.reward == "learned" else reward)
        self.knows_reward = ensemble_learner(self.env, members, s.hidden, None).reward is not None or callable(reward)
        task = task_of(self.env) if view.limits else None
        self.truth = TrueModel(self.env, task) if task else None
        if s.dynamics == "true" and not self.truth:
            raise Refusal("The true equations of this environment are not known here. Choose the learned dynamics.")

    def controller(self, fit: Fit | None = None) -> Controller:
        """With a fit, it exploits that one's model and value."""
        model, objective = (fit.model, Objective(fit.objective.value)) if fit else (None, Objective())
        space, s = self.env.observation_space, self.s
        return Controller(model, space, self.learner.actions, s.planning, s.seed, objective=objective)

    def learn_and_test(self, tape: ControlTape) -> Work[None]:
        """Learning, and then a test episode that is not learned from."""
        s, controller = self.s, self.controller()
        test_seed = EVALUATION_SEED + EVALUATION_EPISODES + s.seed
        if s.dynamics == "true":
            tape.start = checked_reset(self.env, test_seed)
            yield Progress(0.0)
            controller.model, controller.objective = self.truth, (yield from self._true_objective(tape))
            tape.note_model(controller)
        else:
            times, explore, value = fit_times(s.real_steps, s.aggregate), s.explores, s.terminal_value
            yield from pets(
                self.env, controller, self.learner, times, s.seed, tape, explore=explore, terminal_value=value
            )
            tape.warning = controller.warning
        yield from between(1, 1, episode_returns(self.env, controller, 1, test_seed, tape))
        tape.is_complete = True

    def _true_objective(self, tape: ControlTape) -> Work[Objective]:
        """No state has been visited, so the value is learned over the whole portrait, and wherever that leads."""
        view, actions, generator = VIEWS[self.s.task], self.learner.actions, torch.Generator().manual_seed(self.s.seed)
        if not (self.s.terminal_value and self.truth and view.limits and tape.start is not None):
            return Objective()
        states = look_ahead(self.truth, grid_states(view, view.limits, tape.start), actions, generator).states
        lookahead = look_ahead(self.truth, states, actions, generator)
        return Objective((yield from fit_value(lookahead, generator, sweeps=_TRUE_SWEEPS, note=tape.note_sweep)))

    def mean_returns(self, fits: Mapping[int, Fit]) -> Chunks[Curve]:
        """Evaluate the first model to have seen each checkpoint's steps, and the last.

        A fit at an ending is left out, so that every seed's curve has the same points.
        """
        last, curve, times = max(fits), Curve(), fits.keys() & fit_times(self.s.real_steps, self.s.aggregate)
        chosen = {min((steps for steps in times if steps >= wanted), default=last) for wanted in CHECKPOINTS}
        yield Progress(0.0, curve)
        for done, steps in enumerate(sorted(chosen, reverse=True)):
            episodes = episode_returns(self.env, self.controller(fits[steps]), EVALUATION_EPISODES, EVALUATION_SEED)
            returns = yield from between(done / len(chosen), (done + 1) / len(chosen), episodes)
            yield Progress((done + 1) / len(chosen), curve := {steps: float(np.mean(returns)), **curve})


@trains
def record_control(s: ControlSettings) -> Chunks[ControlRecording]:
    recording = None
    try:
        for share, recording in recordings(ControlRun(s)):
            yield Progress(share, recording)
    except EnvError as error:
        if recording is None:
            raise Refusal(reported(error, VIEWS[s.task])) from None
        # A page keeps the last picture of a run that is refused, which suits only a run that was too long.
        yield Progress(1.0, ControlRecording(recording.tape, failure=reported(error, VIEWS[s.task])))


def recordings(run: ControlRun) -> Chunks[ControlRecording]:
    s = run.s
    tape, recording, deadline = ControlTape(s, run.learner, run.truth, run.knows_reward, run.own_view), None, 0.0
    steps = s.real_steps * (s.dynamics != "true") + VIEWS[s.task].longest_plan  # roughly, with the test episode
    for _ in run.learn_and_test(tape):
        if time.perf_counter() > deadline and (len(tape.transitions) >= 25 or tape.start is not None):
            recording = recording if recording and recording.length == len(tape.transitions) else ControlRecording(tape)
            yield Progress(min(recording.length / steps, 0.99), recording)
            deadline = time.perf_counter() + _CHUNK_SECONDS
    yield Progress(1.0, ControlRecording(tape))


@dataclass(frozen=True)
class Trained:
    """A finished run's models and values. The settings decide them, so the settings alone identify it."""

    s: ControlSettings
    fits: Mapping[int, Fit] = field(default_factory=dict, compare=False)


@trains
def learning_curve(trained: Trained) -> Chunks[Curve]:
    try:
        yield from ControlRun(trained.s).mean_returns(trained.fits)
    except EnvError as error:
        raise Refusal(reported(error, VIEWS[trained.s.task])) from None
