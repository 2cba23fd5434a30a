"""Control with a learned model."""

import functools

from mbrl_core.experiments.control import claims as checks
from mbrl_core.experiments.control.run import record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared import sources
from mbrl_core.player.claims import Claim, Prose
from mbrl_core.player.lesson import PICTURE, TRANSPORT, TRY_NEXT, Card, Exercise, Lesson, Preset, control
from mbrl_core.tape import Playhead

BASE = ControlSettings()
RIVER = BASE.changed(task="river")
_FIRST_RUNG = RIVER.changed(aggregate=False, replan=False, ensemble=False)
_slow_claim = functools.partial(Claim, is_slow=True)

_PRESETS = [
    Preset(
        "Swing up",
        (
            "It is given no physics.",
            _slow_claim(
                "The members' imagined trajectories close up as ten seconds of experience come in.",
                checks.members_come_to_agree,
            ),
            _slow_claim("Then it swings the rod up, and balances it.", checks.swings_up),
        ),
        BASE,
    ),
    Preset(
        "Swept away",
        (
            Claim("Rung 1: random rowing hardly meets the current.", checks.data_misses_the_current),
            Claim("The one plan that is made from it misses the landing.", checks.misses_landing),
            "Now climb the ladder.",
        ),
        _FIRST_RUNG,
    ),
    Preset(
        "Round by round",
        (
            "The cross-entropy method samples plans, keeps the best as elites, and samples again round those.",
            _slow_claim("The median plan improves with each round.", checks.rounds_improve),
        ),
        RIVER.changed(step_by="round", horizon=30, rounds=5),
        Playhead(201, 0),
    ),
    Preset(
        "CartPole",
        "Every step pays +1, the failing one too. So plans differ only in how soon the model expects an ending.",
        BASE.changed(task="cart-pole"),
    ),
    Preset(
        "Learn the reward too",
        "The fair match for a model-free learner, which is never given the reward function.",
        BASE.changed(reward="learned", real_steps=500),
    ),
    Preset(
        "Small or large",
        (
            _slow_claim(
                "A network this narrow underfits: even on its training data it errs far more than a wider one.",
                checks.small_network_underfits,
            ),
            "Drag Network width, and look below.",
        ),
        BASE.changed(ensemble=False, hidden=6, sizes=True, real_steps=500),
        invites=["hidden"],
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Real and imagined",
        "The green marks are real, and the purple ones are trajectories that the model imagines. The map shows where "
        "the model has data, and where the ensemble's members disagree.",
    ),
    Card(
        TRANSPORT,
        "Learning, then a test",
        "A learner acts at random until it has its first model, and then plans. After the last real step comes a test "
        "episode that it does not learn from.",
    ),
    Card(
        ".ladder",
        "The ladder",
        (
            "Each rung is a defence against the model's errors.",
            _slow_claim(
                "On the River, all four together bring the boat much nearer the landing than the first alone.",
                checks.ladder_crosses_the_river,
                RIVER,
            ),
            "A rung need not help on every task or seed.",
        ),
    ),
    Card(
        control("horizon"),
        "How far to look",
        (
            _slow_claim(
                f"A horizon of {checks.SHORT_HORIZON} is too short to swing the pendulum up.",
                checks.short_horizon_stays_down,
                BASE.changed(horizon=checks.SHORT_HORIZON),
            ),
            _slow_claim("But the further the model looks, the larger its error.", checks.errors_compound),
        ),
    ),
    TRY_NEXT,
]

_EXERCISES = [
    Exercise(
        "A model learns from random rowing alone, and one plan is followed open loop. Does the boat reach the landing?",
        ["Yes", "No"],
        "No",
        _FIRST_RUNG,
        record_control,
        checks.reaches_landing,
        Playhead(250),
    ),
    Exercise(
        "The agent gets ten seconds with a pendulum, and no physics. How much of a fresh episode does it then "
        "spend upright?",
        ["Almost none", "Under half", "Over half"],
        "Over half",
        BASE,
        record_control,
        checks.balances,
        Playhead(320),
        is_slow=True,
    ),
    Exercise(
        "The same model runs on from its own predictions. How does its error after 20 steps compare with that "
        "after one?",
        ["About the same", "Two to six times larger", "More than six times larger"],
        "More than six times larger",
        BASE,
        record_control,
        checks.compounding,
        is_slow=True,
    ),
]

_NOTES: list[Prose] = [
    (
        "**A model is good where its data is, and a planner may go somewhere else.** That is distribution shift.",
        Claim(
            "In Swept away, the model errs several times more on the planner's steps than on its own data.",
            checks.planner_leaves_the_data,
            _FIRST_RUNG,
        ),
        "Rung 2 adds data where the planner goes, rung 3 starts each plan from the real state, and rung 4 averages "
        "over a bootstrap ensemble.",
    ),
    (
        "**Disagreement stands in for an error that cannot be seen.**",
        _slow_claim("On the pendulum, the two are large in the same places.", checks.disagreement_follows_error),
        "Press True error to compare. A single network has nobody to disagree with, so its map shows the true error.",
    ),
    "**Pessimism and optimism weigh the particles' disagreement.** A pessimistic planner takes κ standard deviations "
    "of their returns from a plan's score, and an optimistic one adds them.",
    "**A model buys sample efficiency with computation.** With the default settings, each planned action costs "
    f"{BASE.rounds * BASE.plans * BASE.horizon * BASE.particles:,} imagined steps.",
    "**With discrete actions the planner imagines blends of them,** and then takes the one that it leans to most.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.PETS, sources.NEURAL_MPC, sources.SAC])
