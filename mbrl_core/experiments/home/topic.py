"""The start page's race is Dyna's scene, with one slider."""

from mbrl_core.experiments.dyna.topic import TOPIC as DYNA
from mbrl_core.experiments.home.lesson import LESSON
from mbrl_core.player.topic import Topic

TOPIC = Topic("", LESSON, lambda s: DYNA.scene(s)._replace(sliders=["planning_steps"]), DYNA.data)
