import streamlit as st

from mbrl_core.experiments.control.charts import horizon_error_chart, one_step_error_chart, returns_chart
from mbrl_core.experiments.control.run import Trained, learning_curve, record_control
from mbrl_core.experiments.control.topic import TOPIC
from pages.shell.page import Page
from pages.shell.plotting import show


def view() -> None:
    page.play()
    s = page.settled
    run, is_last = page.runs.so_far(record_control, s)
    curve, is_evaluated = None, False
    if is_last and page.visit.wants_charts:  # it costs several times the run itself
        curve, is_evaluated = page.runs.within(0, learning_curve, Trained(s, run.fits))
    by_size = s.sizes and s.task == "pendulum"
    returns, drift = st.columns([3, 2], gap="large")
    with returns:
        st.header("Return against real steps", anchor=False)
        show(returns_chart(run, curve or {}, s, is_evaluated))
        if s.task == "pendulum":
            page.control("sizes")
    with drift:
        st.header("Underfit or overfit" if by_size else "Error against horizon", anchor=False)
        show(one_step_error_chart(run) if by_size else horizon_error_chart(run))
    page.notes()


def more_settings() -> None:
    s = page.settings
    page.control(*["hidden"] * (s.dynamics == "learned"), *["members"] * (s.particles > 1))
    page.control("plans", *["rounds"] * s.replan)
    page.control("dynamics", "seed")  # the player's own menu for the dynamics is gone when the true ones are refused


page = Page(TOPIC)
page.draw(view, more_settings)
