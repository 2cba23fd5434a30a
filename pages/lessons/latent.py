"""Latent models."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.latent_run import BeliefRecording, DreamRecording, record_belief, record_dream
from mbrl_core.experiments.latent_settings import LatentSettings
from mbrl_core.experiments.latent_survey import Survey, surveying
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PICTURE, TABS, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = LatentSettings()
_PRESETS = [
    Preset(
        "Eyes closed",
        "After step 8 the model gets no more frames, only the torques. Its dreams run on beside the truth.",
        BASE,
    ),
    Preset(
        "Swing up from pixels",
        "The Control page's planner, run on 16 latent numbers. Near the top, the least doubt topples a dream.",
        BASE.changed(planned=True, close=20),
        Playhead(0),
    ),
    Preset(
        "Drive the dream",
        "Use the arrow keys or the buttons. The dream never looks, and gets your torques alone.",
        BASE.changed(tab="steer"),
    ),
    Preset(
        "Behind the screen",
        "Gusts strike behind the screen. The belief spreads out there, and closes up when the rod is seen again.",
        BASE.changed(variant="screen", tab="belief"),
    ),
    Preset(
        "A distractor",
        "The ball has nothing to do with the torques or the reward. This small model keeps only the rod.",
        BASE.changed(variant="distractor"),
    ),
    Preset(
        "Learn from nothing",
        "A model is being trained now. Its frames sharpen first, and its dreams later.",
        BASE.changed(tab="train"),
        Playhead(14),
        plays=False,
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Seeing, and dreaming",
        "The model squeezes each frame into a few numbers and draws it again from them. Once its eyes close, it "
        "has only those numbers and the torques.",
    ),
    Card(
        control("close"),
        "Close its eyes sooner",
        "After one frame it cannot know the velocity, and its dreams go astray at once.",
    ),
    Card(control("stage"), "Earlier in its training", "Frames sharpen first, and dreams much later."),
    Card(TABS, "And more", "Steer a dream by hand, look inside the latent space, or train a model now."),
    TRY_NEXT,
]


def _dream_or_freeze(run: DreamRecording) -> Verdict:
    frames = run.tables["real"]["pixel"].reshape(run.length + 1, -1) / 255
    frozen = np.square(frames[run.close + 1 : run.close + 16] - frames[run.close]).sum(axis=1).mean()
    dreamt = run.tables["dreamErrors"]["error"].reshape(run.length + 1 - run.close, -1)[1:16].mean()
    evidence = f"A frame's mean squared error is {dreamt:.1f} for the dreams, and {frozen:.1f} for the frozen frame."
    return Verdict(int(frozen < dreamt), evidence)


def _velocity_in_a_frame(found: Survey) -> Verdict:
    frame, belief = (max(each.explained, 0) for each in (found.from_frame, found.from_belief))
    evidence = f"One frame explains {frame:.0%} of its variance. The belief, which remembers, explains {belief:.0%}."
    return Verdict(bisect([0.2, 0.7], frame), evidence)


def _spread_when_hidden(run: BeliefRecording) -> Verdict:
    steps = run.tables["steps"][2:]
    hidden, seen = (np.degrees(np.median(steps["angleSpread"][steps["hidden"] == each])) for each in (True, False))
    evidence = f"Its median spread is {seen:.1f}° in sight, and {hidden:.1f}° behind the screen."
    return Verdict(bisect([0.8, 1.25], hidden / seen), evidence)


_EXERCISES = [
    Exercise(
        "The model gets no frames after step 8. Over the next 15 steps, which is nearer to the real frames?",
        ["Its dreams", "The last frame that it saw, frozen"],
        "Its dreams",
        BASE,
        record_dream,
        _dream_or_freeze,
        Playhead(23),
    ),
    Exercise(
        "How much of the pendulum's velocity can be read from a single frame?",
        ["Almost none", "About half", "Nearly all"],
        "Almost none",
        BASE.changed(tab="belief"),
        surveying,
        _velocity_in_a_frame,
        None,
        lambda s: (s.model, s.variant),
    ),
    Exercise(
        "The rod swings behind a screen, where gusts strike. What does the belief about its angle do?",
        ["It narrows", "It stays as it was", "It spreads out"],
        "It spreads out",
        _PRESETS[3].settings,
        record_belief,
        _spread_when_hidden,
    ),
]

_NOTES: list[Prose] = [
    "**A frame is large, redundant and partial.** It has 1,024 numbers, nearly all of which follow from the angle, "
    "and it lacks the velocity. The model keeps a few numbers, and fills in the rest from the frames before.",
    "**The four parts learn together,** from frames, actions and rewards alone. Nothing says what the latent "
    "numbers should mean; they become whatever makes the next frames and rewards easy to predict.",
    "**Each dream draws its own noise,** so dreams drift apart, and soonest where the pendulum is least stable.",
    f"**Apart from the Train tab, the model was trained beforehand,** on {BASE.course.real_steps:,} real steps. It "
    "filters, dreams and plans now, on episodes that it has never seen.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.PLANET, sources.WORLD_MODELS])
