"""Each model's prediction along the input: its mean, and its two variances."""

from mbrl_core.experiments.uncertainty.best_action import ACTIONS, reward_model, without_attitude
from mbrl_core.experiments.uncertainty.ensemble_fit import fit_ensemble
from mbrl_core.experiments.uncertainty.four_models import four_models, four_models_on
from mbrl_core.experiments.uncertainty.own_points import OwnPoints, example_table
from mbrl_core.experiments.uncertainty.settings import MODELS, STATES, EnsembleSettings
from mbrl_core.formats.columns import Columns, stacked
from mbrl_core.runtime.chunks import Finisher


def data(s: EnsembleSettings, finish: Finisher, points: OwnPoints | None = None) -> Columns:
    if s.tab == "ensemble":
        grid, predictions = STATES, {"ensemble": finish(fit_ensemble, s).prediction}
    elif s.tab == "plan":
        grid, predictions = ACTIONS, {s.model: finish(reward_model, without_attitude(s)).prediction}
    else:
        own = points or example_table().points
        fits = finish(four_models, s) if s.tab == "four" else finish(four_models_on, (own, s))
        grid, predictions = fits.split.grid, fits.predictions
    by_model = {
        MODELS[name]: {"x": grid} | {part: getattr(guess, part)[:, 0] for part in ("mean", "epistemic", "aleatoric")}
        for name, guess in predictions.items()
    }
    return stacked(by_model, "model")
