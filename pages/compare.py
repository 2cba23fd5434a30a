import streamlit as st

from mbrl_core.columns import as_csv
from mbrl_core.experiments.compare_run import AXES, MEASURES, Sweep, run_comparison
from mbrl_core.experiments.comparison import Summary
from mbrl_core.experiments.scenario import scenario_of
from mbrl_core.experiments.world_catalogue import LABELS
from pages.lessons.compare import LESSON
from pages.ui import widgets
from pages.ui.curve_charts import draw_curves, draw_sweep
from pages.ui.learner_editor import learner_editor
from pages.ui.runner import BEFORE, stream
from pages.ui.shell import Page
from pages.ui.world_controls import maze_exchange, planner_controls, world_controls

HEIGHT = 540


def more_settings() -> None:
    run, world, maze = st.tabs(["Run", "World", "Your maze"])
    with run:
        page.control("budget", *[page.settings.budget] * (page.settings.budget != "solved"), "sweep", "seed")
        planner_controls(page, [planner for planner, *_ in page.settings.entries])
    with world:
        world_controls(page)
    with maze:
        maze_exchange(page)


def choose(name: str, labels: dict[str, str]) -> str:
    """A view that this kind of run does not have gives way to the first that it does."""
    if not labels:
        return ""
    value = getattr(page.settings, name)
    value = value if value in labels else next(iter(labels))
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


def draw(result: Summary | Sweep, status: str) -> None:
    if page.settings is not settings_drawn:
        st.rerun()  # a button here reruns only this part, and the link must hear of it too
    scores = (
        {*next(iter(result.scores.values()))} if isinstance(result, Sweep) else {*next(iter(result.columns.values()))}
    )
    measures = {name: label for name, label in MEASURES.items() if name in scores}
    is_by_steps = "reward_per_step" in scores
    costs = {name: label for name, label in AXES.items() if name in scores and not (is_by_steps and name == "episodes")}
    with st.container(horizontal=True, horizontal_alignment="distribute", key="unpresented-views"):
        measure, cost = choose("measure", measures), choose("axis", costs)
    changes = list(scenario_of(page.settings).boards)[1:]
    if isinstance(result, Sweep):
        draw_sweep(result, measure or cost, HEIGHT)
    else:
        draw_curves(result, cost, measure, HEIGHT, changes)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        world = LABELS[page.settings.world] + ", edited" * bool(page.settings.edits)
        changing = f", changing after step {', '.join(f'{step:,}' for step in changes)}" * bool(changes)
        st.caption(f"{status}{result.account()}" + f" World: {world}{changing}." * (status != BEFORE))
        st.download_button(
            "Download CSV",
            lambda: as_csv(result.table()),
            "comparison.csv",
            "text/csv",
            "unpresented-csv",
            on_click="ignore",
            size="small",
        )


def view() -> None:
    picture, side = page.picture_and_side(5, 2)
    with picture:
        page.play("plot", [name for name in ("seeds", "epsilon", "gamma") if name != page.settings.sweep])
        stream(run_comparison, page.settings, draw)
    with side:
        learner_editor(page.visit)
    page.notes()


page = Page("compare", LESSON)
settings_drawn = page.settings
page.draw(view, more_settings)
