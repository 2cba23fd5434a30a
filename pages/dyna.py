import numpy as np
import streamlit as st

from mbrl_core.experiments.dyna_curves import LearningCurves, learning_curves
from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
from pages.ui import charts
from pages.ui.runner import stream
from pages.ui.shell import Page, Preset

PRESETS = [
    Preset(
        "Dyna maze",
        "The agent has just found the goal by luck. Watch replayed moves carry its value back through the maze.",
        DynaSettings(),
    ),
    Preset(
        "Without planning",
        "With n = 0 this is plain Q-learning. Value gains about one cell an episode.",
        DynaSettings(planning_steps=0, step_by="episode"),
    ),
    Preset(
        "A, B and G",
        "Right leads from A to B for 0, and from B to G for +1. Step forward and work out each update by hand.",
        DynaSettings(world="abg", planning_steps=3, alpha=0.5, gamma=0.9, episodes=10, step_by="update"),
        plays=False,
    ),
]


def draw_curves(curves: LearningCurves) -> None:
    traces = []
    for n, (mean, low, high) in curves.steps_per_episode.items():
        episodes = np.arange(1, len(mean) + 1)
        name, colour, dash = (f"n = {n}", charts.PURPLE, "dash") if n else ("n = 0, no planning", charts.GREEN, "solid")
        traces += [
            charts.band(episodes, np.maximum(low, 1), high, colour),
            charts.line(episodes, mean, name, colour, dash),
        ]
    best = np.full(len(episodes), curves.shortest_path)
    traces.append(charts.line(episodes, best, "shortest path", charts.GREY, "dot", 1.5))
    y_axis = charts.axis(
        "Real steps in the episode",
        type="log",
        dtick="D2",
        minorloglabels="complete",
        tickformat=",d",
        hoverformat=".1f",
    )
    charts.show("curves", traces, xaxis=charts.axis("Episode"), yaxis=y_axis)
    st.caption(f"Mean of {curves.seeds} seeds, with its 95% confidence band. Both agents get the same seeds.")


page = Page("dyna", PRESETS)
page.play("dyna", ["planning_steps", "alpha", "gamma"], record_dyna(page.settings))
with page.more_settings():
    page.control("world", "epsilon", "episodes", "seed")

chart, prose = st.columns([3, 2], gap="large")
with chart:
    st.header("Learning curve", anchor=False)
    stream(learning_curves, page.settled, draw_curves)
with prose:
    st.header("What to notice", anchor=False)
    st.markdown(
        """
- **Planning is the same update as learning.** Only the source of the move differs: the world, or the model.
- **The first episode is the same for every n.** Until a reward is found, every update turns 0 into 0.
- **This model replays transitions and invents none.** It says nothing of an action the agent has not tried,
  so planning can spread what the agent knows but cannot explore for it.
- **Planning trades computation for experience.** Each real step costs n + 1 updates.

Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, section 8.2.
"""
    )
