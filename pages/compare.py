import streamlit as st

from mbrl_core.experiments.compare_run import AXES, MEASURES, CompareSettings, Entry, Sweep, run_comparison
from mbrl_core.experiments.comparison import Summary
from mbrl_core.experiments.scenario import scenario_of
from mbrl_core.experiments.world_catalogue import LABELS
from pages.ui import widgets
from pages.ui.curve_charts import draw_curves, draw_sweep
from pages.ui.learner_editor import learner_editor
from pages.ui.runner import stream
from pages.ui.shell import Page, Preset
from pages.ui.world_controls import maze_exchange, world_controls

BASE = CompareSettings()
BY_STEPS = BASE.replace(budget="steps", axis="steps", measure="total_reward")
HEIGHT = 540
PRESETS = [
    Preset(
        "Planning steps",
        "Figure 8.2: planning saves real steps. Switch the cost to updates to see what it spends.",
        BASE.replace(editing=1),
    ),
    Preset(
        "Blocking",
        "Figure 8.4: the way is blocked at step 1,000. The bonus helps Dyna-Q+ to find the other one.",
        BY_STEPS.changed(
            world="blocking", kappa=1e-4, entries=[Entry(p, planning_steps=10, alpha=1) for p in ("dyna", "dyna-plus")]
        ),
    ),
    Preset(
        "Shortcut",
        "Figure 8.5: a shorter way opens at step 3,000. Dyna-Q's model says that it is shut, so it seldom looks.",
        BY_STEPS.changed(world="shortcut", steps=6000, entries=[Entry(p, alpha=1) for p in ("dyna", "dyna-plus")]),
    ),
    Preset(
        "Sweeping",
        "Example 8.4: updates until the greedy path is within 20% of the shortest, as the maze gets finer.",
        BASE.changed(
            budget="solved",
            sweep="scale",
            axis="updates",
            seeds=20,
            entries=[Entry(p, planning_steps=5, alpha=0.5) for p in ("dyna", "sweeping")],
        ),
    ),
    Preset(
        "A wrong model",
        "On ice, a table of last outcomes starts ahead and then stalls. Q-learning has no model to mislead it.",
        BY_STEPS.changed(
            world="lake",
            steps=20_000,
            entries=[Entry("none", "none"), Entry(planning_steps=20), Entry(model="counts", planning_steps=20)],
        ),
    ),
    Preset(
        "Sample or expected",
        "Section 8.5: on ice a large α keeps each sample's noise. With expected updates, only real steps add any.",
        BY_STEPS.changed(
            world="lake",
            steps=20_000,
            sweep="alpha",
            entries=[Entry(model="counts", planning_steps=20, expected=expected) for expected in (False, True)],
        ),
    ),
]


def more_settings() -> None:
    run, world, learning, maze = st.tabs(["Run", "World", "Learning", "Your maze"])
    with run:
        page.control("budget", *[page.settings.budget] * (page.settings.budget != "solved"), "sweep", "seed")
    with world:
        world_controls(page)
    with learning:
        page.control("kappa", "theta")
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
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        measure, cost = choose("measure", measures), choose("axis", costs)
    changes = list(scenario_of(page.settings).boards)[1:]
    if isinstance(result, Sweep):
        draw_sweep(result, measure or cost, HEIGHT)
    else:
        draw_curves(result, cost, measure, HEIGHT, changes)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        world = LABELS[page.settings.world] + ", edited" * bool(page.settings.edits)
        changing = f", changing after step {', '.join(f'{step:,}' for step in changes)}" * bool(changes)
        st.caption(f"{status}{result.account()} World: {world}{changing}.")
        st.download_button("Download CSV", result.csv, "comparison.csv", "text/csv", on_click="ignore", size="small")


page = Page("compare", PRESETS)
settings_drawn = page.settings
page.more_settings(more_settings)
picture, side = st.columns([5, 2], gap="large")
with picture:
    page.play("plot", [name for name in ("seeds", "epsilon", "gamma") if name != page.settings.sweep])
    stream(run_comparison, page.settings, draw)
with side:
    learner_editor(page.visit)

st.header("What to notice", anchor=False)
st.markdown(
    """
- **Who wins depends on what is dear.** By real steps, planning nearly always leads. By updates or time it often
  does not. A model is worth it when experience costs more than computation, and when the model is right.
- **The comparison is fair.** Every learner gets the same seeds, so the same slips and the same coin flips.
- **An update is one change to one value,** direct or imagined, sampled or expected. A sweep of value or policy
  iteration counts one for each tried action. Fitting a network counts only as time.
- **Example 8.4 depends on its settings.** The book reports 5 to 10 times fewer updates; the caption gives the
  ratio for the settings here.

Sutton and Barto, sections 8.2 to 8.5. To score an agent of your own against these, see `mbrl_core.compare`.
"""
)
