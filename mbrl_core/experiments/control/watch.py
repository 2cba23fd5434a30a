"""A control agent of the library, learned again with a tape on a copy of its environment, and then tested."""

import dataclasses

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.experiments.control.recording import ControlRecording
from mbrl_core.experiments.control.run import ControlRun, recordings
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.topic import TOPIC
from mbrl_core.experiments.shared.control.views import View, view_of
from mbrl_core.experiments.shared.control.watch import INSTEAD, beyond_limits, learned_again
from mbrl_core.player.watched import Watched, fitted
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Refusal


def _record(s: ControlSettings, view: View, call: Call) -> Chunks[ControlRecording]:
    return recordings(ControlRun(s, view, call["reward"]))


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
        raise beyond_limits(TOPIC, values, beyond)
    return settings


def watched_agent(agent: ControlAgent, call: Call) -> Watched:
    return learned_again(TOPIC, _settings_of(agent, call), _record, agent, call)
