"""Models that know what they do not know."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.best_action import Belief, pick, reward_model, without_attitude
from mbrl_core.experiments.ensemble_fit import MODELS, STATES, EnsembleFit, EnsembleSettings, fit_ensemble
from mbrl_core.experiments.four_models import Contest, four_models
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import CHART, TABS, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = EnsembleSettings()
_PRESETS = [
    Preset(
        "A gap in the data",
        "The members agree where there is data and fan out where there is none. Click in the gap to add a point.",
        BASE,
    ),
    Preset(
        "Plenty of data",
        "More data shrinks the disagreement. It leaves the noise, which belongs to the world.",
        BASE.replace(points=400, gap=0.0),
    ),
    Preset(
        "Confident and wrong",
        "One network only carries its noise across the gap, and is often wrong there. The other three add their doubt.",
        BASE.replace(tab="four", gap=3.6, noise=0.1),
    ),
    Preset(
        "A peak that isn't there",
        "An overfitted model chases the noise and swings wide, and the planner goes for the highest swing.",
        BASE.replace(tab="plan", model="process", capacity=4, points=30, noise=0.35),
    ),
    Preset(
        "Optimism explores",
        "Press Try that action a few times, and then forget the tries and do it as a pessimist.",
        BASE.replace(tab="plan", model="process", attitude="optimistic", kappa=3.0, points=20, noise=0.1, gap=2.6),
    ),
]

_TOUR = [
    Card(
        CHART,
        "Agreement and doubt",
        "Each thin line is a network fitted to the dots. They agree on the data and fan out away from it. Click "
        "to add a point.",
    ),
    Card(control("points"), "More data", "It shrinks the purple band, which is ignorance."),
    Card(control("noise"), "More noise", "It widens the orange band, which no amount of data removes."),
    Card(TABS, "Put it to use", "Compare four kinds of model, let a planner rely on one, or bring your own numbers."),
    TRY_NEXT,
]


def _larger_doubt(fit: EnsembleFit) -> Verdict:
    variances = fit.prediction.epistemic, fit.prediction.aleatoric
    spreads = [float(np.median(np.interp(fit.data.x, STATES, np.sqrt(each[:, 0])))) for each in variances]
    evidence = "At the data, σ is {:.3f} for ignorance and {:.3f} for noise.".format(*spreads)
    return Verdict(int(np.argmax(spreads)), evidence)


def _most_overconfident(contest: Contest) -> Verdict | None:
    if len(contest.marks) < len(MODELS):
        return None
    held = [marks["outside"].coverage[-2] for marks in contest.marks.values()]
    evidence = "; ".join(f"{name}: {share:.0%}" for name, share in zip(MODELS.values(), held, strict=True))
    return Verdict(int(np.argmin(held)), f"{evidence}.")


def _promise_kept(belief: Belief) -> Verdict:
    chosen = pick(belief, "expected", 0)
    evidence = f"It is promised {chosen.promised:.2f} and gets {chosen.real:z.2f}. The highest guess is often too high."
    return Verdict(bisect([-0.1, 0.1], chosen.real - chosen.promised), evidence)


_EXERCISES = [
    Exercise(
        "An ensemble gets 400 noisy points with no gap. Which uncertainty is larger where the data is?",
        ["Epistemic: ignorance", "Aleatoric: noise"],
        "Aleatoric: noise",
        _PRESETS[1].settings,
        fit_ensemble,
        _larger_doubt,
    ),
    Exercise(
        "Away from the data, whose 95% band holds the fewest true points?",
        list(MODELS.values()),
        MODELS["network"],
        _PRESETS[2].settings,
        four_models,
        _most_overconfident,
    ),
    Exercise(
        "A planner takes the action that an overfitted model rates best. What does it really get?",
        ["Less than promised", "About what was promised", "More than promised"],
        "Less than promised",
        _PRESETS[3].settings,
        reward_model,
        _promise_kept,
        None,
        without_attitude,
    ),
]

_NOTES: list[Prose] = [
    "**Every model here was trained just now.** An ensemble's members each get their own resample and starting "
    "weights.",
    "**One network's predicted spread, its output entropy, measures noise and not ignorance.** Where there is no "
    "data it means nothing. The Bayesian network is that same network, with a Laplace posterior over its last "
    "layer.",
    "**Disagreement is evidence of ignorance, but agreement is no proof of knowledge.** Members can share one wrong "
    "guess, and a Gaussian process is only as good as its assumption that the curve is equally smooth and noisy "
    "everywhere.",
    "**A planner seeks out the model's errors,** because the highest prediction is the one most likely to be too "
    "high. Pessimism keeps it near the data. Optimism sends it where a real step teaches most, cliffs included.",
]

LESSON = Lesson(
    _PRESETS,
    _TOUR,
    _EXERCISES,
    _NOTES,
    [sources.PETS, sources.DEEP_ENSEMBLES, sources.LAPLACE, sources.GAUSSIAN_PROCESSES],
)
