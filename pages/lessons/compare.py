"""When a model is worth it."""

from collections.abc import Callable

from mbrl_core.experiments.compare_run import CompareSettings, Entry, run_comparison
from mbrl_core.experiments.comparison import Summary
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import CHART, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = CompareSettings()
BY_STEPS = BASE.replace(budget="steps", axis="steps", measure="total_reward")
_PRESETS = [
    Preset(
        "Planning steps",
        "Figure 8.2: planning saves real steps. Switch the cost to updates to see what it spends.",
        BASE.replace(editing=1),
    ),
    Preset(
        "Blocking",
        "Figure 8.4: the way is blocked at step 1,000. The bonus helps Dyna-Q+ to find the other one.",
        BY_STEPS.changed(
            world="blocking", kappa=1e-4, entries=[Entry(p, planning_steps=10, alpha=1) for p in ("dyna", "dyna-plus")]
        ),
    ),
    Preset(
        "Shortcut",
        "Figure 8.5: a shorter way opens at step 3,000. Dyna-Q's model says that it is shut, so it seldom looks.",
        BY_STEPS.changed(world="shortcut", steps=6000, entries=[Entry(p, alpha=1) for p in ("dyna", "dyna-plus")]),
    ),
    Preset(
        "Sweeping",
        "Example 8.4: updates until the greedy path is within 20% of the shortest, as the maze gets finer.",
        BASE.changed(
            budget="solved",
            sweep="scale",
            axis="updates",
            seeds=20,
            entries=[Entry(p, planning_steps=5, alpha=0.5) for p in ("dyna", "sweeping")],
        ),
    ),
    Preset(
        "A wrong model",
        "On ice, a table of last outcomes starts ahead and then stalls. Q-learning has no model to mislead it.",
        BY_STEPS.changed(
            world="lake",
            steps=20_000,
            entries=[Entry("none", "none"), Entry(planning_steps=20), Entry(model="counts", planning_steps=20)],
        ),
    ),
    Preset(
        "Sample or expected",
        "Section 8.5: on ice a large α keeps each sample's noise. With expected updates, only real steps add any.",
        BY_STEPS.changed(
            world="lake",
            steps=20_000,
            sweep="alpha",
            entries=[Entry(model="counts", planning_steps=20, expected=expected) for expected in (False, True)],
        ),
    ),
]

_TOUR = [
    Card(
        CHART,
        "A fair race",
        "Each line is one learner, averaged over the same seeds. The band is its 95% confidence interval.",
    ),
    Card(
        "[class*=st-key-axis]",
        "Choose what is dear",
        "Count real steps, and planning leads. Count updates or time, and it may not.",
    ),
    Card(
        ".st-key-learner-parts",
        "Build a learner",
        "Every method here is an answer to these three questions. Change one, and the race is run again.",
    ),
    Card(control("seeds"), "Luck or a real difference?", "With few seeds the bands overlap. Add more until they part."),
    TRY_NEXT,
]


def _leader(race: Summary, total: str, best: Callable[[list[float]], float], unit: str) -> Verdict:
    ends = {name: float(columns[total][-1]) for name, columns in race.columns.items()}
    evidence = "; ".join(f"{name}: {end:,.0f} {unit}" for name, end in ends.items())
    return Verdict(list(ends.values()).index(best(list(ends.values()))), f"{evidence}.")


_EXERCISES = [
    Exercise(
        "Which learner gets through 50 episodes in the fewest real steps?",
        ["n = 0", "n = 5", "n = 50"],
        "n = 50",
        BASE.replace(axis="steps"),
        run_comparison,
        lambda race: _leader(race, "steps", min, "steps"),
    ),
    Exercise(
        "And which does it with the fewest updates, real and imagined together?",
        ["n = 0", "n = 5", "n = 50"],
        "n = 0",
        BASE.replace(axis="updates"),
        run_comparison,
        lambda race: _leader(race, "updates", min, "updates"),
    ),
    Exercise(
        "On ice, who has collected the least reward after 20,000 real steps?",
        ["Q-learning, with no model", "Dyna-Q, keeping last outcomes", "Dyna-Q, counting outcomes"],
        "Dyna-Q, keeping last outcomes",
        _PRESETS[4].settings,
        run_comparison,
        lambda race: _leader(race, "total_reward", min, "in all"),
    ),
]

_NOTES: list[Prose] = [
    "**Who wins depends on what is dear.** By real steps, planning nearly always leads. By updates or time it often "
    "does not. A model is worth it when experience costs more than computation, and when the model is right.",
    "**The comparison is fair.** Every learner gets the same seeds, so the same slips and the same coin flips.",
    "**An update is one change to one value,** direct or imagined, sampled or expected. A sweep of value or policy "
    "iteration counts one for each tried action. Fitting a network counts only as time.",
    "**Example 8.4 depends on its settings.** The book reports 5 to 10 times fewer updates; the caption gives the "
    "ratio for the settings here.",
    "**Your own agent can join the race,** through `mbrl_core.compare` in the library.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.textbook("sections 8.2 to 8.5")])
