import streamlit as st

from mbrl_core.experiments.models.charts import model_graph_chart, promises_chart
from mbrl_core.experiments.models.run import promises
from mbrl_core.experiments.models.topic import TOPIC
from pages.shell.inputs.world_controls import maze_exchange, world_controls
from pages.shell.page import Page
from pages.shell.plotting import show


def more_settings() -> None:
    world, planning, maze = st.tabs(["World", "Planning", "Your maze"])
    with world:
        world_controls(page)
    with planning:
        page.control("question", "untried", "seed")
    with maze:
        maze_exchange(page)


def show_planning() -> None:
    returns, graph = st.columns(2, gap="large")
    with returns:
        st.header("Promised and real return", anchor=False)
        settings = page.settled.replace(experience=1, solver="value-iteration")
        page.stream(promises, settings, lambda result, status: show(promises_chart(result, status)))
    with graph:
        st.header("The model as a graph", anchor=False)
        show(model_graph_chart(page.settled))


def view() -> None:
    page.play()
    if page.settings.question == "plan":
        show_planning()
    page.notes()


page = Page(TOPIC)
page.draw(view, more_settings)
