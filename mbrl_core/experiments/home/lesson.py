"""The start page."""

from mbrl_core.experiments.contents import HOME
from mbrl_core.experiments.dyna import claims as checks
from mbrl_core.experiments.dyna.run import DynaSettings
from mbrl_core.experiments.shared import sources
from mbrl_core.player.claims import Claim, Prose
from mbrl_core.player.lesson import PICTURE, TRANSPORT, Card, Lesson, Preset, control

_RACE = DynaSettings(rival="dyna", rival_planning_steps=0, speed="2")
_RACE_ON_ICE = _RACE.changed(world="costly-lake", episodes=1000)

_TOUR = [
    Card(PICTURE, "It is running now", "Every picture in this app comes from the real algorithm, and none is a film."),
    Card(
        control("n"),
        "Drag this",
        (
            "The run is done again as you drag.",
            Claim("At 0, the two agents are the same.", checks.without_planning_they_are_alike),
        ),
    ),
    Card(TRANSPORT, "Stop time", "Every page has this bar. Pause it, and step either way."),
    Card(
        '[class*="st-key-methods-"]', "Pick a method", "Each opens on a live run. Every page has a tour and exercises."
    ),
]

_NOTES: list[Prose] = [
    (
        "**A model is worth it when real steps cost more than computation,** as with robots and patients, when the "
        "rules are known, as in games, or when the goal changes and the world does not.",
        Claim(
            "In the race above, planning spends more updates to save real steps, which is called sample efficiency.",
            checks.the_planner_wins_the_race,
        ),
    ),
    (
        "**It is not when real steps are cheap,** or when the world is harder to predict than to act in.",
        Claim(
            "Planning finds a model's mistakes and trusts them, so a model-free learner can end up ahead.",
            checks.no_planning_ends_ahead,
            _RACE_ON_ICE,
        ),
    ),
]

_PRESET = Preset("A race", Claim(HOME.summary, checks.the_planner_wins_the_race), _RACE)

LESSON = Lesson([_PRESET], _TOUR, [], _NOTES, [sources.textbook("chapter 8")])
