import streamlit as st

from mbrl_core.experiments.latent.lesson import LESSON
from mbrl_core.experiments.latent.run import (
    LIVE_UPDATES,
    DreamRecording,
    Lesson,
    dream_of,
    record_belief,
    record_dream,
    record_steering,
    train_pixels_live,
)
from mbrl_core.experiments.latent.survey import surveying
from mbrl_core.tape import Recording
from pages.shell.charts.latent import (
    draw_errors,
    draw_losses,
    draw_read_outs,
    draw_rewards,
    draw_sizes,
    draw_space,
    show_point,
)
from pages.shell.page import Page


def show(scene: str, sliders: list[str], recording: Recording | None = None) -> None:
    stages = list(page.settings.course.stages)
    page.play(scene, [*["stage"] * (len(stages) > 1), *sliders], recording, stage=stages)


def dream() -> None:
    show("dream", ["close"], page.wait_for(record_dream, page.settings))
    settled: DreamRecording = page.wait_for(record_dream, page.settled)
    errors, rewards = st.columns(2, gap="large")
    with errors:
        st.header("Error against horizon", anchor=False)
        draw_errors(page.wait_for(surveying, (settled.model, page.settled.variant)))
    with rewards:
        st.header("Predicted against real reward", anchor=False)
        draw_rewards(settled)


def steer() -> None:
    show("steer", ["close"], page.wait_for(record_steering, page.settings))


def space() -> None:
    s, (picture, side) = page.settings, page.picture_and_side(9, 4)
    found = page.wait_for(surveying, (s.model, s.variant))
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
            "The model was never told the angle or the velocity. Look for a view that puts the colours in order."
        )


def belief() -> None:
    show("belief", [], page.wait_for(record_belief, page.settings))
    st.header("One frame cannot tell the velocity", anchor=False)
    draw_read_outs(page.wait_for(surveying, (page.settled.model, page.settled.variant)))


def train() -> None:
    s = page.settings
    course, is_last = page.so_far(train_pixels_live, Lesson(s.variant, s.latents, s.seed))
    run = dream_of(course, s.close, s.seed)
    page.play("dream", ["latents", "close"], run, f"live{max(course.stages)}")
    losses, sizes = st.columns(2, gap="large")
    with losses:
        st.header("The losses", anchor=False)
        draw_losses(course, LIVE_UPDATES)
    with sizes:
        st.header("Quality against latent size", anchor=False)
        draw_sizes(page.wait_for(surveying, (run.model, s.variant)) if is_last else None, s.latents)


def view() -> None:
    with page.tab():
        {"dream": dream, "steer": steer, "space": space, "belief": belief, "train": train}[page.settings.tab]()
    page.notes()


page = Page("latent", LESSON)
page.draw(view, lambda: page.control("variant", "planned", "seed"))
