"""Control with a learned model."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.control_run import record_control
from mbrl_core.experiments.control_settings import ControlSettings
from mbrl_core.experiments.control_tape import ControlRecording
from mbrl_core.experiments.horizon_error import drift_along
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PICTURE, TRANSPORT, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = ControlSettings()
RIVER = BASE.changed(task="river")
_PRESETS = [
    Preset(
        "Swing up",
        "It knows no physics. Watch the imagined futures close up as ten seconds of experience come in.",
        BASE,
    ),
    Preset(
        "Swept away",
        "Rung 1: random rowing never met the current, so the plan goes straight into it. Now climb the ladder.",
        RIVER.changed(aggregate=False, replan=False, ensemble=False),
    ),
    Preset(
        "Round by round",
        "The cross-entropy method draws plans, keeps the best, and draws again round those.",
        RIVER.changed(step_by="round", horizon=30, rounds=5),
        Playhead(201, 0),
    ),
    Preset(
        "CartPole",
        "Every step pays +1, the failing one too. So all that matters is learning where episodes end.",
        BASE.changed(task="cart-pole"),
    ),
    Preset(
        "Learn the reward too",
        "The fair match for a model-free learner, which is never given the reward function.",
        BASE.changed(reward="learned", real_steps=500),
    ),
    Preset(
        "Small or large",
        "A model this small cannot fit the physics, and more data does not help. Drag Network width, and look below.",
        BASE.changed(ensemble=False, hidden=6, sizes=True, real_steps=500),
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Real and imagined",
        "The solid marks are real, and the purple ones are futures that the model imagines. The map shows where "
        "the model has data, and where it is in doubt.",
    ),
    Card(
        TRANSPORT,
        "Ten seconds of life",
        "It acts at random at first, then plans. After the last real step comes a test episode that it does not "
        "learn from.",
    ),
    Card(
        ".ladder",
        "The ladder",
        "Each rung mends one way in which a planner exploits its model. Turn them off to see it fail.",
    ),
    Card(
        control("horizon"),
        "How far to look",
        "Too short, and it cannot see the swing up. Too long, and its errors pile up.",
    ),
    TRY_NEXT,
]


def _reaches_landing(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    nearest = -run.steps.reward[run.real_steps :].max()
    evidence = (
        f"It gets no nearer than {nearest:.2f}, from 1.7 at the start. Its data came from rowing near the mooring."
    )
    return Verdict(int(nearest > 0.15), evidence)


def _balances(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    share = float((run.steps.next_observation[run.real_steps :, 0] > np.cos(np.radians(15))).mean())
    return Verdict(bisect([0.05, 0.5], share), f"It is within 15° of upright for {share:.0%} of the test episode.")


def _compounding(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    error = drift_along(run.models[run.real_steps], run.steps, run.real_steps).error
    evidence = f"It is {error[0]:.2g} after one step and {error[19]:.2g} after 20. Each guess starts from the last."
    return Verdict(bisect([2, 6], error[19] / error[0]), evidence)


_EXERCISES = [
    Exercise(
        "A model learns from random rowing alone, and one plan is followed with closed eyes. Does the boat reach "
        "the landing?",
        ["Yes", "No"],
        "No",
        _PRESETS[1].settings,
        record_control,
        _reaches_landing,
        Playhead(250),
    ),
    Exercise(
        "The agent gets ten seconds with a pendulum, and no physics. How much of a fresh episode does it then "
        "spend upright?",
        ["Almost none", "Under half", "Over half"],
        "Over half",
        BASE,
        record_control,
        _balances,
        Playhead(320),
    ),
    Exercise(
        "The same model runs on from its own predictions. How does its error after 20 steps compare with that "
        "after one?",
        ["About the same", "Two to six times larger", "More than six times larger"],
        "More than six times larger",
        BASE,
        record_control,
        _compounding,
    ),
]

_NOTES: list[Prose] = [
    "**A model is good where its data is, and a planner goes somewhere else.** That is distribution shift. Rung 2 "
    "puts data where the planner goes, rung 3 stops errors from compounding, and rung 4 keeps one network's whims "
    "from deciding.",
    "**Disagreement stands in for an error that cannot be seen.** Press True error to see how well. A single "
    "network has nobody to disagree with, so its map always shows the true error.",
    "**Pessimism keeps to the data and optimism leaves it.** The first is safer, and the second learns more.",
    "**A model buys real steps with computation.** Each action here costs thousands of imagined steps.",
    "**With discrete actions the planner imagines blends of them,** and then takes the one that it leans to most.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.PETS, sources.NEURAL_MPC, sources.SAC])
