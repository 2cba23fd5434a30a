"""A control agent of the library, learned again with a tape on a copy of its environment, and then tested."""

import dataclasses
from typing import NamedTuple

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.experiments.control.recording import ControlRecording
from mbrl_core.experiments.control.run import ControlRun, recordings
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.topic import TOPIC
from mbrl_core.experiments.shared.control.environments import INSTEAD, as_trained, copy_of
from mbrl_core.experiments.shared.control.views import view_of
from mbrl_core.player.topic import Playback, Scene
from mbrl_core.player.watched import Watched, fitted
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Refusal


class _Repeat(NamedTuple):
    s: ControlSettings
    call: Call
    agent: ControlAgent | None  # while the settings are those that made it


def _record(repeat: _Repeat) -> Chunks[ControlRecording]:
    s, call, agent = repeat
    view = view_of(call["env"])[1]._replace(make=lambda: copy_of(call["env"], s.real_steps))
    return as_trained(recordings(ControlRun(s, view, call["reward"])), agent.data if agent else None)


def _settings_of(agent: ControlAgent, call: Call) -> ControlSettings:
    if call.function.__name__ != "learn_control" or call["model"] is not None:
        raise Refusal(f"The player shows an agent that learn_control has made with the built-in model. {INSTEAD}")
    values = {name: call[name] for name in ("real_steps", "seed", "hidden", "aggregate", "explore", "terminal_value")}
    values |= {"members": call["members"]} if call["members"] > 1 else {"ensemble": False}
    values |= {"task": view_of(call["env"])[0], "reward": "learned" if call["reward"] == "learned" else "given"}
    values |= {each.name: getattr(agent.planning, each.name) for each in dataclasses.fields(agent.planning)}
    settings, names = fitted(ControlSettings(), **values)
    # In open loop the page chooses its own horizon.
    if beyond := [name for name in values if name not in names] + ["replan"] * (not settings.replan):
        said = ", ".join(f"{name}={values[name]!r:.40}" for name in beyond)
        raise Refusal(f"The player keeps to the limits of /control, which has no {said}. {INSTEAD}")
    return settings


def watched_agent(agent: ControlAgent, call: Call) -> Watched:
    settings = _settings_of(agent, call)

    def scene(s: ControlSettings) -> Scene:
        repeat = _Repeat(s, call, agent if s == settings else None)
        return Scene("control", TOPIC.scene(s).sliders, lambda runs: Playback(runs.so_far(_record, repeat)[0]))

    return Watched.of_result(TOPIC, settings, scene)
