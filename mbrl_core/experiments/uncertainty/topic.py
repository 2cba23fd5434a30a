"""Models that say how sure they are. Every picture is a chart."""

from mbrl_core.experiments.uncertainty.data import view_height, with_measurement, with_point, without_point
from mbrl_core.experiments.uncertainty.ensemble_fit import fit_ensemble
from mbrl_core.experiments.uncertainty.export import data
from mbrl_core.experiments.uncertainty.four_models import four_models
from mbrl_core.experiments.uncertainty.lesson import LESSON
from mbrl_core.experiments.uncertainty.settings import VIEW_X, EnsembleSettings
from mbrl_core.player.topic import CHART, Scene, Topic, unchanged


def _clicked(
    settings: EnsembleSettings, across: float, up: float, reach_x: float, reach_y: float, is_exact: bool = False
) -> EnsembleSettings:
    """The numbers are shares of the plot's width and height."""
    x, y = (2 * across - 1) * VIEW_X, (2 * up - 1) * view_height(settings)
    removed = without_point(settings, x, y, 2 * VIEW_X * reach_x, 2 * view_height(settings) * reach_y)
    return removed or (with_point(settings, x, y) if is_exact else with_measurement(settings, x))


def _scene(s: EnsembleSettings) -> Scene:
    sliders = {
        "ensemble": ["members", "points", "noise"],
        "four": ["capacity", "points", "gap"],
        "own": ["capacity", "members"],
        "plan": ["capacity", "points", *["kappa"] * (s.attitude != "expected")],
    }
    return Scene(CHART, sliders[s.tab])


TOPIC = Topic(
    "uncertainty", LESSON, _scene, data, {"click": _clicked}, {fit_ensemble: unchanged, four_models: unchanged}
)
