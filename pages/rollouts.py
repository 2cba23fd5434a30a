import streamlit as st

from mbrl_core.experiments.rollout_run import RolloutSettings, breadths, record_rollouts
from mbrl_core.settings import Refusal
from pages.ui.position_controls import POSITION_ACTIONS, game_controls, position_exchange
from pages.ui.runner import stream
from pages.ui.search_charts import draw_breadths, draw_estimates
from pages.ui.shell import Page, Preset

BASE = RolloutSettings()
PRESETS = [
    Preset(
        "A maze",
        "A random walk seldom finds the goal. Yet always taking the move that it rates best comes near the optimum.",
        BASE.changed(game="table", horizon=200, rounds=10_000),
    ),
    Preset("Tic-tac-toe", "Random games favour the centre, and each estimate closes in on its exact limit.", BASE),
    Preset(
        "Fooled",
        "Rollouts count on a careless opponent, so they settle on the centre, which only draws. Search finds a win.",
        BASE.replace(moves=(8, 6), rounds=3000),
    ),
    Preset(
        "A better policy",
        "Rollouts that take a win or block a loss are more like real play, and so are their values.",
        BASE.changed(game="connect-four", moves=(3, 3, 2), rollout="heuristic"),
    ),
]


def more_settings() -> None:
    game, position = st.tabs(["Game", "Your position"])
    with game:
        game_controls(page)
        page.control("seed")
    with position:
        position_exchange(page)


page = Page("rollouts", PRESETS, POSITION_ACTIONS)
page.more_settings(more_settings)
try:
    page.play("rollouts", ["rounds"], page.wait_for(record_rollouts, page.settings))
    estimates, panel = st.columns(2, gap="large")
    with estimates:
        st.header("The estimates converge", anchor=False)
        draw_estimates(page.wait_for(record_rollouts, page.settled))
    with panel:
        st.header("Why search must be selective", anchor=False)
        stream(breadths, None, draw_breadths)
except Refusal as refusal:
    page.play("plot", ["rounds"])
    st.info(str(refusal))

st.header("What to notice", anchor=False)
st.markdown(
    """
- **More rollouts converge to the rollout policy's values, not to the optimal ones.** Choosing by them is one step of
  policy improvement: never worse than that policy, often far better, and still short of the best.
- **Nothing is kept.** The estimates serve one decision and are thrown away. Tree search keeps them, and so improves
  the policy inside its rollouts as it goes.
- **An interval is only as good as the rollouts behind it.** Where success is rare, a few rollouts that all failed
  give an interval that is far too narrow.

Sutton and Barto, section 8.10.
"""
)
