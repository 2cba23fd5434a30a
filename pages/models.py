import streamlit as st

from mbrl_core.experiments.loop_run import record_loops
from mbrl_core.experiments.model_run import ModelSettings, network_predictions, promises
from mbrl_core.experiments.plan_run import PlanRecording, solve_both
from mbrl_core.experiments.scenario import scenario_of
from mbrl_core.settings import Refusal
from pages.ui.model_charts import draw_model_graph, draw_promises
from pages.ui.runner import stream, when_ready
from pages.ui.shell import Page, Preset
from pages.ui.world_controls import maze_exchange, world_controls

BASE = ModelSettings()
PRESETS = [
    Preset(
        "Sweep by sweep", "Value spreads one cell a sweep. Drag Experience down until the model loses the way.", BASE
    ),
    Preset(
        "Fooled by ice",
        "A table of last outcomes takes each slip for the rule. No amount of experience cures that; counting does.",
        BASE.changed(world="lake", model="last", experience=20_000),
    ),
    Preset(
        "Too little data",
        "With few tries, some risky moves have never gone wrong. The planner seeks out exactly those.",
        BASE.changed(world="lake", experience=500),
    ),
    Preset(
        "A network guesses",
        "It answers for actions that it never saw, and the planner believes every word.",
        BASE.changed(model="neural", experience=200),
    ),
    Preset(
        "Open or closed loop",
        "Even with a perfect model, a plan that never looks up loses to one that does.",
        BASE.changed(world="ledge", question="loop"),
    ),
]


def more_settings() -> None:
    world, planning, maze = st.tabs(["World", "Planning", "Your maze"])
    with world:
        world_controls(page)
    with planning:
        page.control("question", "untried", "seed")
    with maze:
        maze_exchange(page)


def show_planning(s: ModelSettings) -> None:
    sides = page.wait_for(solve_both, s)
    # The network trains in the background, and only once the viewer lets go; the tables answer at once.
    key = scenario_of(s), s.experience, s.seed
    with st.container(key="unseen"):  # always there, or what follows would shift and be drawn again
        network = when_ready(network_predictions, key) if s == page.settled and s.model != "neural" else None
    page.play("plan", ["experience", "gamma"], PlanRecording(s, sides, network), f"{s.pair} {network is None}")
    returns, graph = st.columns(2, gap="large")
    with returns:
        st.header("Promised and real return", anchor=False)
        stream(promises, page.settled.replace(experience=1, solver="value-iteration"), draw_promises)
    with graph:
        st.header("The model as a graph", anchor=False)
        draw_model_graph(page.settled)


page = Page("models", PRESETS)
page.more_settings(more_settings)
try:
    if page.settings.question == "loop":
        page.play(
            "loops", ["horizon", *["slip"] * scenario_of(page.settings).is_paintable], record_loops(page.settings)
        )
    else:
        show_planning(page.settings)
except Refusal as refusal:
    st.info(str(refusal))
    page.play("plot", ["horizon"] if page.settings.question == "loop" else [])

st.header("What to notice", anchor=False)
st.markdown(
    """
- **A model is three predictions:** the next state, the reward, and whether the episode ends. Here all are learned
  from random walks of ten steps, each from a random cell.
- **A planner is an optimiser, so it finds a model's kindest mistakes.** That is why a plan tends to promise more
  than it gets. The real return is exact: the plan's policy is evaluated in the true world.
- **Something must be assumed of an untried action.** On a table it is worth 0, which More settings can change:
  a high value explores, and a low one keeps to the known. A network simply guesses.
- **Open loop fails even with a perfect model,** because the plan cannot answer a slip. On a floor that never
  slips, a sequence is as good as a policy.

Sutton and Barto, sections 4.3, 4.4 and 8.1.
"""
)
