import streamlit as st

from mbrl_core.experiments.rollouts.charts import breadths_chart, estimates_chart
from mbrl_core.experiments.rollouts.run import breadths, record_rollouts
from mbrl_core.experiments.rollouts.topic import TOPIC
from pages.shell.inputs.position_controls import game_controls, position_exchange
from pages.shell.page import Page
from pages.shell.plotting import show


def more_settings() -> None:
    game, position = st.tabs(["Game", "Your position"])
    with game:
        game_controls(page)
        page.control("seed")
    with position:
        position_exchange(page)


def view() -> None:
    page.play()
    estimates, panel = st.columns(2, gap="large")
    with estimates:
        st.header("The estimates converge", anchor=False)
        show(estimates_chart(page.runs.result(record_rollouts, page.settled)))
    with panel:
        st.header("Why search must be selective", anchor=False)
        page.stream(breadths, None, lambda games, status: show(breadths_chart(games, status)))
    page.notes()


page = Page(TOPIC)
page.draw(view, more_settings)
