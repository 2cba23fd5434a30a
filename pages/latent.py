import streamlit as st

from mbrl_core.experiments.latent.probes import probing
from mbrl_core.experiments.latent.topic import TOPIC
from pages.shell.page import Page
from pages.shell.plotting import show


def space() -> None:
    picture, side = page.picture_and_side(9, 4)
    with picture:
        page.play()
        # The scene waits only briefly, and without its chart the page would jump.
        page.runs.result(probing, (page.settings.model, page.settings.variant))
        if chart := page.scene.playback(page.runs).chart:
            show(chart, is_picture=True)
    with side:
        page.buttons("view")
        page.buttons("colour")
        page.figure("decoded")
        st.caption("Click a point to decode it. Look for a view that puts the colours in order.")


def player_and_figures() -> None:
    page.play()
    page.figures_in_a_row(list(TOPIC.figures(page.settled)))


def view() -> None:
    with page.tab():
        space() if page.settings.tab == "space" else player_and_figures()
    page.notes()


page = Page(TOPIC)
page.draw(view, lambda: page.control("variant", "planned", "seed"))
