from pathlib import Path

import streamlit as st

from mbrl_core.agents.tabular.compare import Summary
from mbrl_core.experiments.compare.run import Sweep, run_comparison
from mbrl_core.experiments.compare.topic import TOPIC
from mbrl_core.experiments.shared.tabular.measures import AXES, MEASURES, episode_measure
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.formats.columns import as_csv_file
from mbrl_core.player.runs import Runs
from pages.shell.charts.curves import draw_curves, draw_sweep
from pages.shell.charts.world_picture import draw_world
from pages.shell.inputs import widgets
from pages.shell.inputs.downloads import download_button
from pages.shell.inputs.learner_editor import learner_editor
from pages.shell.inputs.world_controls import maze_exchange, planner_controls, world_controls
from pages.shell.page import BEFORE, Page

STYLE = Path(__file__).parent / "shell" / "compare.css"


def more_settings() -> None:
    run, world, maze = st.tabs(["Run", "World", "Your maze"])
    with run:
        page.control("budget", *[page.settings.budget] * (page.settings.budget != "solved"), "sweep", "seed")
        planner_controls(page, [planner for planner, *_ in page.settings.entries])
    with world:
        world_controls(page)
    with maze:
        maze_exchange(page)


def choose(name: str, labels: dict[str, str], usual: str = "") -> str:
    """A view that this kind of run does not have gives way to the usual one, or else to the first that it has."""
    if not labels:
        return ""
    value = next(each for each in (getattr(page.visit.settings, name), usual, *labels) if each in labels)
    binding = widgets.showing(name, value, lambda chosen: page.visit.set(**{name: chosen}))
    label = page.settings.kinds()[name].label
    st.segmented_control(
        label,
        labels,
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        wrap=True,
        **binding,
    )
    return str(value)


def unmet_change(result: Summary | Sweep, changes: list[int]) -> str:
    """A run of so many episodes can be over before the world beside it has changed."""
    if isinstance(result, Sweep) or not changes:
        return ""
    early = sum(columns["steps"][-1] <= changes[-1] for columns in result.columns.values())
    who = f"{early} of the {len(result.columns)} learners" if early < len(result.columns) else "the runs"
    return f" On average, {who} finished before the change at step {changes[-1]:,}." * bool(early)


def finished_table(runs: Runs) -> bytes:
    return as_csv_file(TOPIC.data(page.visit.settings, runs.result))


def draw(result: Summary | Sweep, status: str) -> None:
    scores = (
        {*next(iter(result.scores.values()))} if isinstance(result, Sweep) else {*next(iter(result.columns.values()))}
    )
    measures = {name: label for name, label in MEASURES.items() if name in scores}
    is_by_steps = "reward_per_step" in scores
    costs = {name: label for name, label in AXES.items() if name in scores and not (is_by_steps and name == "episodes")}
    suited = episode_measure(page.settings)
    with st.container(horizontal=True, horizontal_alignment="distribute", key="unpresented-views"):
        measure, cost = choose("measure", measures, suited), choose("axis", costs)
    changes = list(scenario_of(page.settings).boards)[1:] if status != BEFORE else []
    if isinstance(result, Sweep):
        draw_sweep(result, measure or cost, "stretch")
    else:
        draw_curves(result, cost, measure, "stretch", changes)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="account"):
        is_misleading = measure == "steps_per_episode" != suited and status != BEFORE
        caution = " In this world a short episode need not be a good one." * is_misleading
        st.caption(f"{status}{result.account()}{unmet_change(result, changes)}{caution}")
        if not page.is_presented:
            download_button(page.host, "Download CSV", "comparison.csv", finished_table, size="small")


def view() -> None:
    picture, side = page.picture_and_side(3, 1)
    with picture:
        page.play()
        with st.container(horizontal=True, key="comparison"):
            chart, world = st.container(gap="xsmall"), st.container(key="world")
        with world:
            draw_world(page.settings, page.settings.sweep)
        with chart:
            page.stream(run_comparison, page.settings, draw)
    with side:
        learner_editor(page.visit)
    page.notes()


page = Page(TOPIC)
st.html(STYLE)
page.draw(view, more_settings)
