import streamlit as st

from mbrl_core.experiments.models.topic import TOPIC
from pages.shell.inputs.world_controls import maze_exchange, world_controls
from pages.shell.page import Page


def more_settings() -> None:
    world, planning, maze = st.tabs(["World", "Planning", "Your maze"])
    with world:
        world_controls(page)
    with planning:
        page.control("question", "untried", "seed")
    with maze:
        maze_exchange(page)


def view() -> None:
    page.play()
    page.figures_in_a_row(list(TOPIC.figures(page.settled)))
    page.notes()


page = Page(TOPIC)
page.draw(view, more_settings)
