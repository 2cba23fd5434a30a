"""The chart under the Dyna page's player."""

from mbrl_core.experiments.dyna.curves import LearningCurves
from mbrl_core.experiments.shared.figures import Chart
from mbrl_core.experiments.shared.tabular.charts import curves_chart


def learning_chart(curves: LearningCurves, status: str) -> Chart:
    """The agents' learning curves, under a caption that begins with `status`."""
    cost = "steps" if curves.measure == "total_reward" else "episodes"
    caption = f"{status}{curves.summary.account()} Every agent gets the same seeds."
    return curves_chart(curves.summary, cost, curves.measure, 340, curves.changes, curves.shortest_path, caption)
