import streamlit as st

from mbrl_core.experiments.control_run import record_control
from mbrl_core.experiments.control_settings import ControlSettings
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead
from pages.ui.control_charts import draw_drift, draw_fit, draw_returns
from pages.ui.shell import Page, Preset

BASE = ControlSettings()
RIVER = BASE.changed(task="river")
PRESETS = [
    Preset(
        "Swing up",
        "It knows no physics. Watch the imagined futures close up as ten seconds of experience come in.",
        BASE,
    ),
    Preset(
        "Swept away",
        "Rung 1: random rowing never met the current, so the plan goes straight into it. Now climb the ladder.",
        RIVER.changed(aggregate=False, replan=False, ensemble=False),
    ),
    Preset(
        "Round by round",
        "The cross-entropy method draws plans, keeps the best, and draws again round those.",
        RIVER.changed(step_by="round", horizon=30, rounds=5),
        Playhead(201, 0),
    ),
    Preset(
        "CartPole",
        "Every step pays +1, the failing one too. So all that matters is learning where episodes end.",
        BASE.changed(task="cart-pole"),
    ),
    Preset(
        "Learn the reward too",
        "The fair match for a model-free learner, which is never given the reward function.",
        BASE.changed(reward="learned", real_steps=500),
    ),
    Preset(
        "Small or large",
        "See the charts below, and drag Network width. A small model levels off; a large one memorises early data.",
        BASE.changed(ensemble=False, hidden=6, sizes=True, real_steps=500),
    ),
]

page = Page("control", PRESETS)
s = page.settings
page.more_settings(lambda: page.control("hidden", "members", "kappa", "plans", "rounds", "seed"))
sliders = [
    "real_steps",
    *["horizon"] * s.replan,
    "hidden" if not s.ensemble else "members" if s.attitude == "expected" else "kappa",
]
try:
    run, is_last = page.so_far(record_control, s)
except Refusal as refusal:
    page.play("plot", sliders)
    st.info(str(refusal))
    page.control("dynamics")
    st.stop()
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

st.header("What to notice", anchor=False)
st.markdown(
    """
- **A model is good where its data is, and a planner goes somewhere else.** That is distribution shift. Rung 2 puts data
  where the planner goes, rung 3 stops errors from compounding, and rung 4 keeps one network's whims from deciding.
- **Disagreement stands in for an error that cannot be seen.** Press True error to see how well. A single network has
  nobody to disagree with, so its map always shows the true error.
- **Pessimism keeps to the data and optimism leaves it.** The first is safer, and the second learns more.
- **A model buys real steps with computation.** Each action here costs thousands of imagined steps.
- **With discrete actions the planner imagines blends of them,** and then takes the one that it leans to most.

Chua, Calandra, McAllister and Levine (2018); Nagabandi, Kahn, Fearing and Levine (2018); Haarnoja et al. (2018).
"""
)
