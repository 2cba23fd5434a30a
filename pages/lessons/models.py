"""Models, and planning on them."""

from bisect import bisect

from mbrl_core.experiments.loop_run import LoopRecording, record_loops
from mbrl_core.experiments.model_run import ModelSettings
from mbrl_core.experiments.plan_run import Side, solve_both
from mbrl_core.planning.bellman import start_value
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PICTURE, PRESETS, TRANSPORT, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = ModelSettings()
_PRESETS = [
    Preset(
        "Sweep by sweep", "Value spreads one cell a sweep. Drag Experience down until the model loses the way.", BASE
    ),
    Preset(
        "Fooled by ice",
        "A table of last outcomes takes each slip for the rule. No amount of experience cures that; counting does.",
        BASE.changed(world="lake", model="last", experience=20_000),
    ),
    Preset(
        "Too little data",
        "With few tries, some risky moves have never gone wrong. The planner seeks out exactly those.",
        BASE.changed(world="lake", experience=500),
    ),
    Preset(
        "A network guesses",
        "A network answers for actions that it never saw, and the planner believes every word.",
        BASE.changed(model="neural", experience=200),
    ),
    Preset(
        "Open or closed loop",
        "Even with a perfect model, a plan that never looks up loses to one that does.",
        BASE.changed(world="ledge", question="loop"),
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "The same planner, twice",
        "One side plans with the true world, and the other with a model learned from random walks. Click a cell "
        "to ask what each model predicts there.",
    ),
    Card(
        control("experience"),
        "Starve the model",
        "Drag this down. The fewer real steps it has seen, the more the two sides differ.",
    ),
    Card(
        control("model"),
        "Three kinds of model",
        "One keeps the last outcome, one counts them all, and one is a network that also guesses at moves never made.",
    ),
    Card(TRANSPORT, "A sweep at a time", "Each step here updates every state once, so value spreads by one cell."),
    Card(PRESETS, "Ways to be wrong", "The middle three each show a way in which a model misleads its planner."),
    TRY_NEXT,
]


def _promise_kept(sides: tuple[Side, ...]) -> Verdict:
    promised, earned = start_value(sides[1].mdp, sides[1].final.v), sides[1].earned
    evidence = f"It promises {promised:.3f} and really gets {earned:.3f}."
    return Verdict(bisect([0.95, 1.05], earned / promised), evidence)


def _share_of_best(sides: tuple[Side, ...]) -> Verdict:
    best, earned = (side.earned for side in sides)
    evidence = (
        f"It gets {earned:.3f}, against the best {best:.3f}. The table keeps one outcome of each move, and no odds."
    )
    return Verdict(bisect([0.5, 0.95], earned / best), evidence)


def _cost_of_closed_eyes(run: LoopRecording) -> Verdict:
    sequence, policy = (each.success for each in run.schedules)
    evidence = f"The best sequence arrives {sequence:.0%} of the time, and the best policy {policy:.0%}."
    return Verdict(int(policy - sequence > 0.01), evidence)


_EXERCISES = [
    Exercise(
        "On ice, a model counts 500 real steps and a planner solves it. What does the plan really get?",
        ["Less than it promises", "About what it promises", "More than it promises"],
        "Less than it promises",
        BASE.changed(world="lake", experience=500),
        solve_both,
        _promise_kept,
    ),
    Exercise(
        "Now it gets 20,000 steps, but keeps only the last outcome of each move. How much of the best return does"
        " its plan get?",
        ["Under half", "From half to 95%", "Over 95%"],
        "Under half",
        BASE.changed(world="lake", model="last", experience=20_000),
        solve_both,
        _share_of_best,
    ),
    Exercise(
        "On a slippery ledge the model is perfect. Does the best fixed sequence of moves arrive as often as the "
        "best policy?",
        ["Yes, the model is perfect", "No, less often"],
        "No, less often",
        BASE.changed(world="ledge", question="loop"),
        record_loops,
        _cost_of_closed_eyes,
    ),
]

_NOTES: list[Prose] = [
    "**A model is three predictions:** the next state, the reward, and whether the episode ends. Here all are "
    "learned from random walks of ten steps, each from a random cell.",
    "**A planner is an optimiser, so it finds a model's kindest mistakes.** That is why a plan tends to promise "
    "more than it gets. The real return is exact: the plan's policy is evaluated in the true world.",
    "**Something must be assumed of an untried action.** On a table it is worth 0, which More settings can change: "
    "a high value explores, and a low one keeps to the known. A network simply guesses.",
    "**Open loop fails even with a perfect model,** because the plan cannot answer a slip. On a floor that never "
    "slips, a sequence is as good as a policy.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.textbook("sections 4.3, 4.4 and 8.1")])
