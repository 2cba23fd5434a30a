import streamlit as st

from mbrl_core.experiments.rollouts.topic import TOPIC
from pages.shell.inputs.position_controls import game_controls, position_exchange
from pages.shell.page import Page


def more_settings() -> None:
    game, position = st.tabs(["Game", "Your position"])
    with game:
        game_controls(page)
        page.control("seed")
    with position:
        position_exchange(page)


def view() -> None:
    page.play()
    page.figures_in_a_row(["estimates", "breadths"])
    page.notes()


page = Page(TOPIC)
page.draw(view, more_settings)
