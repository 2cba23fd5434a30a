"""The Control page's run: learning and one test episode. Its learning curve costs more, and is made only on request."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pets import ensemble_learner, fit_times, pets
from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import ControlRecording, ControlTape
from mbrl_core.experiments.control.views import VIEWS
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.runtime.chunks import Chunks, Progress, Work, between
from mbrl_core.runtime.worker_process import trains
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import EnvError
from mbrl_core.worlds.control.tasks import TrueModel, task_of

CHECKPOINTS = (25, 50, 100, 200, 500, 1000)
EVALUATION_EPISODES, EVALUATION_SEED = 4, 1000  # every curve, live or recorded, is evaluated on the same episodes
_MOST_PRODUCTS = 6e8  # multiplications for one plan; ten times that for one which lasts an episode
_CHUNK_SECONDS = 0.1

Curve = dict[int, float]  # from the real steps behind a model to its mean return


class ControlRun:
    def __init__(self, s: ControlSettings) -> None:
        self.s, self.env, members = s, VIEWS[s.task].make(), s.members if s.ensemble else 1
        p = s.planning
        if members * p.plans * p.rounds * p.horizon * s.hidden**2 > _MOST_PRODUCTS * (1 if p.replan else 10):
            raise Refusal(
                "Each plan would take too long. Lower the network width, the plans, the rounds or the horizon."
            )
        self.learner = ensemble_learner(self.env, members, s.hidden, "learned" if s.reward == "learned" else None)
        self.knows_reward = ensemble_learner(self.env, members, s.hidden, None).reward is not None
        task = task_of(self.env) if VIEWS[s.task].limits else None
        self.truth = TrueModel(self.env, task) if task else None
        if s.dynamics == "true" and not self.truth:
            raise Refusal("The true equations of this environment are not known here. Choose the learned dynamics.")

    def controller(self, model: Model | None) -> Controller:
        return Controller(model, self.env.observation_space, self.learner.actions, self.s.planning, self.s.seed)

    def learn_and_test(self, tape: ControlTape) -> Work[None]:
        """Learning, and then a test episode that is not learned from."""
        s, is_given = self.s, self.s.dynamics == "true"
        controller = self.controller(self.truth if is_given else None)
        if is_given:
            tape.note_model(controller)
        else:
            yield from pets(self.env, controller, self.learner, fit_times(s.real_steps, s.aggregate), s.seed, tape)
        test_seed = EVALUATION_SEED + EVALUATION_EPISODES + s.seed
        yield from between(1, 1, episode_returns(self.env, controller, 1, test_seed, tape))
        tape.is_complete = True

    def mean_returns(self, models: Mapping[int, Model]) -> Chunks[Curve]:
        """Evaluate the first model to have seen each checkpoint's steps, and the last."""
        last, curve = max(models), Curve()
        chosen = {min((steps for steps in models if steps >= wanted), default=last) for wanted in CHECKPOINTS}
        yield Progress(0.0, curve)
        for done, steps in enumerate(sorted(chosen, reverse=True)):
            episodes = episode_returns(self.env, self.controller(models[steps]), EVALUATION_EPISODES, EVALUATION_SEED)
            returns = yield from between(done / len(chosen), (done + 1) / len(chosen), episodes)
            yield Progress((done + 1) / len(chosen), curve := {steps: float(np.mean(returns)), **curve})


def _reported(error: EnvError, s: ControlSettings) -> str:
    """Visitors are told how the environment failed, and the host's log gets the traceback."""
    logging.getLogger(__name__).exception("%s failed", VIEWS[s.task].title)
    return f"This environment cannot be run. The {error.summary}. The host's log has the details."


@trains
def record_control(s: ControlSettings) -> Chunks[ControlRecording]:
    recording = None
    try:
        for share, recording in _recording(s):
            yield Progress(share, recording)
    except EnvError as error:
        if recording is None:
            raise Refusal(_reported(error, s)) from None
        # A page keeps the last picture of a run that is refused, which suits only a run that was too long.
        yield Progress(1.0, ControlRecording(recording.tape, failure=_reported(error, s)))


def _recording(s: ControlSettings) -> Chunks[ControlRecording]:
    run = ControlRun(s)
    tape, recording, deadline = ControlTape(s, run.learner, run.truth, run.knows_reward), None, 0.0
    steps = s.real_steps * (s.dynamics != "true") + VIEWS[s.task].longest_plan  # roughly, with the test episode
    for _ in run.learn_and_test(tape):
        if time.perf_counter() > deadline and len(tape.transitions) >= 25:
            recording = recording if recording and recording.length == len(tape.transitions) else ControlRecording(tape)
            yield Progress(min(recording.length / steps, 0.99), recording)
            deadline = time.perf_counter() + _CHUNK_SECONDS
    yield Progress(1.0, ControlRecording(tape))


@dataclass(frozen=True)
class Trained:
    """A finished run's models. The settings decide them, so the settings alone identify it."""

    s: ControlSettings
    models: Mapping[int, Model] = field(default_factory=dict, compare=False)


@trains
def learning_curve(trained: Trained) -> Chunks[Curve]:
    try:
        yield from ControlRun(trained.s).mean_returns(trained.models)
    except EnvError as error:
        raise Refusal(_reported(error, trained.s)) from None
