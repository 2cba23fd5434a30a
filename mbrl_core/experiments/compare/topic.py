"""Learners race over many seeds. The picture is a chart."""

from mbrl_core.agents.tabular.compare import Summary
from mbrl_core.experiments.compare.charts import comparison_chart
from mbrl_core.experiments.compare.export import data
from mbrl_core.experiments.compare.figures import figures
from mbrl_core.experiments.compare.lesson import LESSON
from mbrl_core.experiments.compare.run import SIMULATIONS, CompareSettings, Sweep, run_comparison
from mbrl_core.experiments.compare.world_picture import world_facts
from mbrl_core.player.chart import Chart
from mbrl_core.player.topic import Scene, Topic, chart_scene, unchanged


def _scene(s: CompareSettings) -> Scene:
    sliders = [name for name in ("seeds", "epsilon", "gamma") if name != s.sweep]
    stops = {"simulations": SIMULATIONS.stops[1:]}  # at 0 the slider would vanish in the middle of a drag
    sliders = ["simulations", *sliders] if s.simulations else sliders

    def chart_of(result: Summary | Sweep) -> Chart:
        return comparison_chart(result, s)._replace(beside=world_facts(s, s.sweep))

    return chart_scene(sliders, run_comparison, s, chart_of, stops)._replace(name="world_and_plot")


TOPIC = Topic("compare", LESSON, _scene, data, slow={run_comparison: unchanged}, figures=figures)
