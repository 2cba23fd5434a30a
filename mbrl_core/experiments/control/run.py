"""How few real steps does it take to control a system? Learn, then one test episode, then the learning curve."""

import logging
import time
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

from mbrl_core.agents.control.pets import Fitting, acting, ensemble_learner, episode_returns, fit_times, learning
from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import ControlRecording, ControlTape
from mbrl_core.experiments.control.views import VIEWS
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import EnvError, checked_step
from mbrl_core.worlds.control.tasks import TrueModel, task_of

CHECKPOINTS = (25, 50, 100, 200, 500, 1000)
MARKED_EPISODES, MARKING_SEED = 4, 1000  # every curve, live or recorded, is marked on the same episodes
_MOST_PRODUCTS = 6e8  # multiplications for one plan; ten times that for one which lasts an episode
_CHUNK_SECONDS = 0.1


class _EndWatcher(gymnasium.Wrapper[Any, Any, Any, Any]):
    """A step that is learned from does not say whether the time limit came with it."""

    is_over = False

    def step(self, action: Any) -> Any:
        _, _, terminated, truncated = outcome = checked_step(self.env, action)
        self.is_over = terminated or truncated
        return *outcome, {}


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

    def steps(self, tape: ControlTape) -> Iterator[None]:
        """Learning, and then a test episode that is not learned from."""
        s, is_given = self.s, self.s.dynamics == "true"
        controller, times = self.controller(self.truth if is_given else None), fit_times(s.real_steps, s.aggregate)
        env = _EndWatcher(self.env)
        for event in learning(env, controller, self.learner, [] if is_given else times, s.seed):
            if not isinstance(event, Fitting):
                tape.note_step(event, controller, env.is_over)
            elif event.share == 1:
                tape.note_model(controller)
            yield
        tape.note_model(controller)
        for step, is_over in acting(self.env, controller, MARKING_SEED + MARKED_EPISODES + s.seed):
            tape.note_step(step, controller, is_over)
            yield
            if is_over:
                break
        tape.is_complete = True

    def curve(self, tape: ControlTape) -> Iterator[None]:
        """The first model to have seen each checkpoint's steps, and the last."""
        last = max(tape.models)
        chosen = {min((steps for steps in tape.models if steps >= wanted), default=last) for wanted in CHECKPOINTS}
        for steps in sorted(chosen, reverse=True):
            agent = self.controller(tape.models[steps])
            returns = yield from episode_returns(self.env, agent, MARKED_EPISODES, MARKING_SEED)
            tape.curve = {steps: float(np.mean(returns)), **tape.curve}


def record_steps(s: ControlSettings) -> Chunks[ControlRecording]:
    """The run of `record_control` without its learning curve, which is most of the work."""
    run = ControlRun(s)
    tape = ControlTape(s, run.learner, run.truth, run.knows_reward)
    for _ in run.steps(tape):
        yield min(len(tape.steps) / s.real_steps, 1) / 2, None
    yield 1.0, ControlRecording(tape)


def record_control(s: ControlSettings) -> Chunks[ControlRecording]:
    """If the environment fails, visitors are told how, and the host's log gets the traceback."""
    recording = None
    try:
        for share, recording in _recording(s):
            yield share, recording
    except EnvError as error:
        logging.getLogger(__name__).exception("%s failed", VIEWS[s.task].title)
        message = f"This environment cannot be run. The {error.summary}. The host's log has the details."
        if recording is None:
            raise Refusal(message) from None
        # A page keeps the last picture of a run that is refused, which suits only a run that was too long.
        yield 1.0, ControlRecording(recording.tape, failure=message)


def _recording(s: ControlSettings) -> Chunks[ControlRecording]:
    run = ControlRun(s)
    tape, recording = ControlTape(s, run.learner, run.truth, run.knows_reward), None
    shown: Any = None
    for work in (run.steps(tape), run.curve(tape)):
        deadline = 0.0
        for _ in work:
            if time.perf_counter() > deadline and len(tape.steps) >= 25:
                state = len(tape.steps), len(tape.curve), tape.is_complete
                recording, shown = recording if state == shown else ControlRecording(tape), state
                yield min(len(tape.steps) / s.real_steps, 1) / 2 + len(tape.curve) / 13, recording
                deadline = time.perf_counter() + _CHUNK_SECONDS
    yield 1.0, ControlRecording(tape)
