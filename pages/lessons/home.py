"""The start page."""

from mbrl_core.experiments.dyna_run import DynaSettings
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PICTURE, TRANSPORT, Card, Lesson, Preset, control

_RACE = DynaSettings(rival="dyna", rival_planning_steps=0, speed="2")

_TOUR = [
    Card(PICTURE, "It is running now", "Every picture in this app comes from the real algorithm, and none is a film."),
    Card(control("n"), "Drag this", "The run is done again as you drag. At 0, the two agents are the same."),
    Card(TRANSPORT, "Stop time", "Every page has this bar. Pause it, and step either way."),
    Card(
        '[class*="st-key-methods-"]', "Pick a method", "Each opens on a live run. Every page has a tour and exercises."
    ),
]

_NOTES: list[Prose] = [
    "**A model is worth it when real steps cost more than computation,** as with robots and patients, when the "
    "rules are known, as in games, or when the goal changes and the world does not.",
    "**It is not when real steps are cheap,** or when the world is harder to predict than to act in. Planning finds "
    "a model's mistakes and trusts them, so a model-free learner can end up ahead.",
]

LESSON = Lesson([Preset("A race", "", _RACE)], _TOUR, [], _NOTES, [sources.textbook("chapter 8")])
