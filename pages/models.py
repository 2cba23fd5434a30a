import streamlit as st

from mbrl_core.experiments.models.lesson import LESSON
from mbrl_core.experiments.models.loops import record_loops
from mbrl_core.experiments.models.planning import PlanRecording, solve_both
from mbrl_core.experiments.models.run import ModelSettings, network_predictions, promises
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from pages.shell.charts.models import draw_model_graph, draw_promises
from pages.shell.inputs.world_controls import maze_exchange, world_controls
from pages.shell.page import Page
from pages.shell.runner import stream, when_ready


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


def view() -> None:
    s = page.settings
    if s.question == "loop":
        page.play("loops", ["horizon", *["slip"] * scenario_of(s).is_paintable], page.wait_for(record_loops, s))
    else:
        show_planning(s)
    page.notes()


page = Page("models", LESSON)
page.draw(view, more_settings, "horizon" if page.settings.question == "loop" else "experience")
