import streamlit as st

from mbrl_core.experiments.dyna.curves import LearningCurves, learning_curves
from mbrl_core.experiments.dyna.topic import TOPIC
from mbrl_core.experiments.shared.tabular.scenario import WorldSettings
from pages.shell.charts.curves import draw_curves
from pages.shell.inputs.world_controls import maze_exchange, planner_controls, world_controls
from pages.shell.page import Page


def more_settings() -> None:
    world, agents, run, maze = st.tabs(["World", "Agents", "Run", "Your maze"])
    with world:
        world_controls(page)
    with agents:
        has_rival = page.settings.rival != "none"
        page.control("model", *["rival_model", "gamma"] * has_rival, "epsilon")
        planner_controls(page, [page.settings.agent, page.settings.rival])
    with run:
        page.control("episodes", "steps", "seed")
    with maze:
        maze_exchange(page)


def draw_learning(curves: LearningCurves, status: str) -> None:
    cost = "steps" if curves.measure == "total_reward" else "episodes"
    draw_curves(curves.summary, cost, curves.measure, 340, curves.changes, curves.shortest_path)
    st.caption(f"{status}{curves.summary.account()} Every agent gets the same seeds.")


def view() -> None:
    page.play()
    chart, prose = st.columns([3, 2], gap="large")
    with chart:
        st.header("Learning curve", anchor=False)
        page.stream(learning_curves, page.settled, draw_learning)
        with st.container(horizontal=True):
            page.link_to("models", "Study this world's models →", WorldSettings)
            page.link_to("compare", "Compare learners in it →", WorldSettings, "episodes")
    with prose:
        page.notes()


page = Page(TOPIC)
page.draw(view, more_settings)
