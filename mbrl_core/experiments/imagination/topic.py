"""An actor and a critic learn inside a learned model, as the viewer watches."""

from collections.abc import Callable

from mbrl_core.experiments.imagination import charts
from mbrl_core.experiments.imagination.export import data
from mbrl_core.experiments.imagination.lesson import LESSON
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.player.chart import Chart
from mbrl_core.player.figure import Figure
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Playback, Scene, Topic, unchanged


def _scene(s: ImaginationSettings) -> Scene:
    def playback(runs: Runs) -> Playback:
        return Playback(runs.so_far(record_policy, s)[0], stops={"branch": list(range(s.shown_branches))})

    return Scene("imagination", ["rollout_length", "imagined_steps"], playback, ways_out=["task"])


def _figures(s: ImaginationSettings) -> dict[str, Figure]:
    def of_run(title: str, chart_of: Callable[[PolicyRecording], Chart]) -> Figure:
        return Figure(title, lambda runs: chart_of(runs.so_far(record_policy, s)[0]))

    figures = {"race": of_run("On Pendulum: model-free, a policy in the model, and MPC", charts.race_chart)}
    if s.view.limits and s.rollout_length > 1:
        figures["error"] = of_run("Error along a branch", charts.error_chart)
    if s.method == "dreamer":
        figures["gradient"] = of_run("The actor's gradient", charts.gradient_chart)
    return figures


TOPIC = Topic("imagination", LESSON, _scene, data, slow={record_policy: unchanged}, figures=_figures)
