"""Rollout algorithms."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.rollout_run import RolloutRecording, RolloutSettings, record_rollouts
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PANEL, PICTURE, TRANSPORT, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = RolloutSettings()
_PRESETS = [
    Preset(
        "A maze",
        "A random walk seldom finds the goal. Yet given enough walks, the move that they rate best is nearly optimal.",
        BASE.changed(game="table", horizon=200, rounds=10_000),
    ),
    Preset("Tic-tac-toe", "Random games favour the centre, and each estimate closes in on its exact limit.", BASE),
    Preset(
        "Fooled",
        "Rollouts count on a careless opponent, so they settle on the centre, which only draws. Search finds a win.",
        BASE.replace(moves=(8, 6), rounds=3000),
        Playhead(2000),
    ),
    Preset(
        "A better policy",
        "Rollouts that take a win or block a loss are more like real play, and so are their values.",
        BASE.changed(game="connect-four", moves=(3, 3, 2), rollout="heuristic"),
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Try every move",
        "From this position each move is made once a round, and followed by blind play to the end. Click the "
        "board to change the position.",
    ),
    Card(
        PANEL,
        "Averages, with their doubt",
        "Each move is judged by its mean return. The bar is its 95% interval, which narrows as rounds go by.",
    ),
    Card(TRANSPORT, "A round at a time", "Go back to the start, and see how wrong the first few rounds are."),
    Card(
        control("rollout"),
        "A better blind player",
        "The estimates are values of this policy, so a better one gives better advice.",
    ),
    TRY_NEXT,
]


def _best_opening(run: RolloutRecording) -> Verdict:
    means = [float(run.means[-1, cells].mean()) for cells in ([0, 2, 6, 8], [1, 3, 5, 7], [4])]
    evidence = "Corners average {:+.2f}, edges {:+.2f} and the centre {:+.2f}. With best play they all draw."
    return Verdict(int(np.argmax(means)), evidence.format(*means))


def _worth_of_choice(run: RolloutRecording) -> Verdict:
    move, truth = run.here.legal[int(run.means[-1].argmax())], run.here.truth or {}
    evidence = f"They choose the {run.here.move_names[move]}, with a mean of {run.means[-1].max():+.2f} in random play."
    return Verdict(int(1 - truth[move]), evidence)


def _narrowing(run: RolloutRecording) -> Verdict:
    early, late = run.margins[99].mean(), run.margins[-1].mean()
    evidence = f"They go from ±{early:.3f} to ±{late:.3f}. The error falls with the square root of the number."
    return Verdict(bisect([4.5, 30], early / late), evidence)


_EXERCISES = [
    Exercise(
        "Which first move of tic-tac-toe do random games rate best?",
        ["A corner", "An edge", "The centre"],
        "The centre",
        BASE,
        record_rollouts,
        _best_opening,
        Playhead(1000),
    ),
    Exercise(
        "X has the bottom right, and O the bottom left, so X can force a win. Against best play, the move that "
        "3,000 rollouts choose…",
        ["wins", "only draws", "loses"],
        "only draws",
        BASE.replace(moves=(8, 6), rounds=3000),
        record_rollouts,
        _worth_of_choice,
        Playhead(3000),
    ),
    Exercise(
        "From 100 rollouts a move to 10,000, how much narrower do the intervals get?",
        ["About 2 times", "About 10 times", "About 100 times"],
        "About 10 times",
        BASE.replace(rounds=10_000),
        record_rollouts,
        _narrowing,
        Playhead(10_000),
    ),
]

_NOTES: list[Prose] = [
    "**More rollouts converge to the rollout policy's values, not to the optimal ones.** Choosing by them is one "
    "step of policy improvement: never worse than that policy, often far better, and still short of the best.",
    "**Only the first move is judged.** Tree search also keeps estimates for the moves after it, and so improves "
    "the policy inside its rollouts as it goes.",
    "**An interval is only as good as the rollouts behind it.** Where success is rare, a few rollouts that all "
    "failed give an interval that is far too narrow.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.textbook("section 8.10")])
