import streamlit as st

from mbrl_core.experiments.rollout_run import breadths, record_rollouts
from pages.lessons.rollouts import LESSON
from pages.ui.position_controls import POSITION_ACTIONS, game_controls, position_exchange
from pages.ui.rollout_charts import draw_breadths, draw_estimates
from pages.ui.runner import stream
from pages.ui.shell import Page


def more_settings() -> None:
    game, position = st.tabs(["Game", "Your position"])
    with game:
        game_controls(page)
        page.control("seed")
    with position:
        position_exchange(page)


def view() -> None:
    page.play("rollouts", ["rounds"], page.wait_for(record_rollouts, page.settings))
    estimates, panel = st.columns(2, gap="large")
    with estimates:
        st.header("The estimates converge", anchor=False)
        draw_estimates(page.wait_for(record_rollouts, page.settled))
    with panel:
        st.header("Why search must be selective", anchor=False)
        stream(breadths, None, draw_breadths)
    page.notes()


page = Page("rollouts", LESSON, POSITION_ACTIONS)
page.draw(view, more_settings, "rounds")
