import streamlit as st

from mbrl_core.experiments.latent import charts
from mbrl_core.experiments.latent.probes import probing
from mbrl_core.experiments.latent.run import LIVE_UPDATES, DreamRecording, record_dream
from mbrl_core.experiments.latent.topic import TOPIC, training_of
from pages.shell.page import Page
from pages.shell.plotting import show


def dream() -> None:
    page.play()
    settled: DreamRecording = page.runs.result(record_dream, page.settled)
    errors, rewards = st.columns(2, gap="large")
    with errors:
        st.header("Error against horizon", anchor=False)
        show(charts.horizon_error_chart(page.runs.result(probing, (settled.model, page.settled.variant))))
    with rewards:
        st.header("Predicted against real reward", anchor=False)
        show(charts.rewards_chart(settled))


def space() -> None:
    s, (picture, side) = page.settings, page.picture_and_side(9, 4)
    with picture:
        page.play()
        probes = page.runs.result(probing, (s.model, s.variant))
        point = min(s.point, len(probes.means) - 1)
        show(charts.space_chart(probes, s.view, s.colour, point), is_picture=True)
    with side:
        page.buttons("view")
        page.buttons("colour")
        frames = charts.point_pictures(probes, s.model, point)
        for column, (words, frame) in zip(st.columns(2, wrap=False), frames.items(), strict=True):
            column.image(frame, words, output_format="PNG", alt=words)
        st.markdown(charts.point_words(probes, point))
        st.caption(
            "Each point is the belief at one step of a held-out episode; click one to decode it. "
            "The model was never told the angle or the velocity. Look for a view that puts the colours in order."
        )


def belief() -> None:
    page.play()
    st.header("One frame cannot tell the velocity", anchor=False)
    by_words = charts.probe_charts(page.runs.result(probing, (page.settled.model, page.settled.variant)))
    for column, (words, chart) in zip(st.columns(2, gap="large"), by_words.items(), strict=True):
        with column:
            st.markdown(words)
            show(chart)
    st.caption("A linear read-out, fitted on 30 held-out episodes and scored on 10 others. The model never sees it.")


def train() -> None:
    page.play()
    checkpoints, is_last = training_of(s := page.settled, page.runs)
    losses, sizes = st.columns(2, gap="large")
    with losses:
        st.header("The losses", anchor=False)
        show(charts.losses_chart(checkpoints, LIVE_UPDATES))
    with sizes:
        st.header("Quality against latent size", anchor=False)
        model = checkpoints.models[max(checkpoints.models)]
        show(charts.sizes_chart(page.runs.result(probing, (model, s.variant)) if is_last else None, s.latents))


def view() -> None:
    with page.tab():
        {"dream": dream, "steer": page.play, "space": space, "belief": belief, "train": train}[page.settings.tab]()
    page.notes()


page = Page(TOPIC)
page.draw(view, lambda: page.control("variant", "planned", "seed"))
