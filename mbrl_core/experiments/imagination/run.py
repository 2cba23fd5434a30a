"""The Imagination page's run: `learn_policy` with a tape, its evaluations, and one test episode."""

import hashlib
import time
from typing import NamedTuple

import numpy as np
import torch

from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pets import ModelLearner
from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.learn_policy import PolicyRun, of_numbers
from mbrl_core.agents.imagination.rollouts import Rollouts
from mbrl_core.dynamics import Model
from mbrl_core.experiments.imagination.pixels import TrueStates, shipped_model
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.imagination.settings import PIXELS, ImaginationSettings
from mbrl_core.experiments.imagination.tape import Evaluation, Pixels, Tape, Taping
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES, EVALUATION_SEED, reported
from mbrl_core.experiments.shared.control.views import OWN_TIME_LIMIT, View
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.cache import CACHE
from mbrl_core.runtime.chunks import Chunks, Progress, Work
from mbrl_core.runtime.worker_process import trains
from mbrl_core.settings import Refusal
from mbrl_core.worlds.control.env_calls import Env, EnvError, checked_reset
from mbrl_core.worlds.control.pixel_pendulum import pixel_env
from mbrl_core.worlds.control.tasks import TrueModel, task_of

_CHUNK_SECONDS = 0.25


class _Remembering(NamedTuple):
    """Until the actor first acts, the data is the same whatever the sliders say, and so are the models."""

    learner: ModelLearner
    kind: str  # all that decides a model besides its data and its seed

    def fit(self, data: Transitions, seed: int) -> Work[Model]:
        key = _Remembering, self.kind, seed, hashlib.sha256(b"".join(each.tobytes() for each in data)).digest()
        model: Model | None = CACHE.get(key)
        if model is None:
            CACHE.put(key, model := (yield from self.learner.fit(data, seed)))
        return model


@torch.no_grad()
def promised_return(env: Env, agent: PolicyAgent, members: int) -> float:
    """The mean return of whole episodes in the model, by each member, from the starts of the evaluation episodes."""
    model, seeds = agent.closed_loop_model, range(EVALUATION_SEED, EVALUATION_SEED + EVALUATION_EPISODES)
    starts = torch.stack([model.believe(None, None, checked_reset(env, seed)).ravel() for seed in seeds])
    steps = (env.spec and env.spec.max_episode_steps) or OWN_TIME_LIMIT
    rollouts = Rollouts.of(agent.actor, model, starts.repeat(members, 1), steps, None)
    return (rollouts.rewards * rollouts.survival()).nan_to_num().double().sum(0).mean().item()


class ImaginationRun:
    def __init__(self, s: ImaginationSettings, own_view: View | None = None) -> None:
        """A caller of the library brings a view of its own environment."""
        view, pixels = own_view or s.view, None
        self.s, self._env, self._evaluation_env, self._members = s, view.make(), view.make(), s.members
        task = task_of(self._env) if view.limits else None
        truth = TrueModel(self._env, task) if task else None
        if s.task == PIXELS:
            pixels = Pixels(shipped_model(), TrueStates(pixel_env("plain")))
            self._env, self._evaluation_env, self._members = pixels.states, pixel_env("plain"), 1
            modelling = pixels.shipped.modelling(s.real_steps)
        else:
            modelling = of_numbers(self._env, s.real_steps, s.members, s.hidden)
            kind = f"{self._env.observation_space} {self._env.action_space} {s.members} {s.hidden}"
            modelling = modelling._replace(learner=_Remembering(modelling.learner, kind))
        self._run = PolicyRun(self._env, modelling, s.seed, s.method, s.rollout_length, s.imagined_steps, s.explore)
        self.tape = Tape(s, own_view, self._run.agent.actions, self._run.background.all_batches)
        self._taping = Taping(self.tape, self._run.background, truth, pixels)

    def learn_and_test(self) -> Work[None]:
        """Neither the evaluations nor the test episode are learned from."""
        for progress in self._run.work(self._taping):
            yield progress
            while self._taping.due:
                step, batches, agent = self._taping.due[0]
                promised = promised_return(self._evaluation_env, agent, self._members)
                real = yield from episode_returns(self._evaluation_env, agent, EVALUATION_EPISODES, EVALUATION_SEED)
                self.tape.evaluations.append(Evaluation(step, batches, promised, float(np.mean(real))))
                del self._taping.due[0]
        self.tape.warning = self._run.agent.warning
        test_seed = EVALUATION_SEED + EVALUATION_EPISODES + self.s.seed
        yield from episode_returns(self._env, self._run.agent, 1, test_seed, self._taping)
        self.tape.is_complete = True

    def recordings(self) -> Chunks[PolicyRecording]:
        """A step is shown only once all about it is known."""
        tape, recording, deadline = self.tape, None, 0.0
        for _ in self.learn_and_test():
            if time.perf_counter() > deadline and len(tape.steps) > 1:
                if not self._taping.due and (not recording or recording.length < len(tape.steps) - 1):
                    recording = PolicyRecording(tape.copy())
                learned = len(tape.transitions) / self.s.real_steps, len(tape.gradient_sizes) / tape.all_batches
                yield Progress(0.49 * sum(min(share, 1) for share in learned), recording)
                deadline = time.perf_counter() + _CHUNK_SECONDS
        yield Progress(1.0, PolicyRecording(tape))


@trains
def record_policy(s: ImaginationSettings) -> Chunks[PolicyRecording]:
    try:
        yield from ImaginationRun(s).recordings()
    except EnvError as error:
        raise Refusal(reported(error, s.view)) from None
