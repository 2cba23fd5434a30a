"""One agent or two in a maze, update by update."""

from mbrl_core.experiments.dyna.export import data
from mbrl_core.experiments.dyna.lesson import LESSON
from mbrl_core.experiments.dyna.run import DynaSettings, record_dyna
from mbrl_core.player.topic import Playback, Scene, Topic


def _scene(s: DynaSettings) -> Scene:
    others = ["alpha", "gamma"] if s.rival == "none" else ["rival_planning_steps", "alpha"]
    return Scene("dyna", ["planning_steps", *others], lambda runs: Playback(runs.result(record_dyna, s)), can_quiz=True)


TOPIC = Topic("dyna", LESSON, _scene, data, {"paint": DynaSettings.painted, "undo": DynaSettings.undone})
