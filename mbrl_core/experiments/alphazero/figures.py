"""The charts that go with each tab's picture."""

from collections.abc import Callable

from mbrl_core.experiments.alphazero import charts
from mbrl_core.experiments.alphazero.search import PuctSearch, Study, record_puct_search, recovery
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import SelfPlayRecording, training_of
from mbrl_core.experiments.shared.networks.training import optimal_moves_chart, recorded_log_note
from mbrl_core.experiments.shared.search.charts import ROOT_HISTORY, root_history_chart
from mbrl_core.experiments.shared.search.run import SearchRecording
from mbrl_core.player.chart import Chart
from mbrl_core.player.figure import Figure, Growing
from mbrl_core.player.runs import Runs


def _training_figures(s: AlphaZeroSettings) -> dict[str, Figure]:
    def figure(title: str, draw: Callable[[SelfPlayRecording], Chart]) -> Figure:
        return Figure(title, lambda runs: draw(training_of(s, runs)))

    logged = {"losses": figure("The two losses", charts.losses_chart), "gate": figure("The gate", charts.gate_chart)}
    if s.trains_live:
        return logged | {
            "optimal": figure(
                "Optimal moves", lambda run: optimal_moves_chart(run, dict(enumerate(run.shares)), "The champion")
            )
        }
    return {"log": figure("", recorded_log_note)} | logged


def _search_figures(s: AlphaZeroSettings) -> dict[str, Figure]:
    def figure(title: str, draw: Callable[[SearchRecording], Chart]) -> Figure:
        return Figure(title, lambda runs: draw(runs.result(record_puct_search, Study.of(s, runs.result))))

    def after_training(runs: Runs) -> Chart:
        return charts.recovery_chart(runs.result(recovery, PuctSearch.of(s, runs.result)))

    usual = {
        "root": figure(ROOT_HISTORY, root_history_chart),
        "temperature": figure("From visits to a policy", charts.temperature_chart),
    }
    if not s.hide:
        return usual
    # A growing chart must name its search at once, which it cannot while the network is still being trained.
    chart = after_training if s.trains_live else Growing(recovery, PuctSearch.of(s), charts.recovery_chart)
    return {"recovery": Figure("How long it takes to recover", chart)} | usual


def figures_of(s: AlphaZeroSettings) -> dict[str, Figure]:
    if s.tab == "train":
        return _training_figures(s)
    return _search_figures(s) if s.tab == "understand" and s.position else {}
