"""A policy of the library, learned again with a tape on a copy of its environment, and then tested."""

from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.agents.imagination.learn_policy import shows_frames
from mbrl_core.agents.imagination.options import IMAGINED_STEPS
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.imagination.run import ImaginationRun
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.imagination.topic import TOPIC
from mbrl_core.experiments.shared.control.views import View, view_of
from mbrl_core.experiments.shared.control.watch import INSTEAD, beyond_limits, learned_again
from mbrl_core.player.watched import Watched, fitted
from mbrl_core.results import Call
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import Refusal


def _record(s: ImaginationSettings, view: View, call: Call) -> Chunks[PolicyRecording]:
    return ImaginationRun(s, view).recordings()


def _settings_of(agent: PolicyAgent, call: Call) -> ImaginationSettings:
    if shows_frames(call["env"]):
        raise Refusal(f"The player cannot place your frames on a phase portrait. {INSTEAD}")
    values = {name: call[name] for name in ("seed", "method", "rollout_length", "explore", "members", "hidden")}
    values |= {"task": view_of(call["env"])[0], "imagined_steps": call["imagined_steps"] or IMAGINED_STEPS}
    values["real_steps"] = max(agent.checkpoints)
    settings, names = fitted(ImaginationSettings(), **values)
    if beyond := [name for name in values if name not in names]:
        raise beyond_limits(TOPIC, values, beyond)
    return settings


def watched_policy(agent: PolicyAgent, call: Call) -> Watched:
    return learned_again(TOPIC, _settings_of(agent, call), _record, agent, call)
