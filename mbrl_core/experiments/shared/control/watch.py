"""An agent of the library, learned again with a tape on a copy of its environment, and then tested."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import gymnasium
import numpy as np

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.dataset import Dataset
from mbrl_core.experiments.shared.control.views import OWN_TIME_LIMIT, View, view_of
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.player.topic import Playback, Scene, Topic
from mbrl_core.player.watched import Watched
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.settings import Refusal, Settings
from mbrl_core.worlds.control.env_calls import Env

INSTEAD = "agent.plot() shows its learning curve."
_DIFFERS = "The environment did not repeat itself under the same seed, so this run is not the one behind your agent."


def beyond_limits(topic: Topic[Any], values: Mapping[str, object], names: list[str]) -> Refusal:
    """For the arguments with these names, which the page has no settings for."""
    said = ", ".join(f"{name}={values[name]!r:.40}" for name in names)
    return Refusal(f"The player keeps to the limits of /{topic.path}, which has no {said}. {INSTEAD}")


def _copy_of(env: Env, real_steps: int) -> Env:
    """With a time limit for the test episode if it has none, which no episode of the learning can reach."""
    try:
        env = copy.deepcopy(env)
    except Exception as error:
        raise Refusal(f"The player learns again on a copy of env, which could not be made: {error}") from error
    has_limit = env.spec and env.spec.max_episode_steps
    return env if has_limit else gymnasium.wrappers.TimeLimit(env, max(real_steps + 1, OWN_TIME_LIMIT))


class _Repeated(Protocol):
    transitions: Transitions
    length: int


def _repeats(recording: _Repeated, data: Dataset) -> bool:
    steps, rows = recording.transitions, slice(min(recording.length, len(data.rewards)))
    pairs = (steps.reward, data.rewards), (steps.next_observation, data.next_observations)
    return all(np.allclose(now[rows].ravel(), then[rows].ravel(), atol=1e-4) for now, then in pairs)


type RecordRun = Callable[[Any, View, Call], Chunks[Any]]  # from the page's settings, the environment and the call


class _Repeat(NamedTuple):
    record_run: RecordRun
    s: Any
    call: Call
    agent: ControlAgent | None  # while the settings are those that made it


def _record(repeat: _Repeat) -> Chunks[Any]:
    """On one thread, as the agent was trained, or sums would round otherwise. It warns if the steps differ."""
    record_run, s, call, agent = repeat
    view = view_of(call["env"])[1]._replace(make=lambda: _copy_of(call["env"], s.real_steps))
    chunks = record_run(s, view, call)
    while progress := one_thread()(next)(chunks, None):
        if agent and agent.data and progress.result and not _repeats(progress.result, agent.data):
            progress.result.warning = _DIFFERS
        yield progress


def learned_again[S: Settings](
    topic: Topic[S], settings: S, record_run: RecordRun, agent: ControlAgent, call: Call
) -> Watched:
    """In the topic's own scene. `settings` are those that made the agent."""

    def scene(s: S) -> Scene:
        repeat, usual = _Repeat(record_run, s, call, agent if s == settings else None), topic.scene(s)
        return Scene(usual.name, usual.sliders, lambda runs: Playback(runs.so_far(_record, repeat)[0]))

    return Watched.of_result(topic, settings, scene)
