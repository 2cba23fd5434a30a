import streamlit as st

from mbrl_core.experiments.dyna_curves import LearningCurves, learning_curves
from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
from mbrl_core.experiments.scenario import WorldSettings
from pages.ui.curve_charts import draw_curves
from pages.ui.runner import stream
from pages.ui.shell import Page, Preset
from pages.ui.world_controls import maze_exchange, world_controls

BASE = DynaSettings()
CHANGING = BASE.replace(rival="dyna-plus", alpha=1, episodes=1000, speed="4")
PRESETS = [
    Preset("Dyna maze", "The agent has just found the goal by luck. Watch replayed moves carry its value back.", BASE),
    Preset(
        "A, B and G",
        "Right leads from A to B for 0, and from B to G for +1. Step forward and work out each update by hand.",
        BASE.changed(world="abg", planning_steps=3, alpha=0.5, gamma=0.9, episodes=10, step_by="update"),
        plays=False,
    ),
    Preset(
        "Blocking",
        "At step 1,000 the gap moves to the other end. Both models are then out of date; who finds the new way?",
        CHANGING.changed(world="blocking", planning_steps=10, rival_planning_steps=10, kappa=1e-4, steps=3000),
    ),
    Preset(
        "Shortcut",
        "At step 3,000 a shorter way opens and the old one still works. Only curiosity is likely to find it.",
        CHANGING.changed(world="shortcut", steps=6000),
    ),
    Preset(
        "Cliff",
        "A step costs 1 and the cliff 100. Sweeping replays the largest error first; Dyna-Q replays at random.",
        BASE.changed(world="cliff", agent="sweeping", rival="dyna", planning_steps=5, rival_planning_steps=5, alpha=1),
    ),
    Preset(
        "Slippery lake",
        "Three moves in ten slip sideways. One model keeps only the last outcome; the other counts them all.",
        BASE.changed(world="lake", rival="dyna", rival_model="counts", episodes=1000, view="policy", step_by="episode"),
    ),
]


def more_settings() -> None:
    world, agents, run, maze = st.tabs(["World", "Agents", "Run", "Your maze"])
    with world:
        world_controls(page)
    with agents:
        has_rival = page.settings.rival != "none"
        page.control("model", *["rival_model", "gamma"] * has_rival, "epsilon", "kappa", "theta")
    with run:
        page.control("episodes", "steps", "seed")
    with maze:
        maze_exchange(page)


def draw_learning(curves: LearningCurves, status: str) -> None:
    cost = "steps" if curves.measure == "total_reward" else "episodes"
    draw_curves(curves.summary, cost, curves.measure, 340, curves.changes, curves.shortest_path)
    st.caption(f"{status}{curves.summary.account()} Every agent gets the same seeds.")


page = Page("dyna", PRESETS, {"paint": DynaSettings.painted, "undo": DynaSettings.undone})
page.more_settings(more_settings)
sliders = [
    "planning_steps",
    *(["alpha", "gamma"] if page.settings.rival == "none" else ["rival_planning_steps", "alpha"]),
]
page.play("dyna", sliders, page.wait_for(record_dyna, page.settings))

chart, prose = st.columns([3, 2], gap="large")
with chart:
    st.header("Learning curve", anchor=False)
    stream(learning_curves, page.settled, draw_learning)
with prose:
    st.header("What to notice", anchor=False)
    st.markdown(
        """
- **Planning is the same update as learning.** Only the source of the move differs: the world, or the model.
- **A table replays transitions and invents none.** Dyna-Q and sweeping never plan an untried action. Dyna-Q+
  assumes that it stays put, and pays a bonus κ√τ for a move not made for τ steps.
- **A model goes out of date silently.** Pause, paint a wall on the agent's path, and play on. The past stays,
  and the wrong entries are marked until the agent tries them again.
- **Two agents share their luck:** the same slips and the same coin flips, step for step.

Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, sections 8.2 to 8.4.
"""
    )
    with st.container(horizontal=True):
        page.link_to("models", "Study this world's models →", WorldSettings)
        page.link_to("compare", "Compare learners in it →", WorldSettings)
