"""Learners race over many seeds. The picture is a chart."""

from mbrl_core.experiments.compare.export import data
from mbrl_core.experiments.compare.lesson import LESSON
from mbrl_core.experiments.compare.run import CompareSettings, run_comparison
from mbrl_core.player.topic import CHART, Scene, Topic, unchanged


def _scene(s: CompareSettings) -> Scene:
    return Scene(CHART, [name for name in ("seeds", "epsilon", "gamma") if name != s.sweep])


TOPIC = Topic("compare", LESSON, _scene, data, slow={run_comparison: unchanged})
