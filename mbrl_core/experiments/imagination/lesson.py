"""A policy learned inside a model."""

import functools

from mbrl_core.experiments.imagination import claims as checks
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import PIXELS, ImaginationSettings
from mbrl_core.experiments.imagination.tape import LAST_ROUNDS
from mbrl_core.experiments.shared import sources
from mbrl_core.player.claims import Claim, Prose
from mbrl_core.player.lesson import Exercise, Lesson, Preset
from mbrl_core.tape import Playhead

BASE = ImaginationSettings()
_SHORT, _LONG = BASE.changed(rollout_length=1), BASE.changed(rollout_length=50)
_POOR_MODEL = BASE.changed(rollout_length=25, real_steps=50, explore=False, members=1, hidden=4, truth=True)
_BRANCHED, _FROM_PIXELS = BASE.changed(method="mbpo"), BASE.changed(task=PIXELS)
_LEARNED = Playhead(BASE.real_steps + LAST_ROUNDS)
_POORLY_LEARNED = Playhead(_POOR_MODEL.real_steps + LAST_ROUNDS)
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
            _slow_claim("Branches earn more in it than in the real world.", checks.promises_too_much),
            _slow_claim("With Rollout length 3, the two nearly agree.", checks.short_branches_pay_alike),
        ),
        _POOR_MODEL,
        _POORLY_LEARNED,
        plays=False,
        invites=["rollout_length"],
    ),
    Preset(
        "MBPO",
        (
            "The branches feed a model-free learner.",
            _slow_claim("It too swings the rod up, from the same 200 real steps.", checks.swings_up),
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
_UNDERTRAINED = "Under −200: the same data needs more imagining"
_EXERCISES = [
    Exercise(
        "The actor is never trained on a real step, and its model has seen only 200. What is its real return?",
        _GRADES,
        _GRADES[0],
        BASE,
        record_policy,
        checks.how_good,
        _LEARNED,
        is_slow=True,
    ),
    Exercise(
        "The real steps and the model stay the same, but each real step earns 100 imagined ones in place of 800. "
        "What is the real return?",
        [_GRADES[0], _UNDERTRAINED],
        _UNDERTRAINED,
        BASE.changed(imagined_steps=100),
        record_policy,
        checks.is_good,
        _LEARNED,
        is_slow=True,
    ),
    Exercise(
        "The actor trains on 25-step rollouts in one tiny network. Where do the actions of its last branches "
        "earn more?",
        ["In the model", "In the real world"],
        "In the model",
        _POOR_MODEL,
        record_policy,
        checks.where_branches_pay,
        _POORLY_LEARNED,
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
    "changes only how they are cut up, and Imagined steps changes only how many batches there are.",
    "**The last model gets a new actor and critic.** Up to a quarter of the batches come between real steps, so that "
    "the actor can collect data. But networks tend to cling to what they learned first, which is called the primacy "
    "bias. So they are then reset, and the other batches are shown in 50 rounds.",
    "**The promised return is the actor's mean return over whole episodes in the model.** It has the same starts as "
    "the real return, and neither is learned from. A promise can also be too low: a learned reward is never let above "
    "the best that was really seen, and 200 imagined steps can drift far from any data.",
    "**Exploring and the actor take turns, as on the Control page.** The first episode is planned to reach novel "
    "states, since the model and the branches' starts have to cover wherever the actor will need to go. On the "
    "pendulum it takes all of the first 200 steps. Switch off Explore by novelty under More settings, and the actor "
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
