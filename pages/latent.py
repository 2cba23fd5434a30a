import streamlit as st

from mbrl_core.experiments.latent_run import (
    LIVE_UPDATES,
    DreamRecording,
    Lesson,
    dream_of,
    record_belief,
    record_dream,
    record_steering,
    train_pixels_live,
)
from mbrl_core.experiments.latent_settings import LatentSettings
from mbrl_core.experiments.latent_survey import survey
from mbrl_core.tape import Playhead, Recording
from pages.ui.latent_charts import (
    draw_errors,
    draw_losses,
    draw_read_outs,
    draw_rewards,
    draw_sizes,
    draw_space,
    show_point,
)
from pages.ui.shell import Page, Preset

BASE = LatentSettings()
PRESETS = [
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


def show(scene: str, sliders: list[str], recording: Recording | None = None) -> None:
    stages = list(page.settings.course.stages)
    page.play(scene, [*["stage"] * (len(stages) > 1), *sliders], recording, stage=stages)


def dream() -> None:
    show("dream", ["close"], page.wait_for(record_dream, page.settings))
    settled: DreamRecording = page.wait_for(record_dream, page.settled)
    errors, rewards = st.columns(2, gap="large")
    with errors:
        st.header("Error against horizon", anchor=False)
        draw_errors(survey(settled.model, page.settled.variant))
    with rewards:
        st.header("Predicted against real reward", anchor=False)
        draw_rewards(settled)


def steer() -> None:
    show("steer", ["close"], page.wait_for(record_steering, page.settings))


def space() -> None:
    s, (picture, side) = page.settings, st.columns([9, 4], gap="large")
    found = survey(s.model, s.variant)
    point = min(s.point, len(found.means) - 1)
    with picture:
        show("plot", ["point"])
        draw_space(found, s.view, s.colour, point, lambda chosen: page.visit.set(point=chosen))
    with side:
        page.buttons("view")
        page.buttons("colour")
        show_point(found, s.model, point)
        st.caption(
            "Each point is the belief at one step of a held-out episode; click one to decode it. "
            "The model was never told the angle or the velocity."
        )


def belief() -> None:
    show("belief", [], page.wait_for(record_belief, page.settings))
    st.header("One frame cannot tell the velocity", anchor=False)
    draw_read_outs(survey(page.settled.model, page.settled.variant))


def train() -> None:
    s = page.settings
    course, _ = page.so_far(train_pixels_live, Lesson(s.variant, s.latents, s.seed))
    run = dream_of(course, s.close, s.seed)
    page.play("dream", ["latents", "close"], run, f"live{max(course.stages)}")
    losses, sizes = st.columns(2, gap="large")
    with losses:
        st.header("The losses", anchor=False)
        draw_losses(course, LIVE_UPDATES)
    with sizes:
        st.header("Quality against latent size", anchor=False)
        draw_sizes(survey(run.model, s.variant), s.latents)


page = Page("latent", PRESETS)
page.more_settings(lambda: page.control("variant", "planned", "seed"))
with page.tab("tab"):
    {"dream": dream, "steer": steer, "space": space, "belief": belief, "train": train}[page.settings.tab]()

st.header("What to notice", anchor=False)
st.markdown(
    f"""
- **A frame is large, redundant and partial.** It has 1,024 numbers, nearly all of which follow from the angle, and it
  lacks the velocity. The model keeps a few numbers, and fills in the rest from the frames before.
- **The four parts learn together,** from frames, actions and rewards alone. Nothing says what the latent numbers should
  mean; they become whatever makes the next frames and rewards easy to predict.
- **Each dream draws its own noise,** so dreams drift apart, and soonest where the pendulum is least stable.
- **Apart from the Train tab, the model was trained beforehand,** on {page.settings.course.real_steps:,} real steps. It
  filters, dreams and plans now, on episodes that it has never seen.

Hafner et al. (2019), *Learning latent dynamics for planning from pixels*; Ha and Schmidhuber (2018).
"""
)
