import streamlit as st

from mbrl_core.experiments.latent.probes import probing
from mbrl_core.experiments.latent.run import (
    LIVE_UPDATES,
    DreamRecording,
    record_dream,
)
from mbrl_core.experiments.latent.topic import TOPIC, training_of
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


def dream() -> None:
    page.play()
    settled: DreamRecording = page.runs.result(record_dream, page.settled)
    errors, rewards = st.columns(2, gap="large")
    with errors:
        st.header("Error against horizon", anchor=False)
        draw_errors(page.runs.result(probing, (settled.model, page.settled.variant)))
    with rewards:
        st.header("Predicted against real reward", anchor=False)
        draw_rewards(settled)


def space() -> None:
    s, (picture, side) = page.settings, page.picture_and_side(9, 4)
    with picture:
        page.play()
        probes = page.runs.result(probing, (s.model, s.variant))
        point = min(s.point, len(probes.means) - 1)
        draw_space(probes, s.view, s.colour, point, lambda chosen: page.visit.set(point=chosen))
    with side:
        page.buttons("view")
        page.buttons("colour")
        show_point(probes, s.model, point)
        st.caption(
            "Each point is the belief at one step of a held-out episode; click one to decode it. "
            "The model was never told the angle or the velocity. Look for a view that puts the colours in order."
        )


def belief() -> None:
    page.play()
    st.header("One frame cannot tell the velocity", anchor=False)
    draw_read_outs(page.runs.result(probing, (page.settled.model, page.settled.variant)))


def train() -> None:
    page.play()
    checkpoints, is_last = training_of(s := page.settled, page.runs)
    losses, sizes = st.columns(2, gap="large")
    with losses:
        st.header("The losses", anchor=False)
        draw_losses(checkpoints, LIVE_UPDATES)
    with sizes:
        st.header("Quality against latent size", anchor=False)
        draw_sizes(
            page.runs.result(probing, (checkpoints.models[max(checkpoints.models)], s.variant)) if is_last else None,
            s.latents,
        )


def view() -> None:
    with page.tab():
        {"dream": dream, "steer": page.play, "space": space, "belief": belief, "train": train}[page.settings.tab]()
    page.notes()


page = Page(TOPIC)
page.draw(view, lambda: page.control("variant", "planned", "seed"))
