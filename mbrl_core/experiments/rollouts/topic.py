"""Rollouts from one position, a round at a time."""

from mbrl_core.experiments.rollouts.export import data
from mbrl_core.experiments.rollouts.lesson import LESSON
from mbrl_core.experiments.rollouts.run import RolloutSettings, record_rollouts
from mbrl_core.player.topic import Playback, Scene, Topic


def _scene(s: RolloutSettings) -> Scene:
    return Scene("rollouts", ["rounds"], lambda runs: Playback(runs.result(record_rollouts, s)))


TOPIC = Topic("rollouts", LESSON, _scene, data, {"forget": RolloutSettings.without_history})
