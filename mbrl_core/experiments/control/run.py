"""The Control page's run: learning, then one test episode, then the learning curve."""

import logging
import time
from typing import Any

import numpy as np

from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pets import ensemble_learner, fit_times, pets
from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import ControlRecording, ControlTape
from mbrl_core.experiments.control.views import VIEWS
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.runtime.chunks import Chunks, Progress, Work, between
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import EnvError
from mbrl_core.worlds.control.tasks import TrueModel, task_of

CHECKPOINTS = (25, 50, 100, 200, 500, 1000)
EVALUATION_EPISODES, EVALUATION_SEED = 4, 1000  # every curve, live or recorded, is evaluated on the same episodes
_MOST_PRODUCTS = 6e8  # multiplications for one plan; ten times that for one which lasts an episode
_CHUNK_SECONDS = 0.1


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

    def curve(self, tape: ControlTape) -> Work[None]:
        """Evaluate the first model to have seen each checkpoint's steps, and the last."""
        last = max(tape.models)
        chosen = {min((steps for steps in tape.models if steps >= wanted), default=last) for wanted in CHECKPOINTS}
        for done, steps in enumerate(sorted(chosen, reverse=True)):
            episodes = episode_returns(
                self.env, self.controller(tape.models[steps]), EVALUATION_EPISODES, EVALUATION_SEED
            )
            returns = yield from between(done / len(chosen), (done + 1) / len(chosen), episodes)
            tape.curve = {steps: float(np.mean(returns)), **tape.curve}


def record_steps(s: ControlSettings) -> Chunks[ControlRecording]:
    """The run of `record_control` without its learning curve, which is most of the work."""
    run = ControlRun(s)
    tape = ControlTape(s, run.learner, run.truth, run.knows_reward)
    yield from between(0, 0.5, run.learn_and_test(tape))
    yield Progress(1.0, ControlRecording(tape))


def record_control(s: ControlSettings) -> Chunks[ControlRecording]:
    """If the environment fails, visitors are told how, and the host's log gets the traceback."""
    recording = None
    try:
        for share, recording in _recording(s):
            yield Progress(share, recording)
    except EnvError as error:
        logging.getLogger(__name__).exception("%s failed", VIEWS[s.task].title)
        message = f"This environment cannot be run. The {error.summary}. The host's log has the details."
        if recording is None:
            raise Refusal(message) from None
        # A page keeps the last picture of a run that is refused, which suits only a run that was too long.
        yield Progress(1.0, ControlRecording(recording.tape, failure=message))


def _recording(s: ControlSettings) -> Chunks[ControlRecording]:
    run = ControlRun(s)
    tape, recording = ControlTape(s, run.learner, run.truth, run.knows_reward), None
    shown: Any = None
    for work in (run.learn_and_test(tape), run.curve(tape)):
        deadline = 0.0
        for _ in work:
            if time.perf_counter() > deadline and len(tape.transitions) >= 25:
                state = len(tape.transitions), len(tape.curve), tape.is_complete
                recording, shown = recording if state == shown else ControlRecording(tape), state
                yield Progress(min(len(tape.transitions) / s.real_steps, 1) / 2 + len(tape.curve) / 13, recording)
                deadline = time.perf_counter() + _CHUNK_SECONDS
    yield Progress(1.0, ControlRecording(tape))
