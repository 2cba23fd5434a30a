"""Dyna."""

from bisect import bisect

import numpy as np

from mbrl_core.agents.life import Until
from mbrl_core.experiments.dyna_run import DynaRecording, DynaSettings, record_dyna
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import (
    PICTURE,
    PRESETS,
    STORY,
    TRANSPORT,
    TRY_NEXT,
    Card,
    Exercise,
    Lesson,
    Preset,
    Verdict,
    control,
)

BASE = DynaSettings()
CHANGING = BASE.replace(rival="dyna-plus", alpha=1, episodes=1000, speed="4")
_PRESETS = [
    Preset("Dyna maze", "The agent has just found the goal by luck. Watch replayed moves carry its value back.", BASE),
    Preset(
        "A, B and G",
        "Right leads from A to B for 0, and from B to G for +1. Step forward and work out each update by hand.",
        BASE.changed(world="abg", planning_steps=3, alpha=0.5, gamma=0.9, episodes=10, step_by="update"),
        plays=False,
    ),
    Preset(
        "Blocking",
        "At step 1,000 the gap moves to the other end. Both models are then out of date; who finds the new way?",
        CHANGING.changed(world="blocking", planning_steps=10, rival_planning_steps=10, kappa=1e-4, steps=3000),
    ),
    Preset(
        "Shortcut",
        "At step 3,000 a shorter way opens and the old one still works. Only curiosity is likely to find it.",
        CHANGING.changed(world="shortcut", steps=6000),
    ),
    Preset(
        "Cliff",
        "A step costs 1 and the cliff 100. Sweeping replays the largest error first; Dyna-Q replays at random.",
        BASE.changed(world="cliff", agent="sweeping", rival="dyna", planning_steps=5, rival_planning_steps=5, alpha=1),
    ),
    Preset(
        "Slippery lake",
        "Three moves in ten slip sideways. One model keeps only the last outcome; the other counts them all.",
        BASE.changed(world="lake", rival="dyna", rival_model="counts", episodes=1000, view="policy", step_by="episode"),
        Playhead(5000),
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Two worlds",
        "On the left is the real maze, and on the right what the agent believes: one triangle for each action, "
        "bluer for more value. Click the real maze to paint a wall.",
    ),
    Card(
        TRANSPORT,
        "Stop time",
        "Pause, and step either way. Set Step by to “update” to see one change of one value at a time.",
    ),
    Card(
        control("n"),
        "Drag this",
        "It sets how many remembered moves are replayed after each real one. The whole run is done again, and you"
        " stay at the same step.",
    ),
    Card(
        STORY,
        "Check the sum",
        "This is the update on show, with its own numbers. Point at any triangle to see its last one.",
    ),
    Card(
        PRESETS,
        "Other experiments",
        "Blocking and Shortcut change the maze under the agent, so that its model goes out of date.",
    ),
    TRY_NEXT,
]


def _values_after_one_episode(run: DynaRecording) -> Verdict:
    trial = run.newborn(0)
    trial.run(Until(episodes=1))
    count = int((trial.agent.q > 0).sum())
    evidence = (
        f"After {trial.steps:,} steps, the number of values above 0 is {count}. Each update looks one step ahead."
    )
    return Verdict(bisect([2, 50], count), evidence)


def _first_episodes(run: DynaRecording) -> Verdict:
    planner, other = (int(marks["steps"][0]) for marks in run.marks)
    evidence = f"They take {planner:,} and {other:,} steps. Until a reward is found, there is only 0 to replay."
    return Verdict(int(np.sign(planner - other)) + 1, evidence)


def _shortcut_takers(run: DynaRecording) -> Verdict:
    lengths = [float(np.diff(marks["steps"])[-20:].mean()) for marks in run.marks]
    plain, curious = (length < (run.scenario.shortest_path() or 0) for length in lengths)
    evidence = "Their last 20 episodes average {:.1f} steps for Dyna-Q and {:.1f} for Dyna-Q+.".format(*lengths)
    return Verdict(plain + 2 * curious, f"{evidence} The old way takes at least {run.scenario.shortest_path()}.")


_EXERCISES = [
    Exercise(
        "With no planning, how many Q-values are above 0 when the first episode ends?",
        ["One", "Those along a path to the goal", "Nearly all"],
        "One",
        BASE.changed(planning_steps=0),
        record_dyna,
        _values_after_one_episode,
    ),
    Exercise(
        "Two agents share their luck. One plans 50 updates a step and the other none. Whose first episode is shorter?",
        ["The planner's", "They are the same", "The other's"],
        "They are the same",
        BASE.changed(rival="dyna", rival_planning_steps=0),
        record_dyna,
        _first_episodes,
    ),
    Exercise(
        "A shortcut opens at step 3,000, and the old way still works. Who is using it by step 6,000?",
        ["Neither", "Only Dyna-Q", "Only Dyna-Q+", "Both"],
        "Only Dyna-Q+",
        CHANGING.changed(world="shortcut", steps=6000),
        record_dyna,
        _shortcut_takers,
        Playhead(5900),
    ),
]

_NOTES: list[Prose] = [
    "**Planning is the same update as learning.** Only the source of the move differs: the world, or the model.",
    "**A table replays transitions and invents none.** Dyna-Q and sweeping never plan an untried action. Dyna-Q+ "
    "assumes that it stays put, and pays a bonus κ√τ for a move not made for τ steps.",
    "**A model goes out of date silently.** Pause, paint a wall on the agent's path, and play on. The past stays, "
    "and the wrong entries are marked until the agent tries them again.",
    "**Two agents share their luck:** the same slips and the same coin flips, step for step.",
]

_QUIZ = Preset("Do the updates yourself", "Each is hidden until you have entered it.", _PRESETS[1].settings)

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.textbook("sections 8.2 to 8.4")], _QUIZ)
