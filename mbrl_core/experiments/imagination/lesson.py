"""A policy learned inside a model."""

import functools

from mbrl_core.experiments.imagination import claims as checks
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import PIXELS, ImaginationSettings
from mbrl_core.experiments.shared import sources
from mbrl_core.player.claims import Claim, Prose
from mbrl_core.player.lesson import Exercise, Lesson, Preset

BASE = ImaginationSettings()
_SHORT, _LONG = BASE.changed(rollout_length=1), BASE.changed(rollout_length=50)
_POOR_MODEL = BASE.changed(rollout_length=25, real_steps=50, members=1, hidden=2, truth=True)
_BRANCHED, _FROM_PIXELS = BASE.changed(method="mbpo", real_steps=400), BASE.changed(task=PIXELS)
_slow_claim = functools.partial(Claim, is_slow=True)

# The words fit on one line of a laptop's screen.
_PRESETS = [
    Preset(
        "Swing up",
        (
            "The actor trains only on the purple branches.",
            _slow_claim("From ten seconds of real experience, it learns to swing the rod up.", checks.swings_up),
        ),
        BASE,
    ),
    Preset(
        "Too short",
        (
            _slow_claim("With one-step branches, a target is mostly the critic's guess.", checks.leans_on_the_critic),
            "Try other seeds, to see how much is left to luck.",
        ),
        _SHORT,
    ),
    Preset(
        "Too long",
        (
            _slow_claim("Through 50 steps the actor's gradient explodes.", checks.gradient_explodes),
            "Its chart is below. A batch also has only 20 starts.",
        ),
        _LONG,
    ),
    Preset(
        "Exploiting the model",
        (
            "The model is tiny.",
            _slow_claim("It overpays the actor's branches.", checks.promises_too_much),
            _slow_claim("Set Rollout length to 3, and it overpays less.", checks.short_branches_exploit_less),
        ),
        _POOR_MODEL,
        invites=["rollout_length"],
    ),
    Preset(
        "MBPO",
        (
            "The branches feed a model-free learner.",
            _slow_claim("It swings the rod up after 400 real steps.", checks.swings_up),
        ),
        _BRANCHED,
    ),
    Preset(
        "From pixels",
        (
            "The model is the Latent chapter's, from 5,000 frames.",
            _slow_claim("A new actor learns to swing up in its latent states.", checks.swings_up),
        ),
        _FROM_PIXELS,
    ),
]

_GRADES = ["Over −200: it swings up and balances", "From −800 to −200", "Under −800: little better than random"]
_EXERCISES = [
    Exercise(
        "The actor is never trained on a real step, and its model has seen only 200. What is its real return?",
        _GRADES,
        _GRADES[0],
        BASE,
        record_policy,
        checks.how_good,
        is_slow=True,
    ),
    Exercise(
        "After its last real step the agent goes on learning, in the model alone. What does its real return do?",
        ["It stays about the same, or falls", "It rises by over 100"],
        "It rises by over 100",
        BASE,
        record_policy,
        checks.after_the_last_real_step,
        is_slow=True,
    ),
    Exercise(
        "The actor trains on 25-step rollouts in one tiny network. Where do the actions of its last branches "
        "earn more?",
        ["In the model", "In the real world"],
        "In the model",
        _POOR_MODEL.changed(truth=False),
        record_policy,
        checks.where_branches_pay,
        is_slow=True,
    ),
]

_NOTES: list[Prose] = [
    "**This is Dyna with networks.** The model is an ensemble in place of a table, a branch takes the place of one "
    "sampled transition, and an actor and a critic take the place of Q. The planning is still done in the background.",
    (
        "**Branches start from real states, so that errors have little time to compound.**",
        _slow_claim("A branch's error grows severalfold along it.", checks.error_compounds),
        "The critic stands in for all that comes after the branch's end.",
    ),
    "**Both sliders keep the comparison fair.** A batch is always about 1,000 imagined steps. So Rollout length "
    "changes only how they are cut up, and the other slider changes only how many batches there are. Up to a quarter "
    "of the budget is spent between real steps, and the rest in the last model.",
    "**The promised return is the actor's mean return over whole episodes in the model.** It has the same starts as "
    "the real return, and neither is learned from. A promise can also be too low: a learned reward is never let above "
    "the best that was really seen, and 200 imagined steps can drift far from any data.",
    "**Exploring and the actor take turns, as on the Control page.** The first episode is planned to reach novel "
    "states, since the model and the branches' starts have to cover wherever the actor will need to go. On the "
    "pendulum that episode is 200 steps long. Switch off Explore by novelty under More settings, and the actor "
    "collects the data.",
    (
        "**A policy moves the cost of planning from acting to learning.**",
        Claim(
            "On the recorded curves it needs a tenth of SAC's real steps or fewer, and acts at least 30 times as fast "
            "as MPC.",
            checks.recorded_order,
        ),
        "MPC needs no actor, so it can use a new model or a new reward at once.",
    ),
]

LESSON = Lesson(
    _PRESETS, _EXERCISES, _NOTES, [sources.MBPO, sources.DREAMER, sources.SAC, sources.textbook("section 12.1")]
)
