import streamlit as st

from mbrl_core.experiments.alphazero.charts import recovery_chart, recovery_headline, training_charts
from mbrl_core.experiments.alphazero.search import Recovery, Study, record_puct_search, recovery
from mbrl_core.experiments.alphazero.settings import own_runs
from mbrl_core.experiments.alphazero.topic import TOPIC, training_of
from mbrl_core.experiments.alphazero.training import LiveTraining, train_live
from mbrl_core.experiments.shared.search.charts import root_history_chart
from mbrl_core.formats.link import read_link, write_link
from mbrl_core.settings import SettingError
from pages.shell.inputs import widgets
from pages.shell.page import Page
from pages.shell.plotting import show


def use_network(run: str = "") -> None:
    page.visit.update(lambda settings: settings.with_network("shipped", run))


def drop_missing_run() -> None:
    """The chosen run's file may have been removed or replaced. The page then does as it would for a link to it."""
    try:
        page.visit.settings.check_together()
    except SettingError:
        reading = read_link(TOPIC.opening_settings, write_link(page.visit.settings))
        page.visit.jump(reading.settings, None, False, reading.problems)


def more_settings() -> None:
    if runs := list(own_runs()):
        label, binding = "A network of your own", widgets.showing("own-run", page.settings.run, use_network)
        st.selectbox(label, ["", *runs], format_func=lambda name: name or "None", **binding)
    else:
        st.caption("Networks from `mbrl-explorer train GAME` are offered here, if the app starts in the same folder.")
    page.control("c", "value_weight", "noise", "seed")


def tell_of_training() -> None:
    """The other tabs wait for a network that is still being trained."""
    s = page.settings
    with st.container(key="training-notice"):  # always there, since an element that appears would restart the player
        if s.tab != "train" and s.trains_live and not page.runs.within(0, train_live, LiveTraining.of(s))[1]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown("This tab uses the network from the Train tab, which is still learning.", width="content")
                st.button("Use the shipped network instead", on_click=use_network)


def show_recovery(result: Recovery, status: str) -> None:
    if result.needed:
        st.markdown(status + recovery_headline(result))
    show(recovery_chart(result))


def understand() -> None:
    settled = Study.of(page.settled, page.runs.result)
    chart, prose = st.columns([3, 2], gap="large")
    with chart:
        if settled.settings.hide:
            st.header("How long it takes to recover", anchor=False)
            page.stream(recovery, settled.search, show_recovery)
        st.header("The root's moves, as the search goes on", anchor=False)
        show(root_history_chart(page.runs.result(record_puct_search, settled)))
    with prose:
        page.notes()


def train() -> None:
    s, run = page.settled, training_of(page.settled, page.runs)
    if s.trains_live:
        st.caption("**The other tabs now use this network.** Their Network menu brings back the shipped one.")
    else:
        minutes = sum(line.seconds for line in run.checkpoints.log) / 60
        live = "the network Trained here" if s.can_train_here else "tic-tac-toe"
        st.caption(f"**A recorded log**, of a run that took {minutes:.1f} minutes. Choose {live} to see one live.")
    charts = training_charts(run)
    for column, chart in zip(st.columns(len(charts), gap="large"), charts, strict=True):
        with column:
            show(chart)


def view() -> None:
    with page.tab():
        tell_of_training()
        page.play()
        if page.settings.tab == "train":
            train()
        elif page.settings.tab == "understand" and page.settled.position:
            understand()


page = Page(TOPIC)
drop_missing_run()
page.draw(view, more_settings)
