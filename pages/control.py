import streamlit as st

from mbrl_core.experiments.control.lesson import LESSON
from mbrl_core.experiments.control.run import record_control
from mbrl_core.settings import Refusal
from pages.shell.charts.control import draw_drift, draw_fit, draw_returns
from pages.shell.page import Page


def view() -> None:
    run, is_last = page.so_far(record_control, s)
    if run.failure:
        raise Refusal(run.failure)
    page.play("control", sliders, run)
    by_size = s.sizes and s.task == "pendulum"
    returns, drift = st.columns([3, 2], gap="large")
    with returns:
        st.header("Return against real steps", anchor=False)
        draw_returns(run, s, is_last)
        if s.task == "pendulum":
            page.control("sizes")
    with drift:
        st.header("Underfit or overfit" if by_size else "Error against horizon", anchor=False)
        (draw_fit if by_size else draw_drift)(run)
    page.notes()


page = Page("control", LESSON)
s = page.settings
of_model = "hidden" if not s.ensemble else "members" if s.attitude == "expected" else "kappa"
horizon, is_learned = ["horizon"] * s.replan, s.dynamics == "learned"
sliders = ["real_steps", *horizon, of_model] if is_learned else [*horizon, "plans", "rounds"]
# The player has a menu for the dynamics too, but it is gone when the true ones are refused.
others = [*["hidden"] * is_learned, *["members"] * (s.particles > 1), "plans", "rounds", "dynamics", "seed"]
# A refusal leaves the menu of tasks too, as another task is the only way out of one that fails.
page.draw(view, lambda: page.control(*others), "task", *sliders)
