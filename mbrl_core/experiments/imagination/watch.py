"""A policy of the library, learned again with a tape on a copy of its environment, and then tested."""

from typing import NamedTuple

from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.learn_policy import shows_frames
from mbrl_core.agents.imagination.options import IMAGINED_STEPS
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.imagination.run import ImaginationRun
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.imagination.topic import TOPIC
from mbrl_core.experiments.shared.control.environments import INSTEAD, as_trained, copy_of
from mbrl_core.experiments.shared.control.views import view_of
from mbrl_core.player.topic import Playback, Scene
from mbrl_core.player.watched import Watched, fitted
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Refusal


class _Repeat(NamedTuple):
    s: ImaginationSettings
    call: Call
    agent: PolicyAgent | None  # while the settings are those that made it


def _record(repeat: _Repeat) -> Chunks[PolicyRecording]:
    s, call, agent = repeat
    view = view_of(call["env"])[1]._replace(make=lambda: copy_of(call["env"], s.real_steps))
    return as_trained(ImaginationRun(s, view).recordings(), agent.data if agent else None)


def _settings_of(agent: PolicyAgent, call: Call) -> ImaginationSettings:
    if shows_frames(call["env"]):
        raise Refusal(f"The player cannot place your frames on a phase portrait. {INSTEAD}")
    values = {name: call[name] for name in ("seed", "method", "rollout_length", "explore", "members", "hidden")}
    values |= {"task": view_of(call["env"])[0], "imagined_steps": call["imagined_steps"] or IMAGINED_STEPS}
    values["real_steps"] = max(agent.checkpoints)
    settings, names = fitted(ImaginationSettings(), **values)
    if beyond := [f"{name}={value!r:.40}" for name, value in values.items() if name not in names]:
        raise Refusal(f"The player keeps to the limits of /imagination, which has no {', '.join(beyond)}. {INSTEAD}")
    return settings


def watched_policy(agent: PolicyAgent, call: Call) -> Watched:
    settings = _settings_of(agent, call)

    def scene(s: ImaginationSettings) -> Scene:
        repeat = _Repeat(s, call, agent if s == settings else None)
        return Scene("imagination", TOPIC.scene(s).sliders, lambda runs: Playback(runs.so_far(_record, repeat)[0]))

    return Watched.of_result(TOPIC, settings, scene)
