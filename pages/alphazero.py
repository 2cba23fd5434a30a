import streamlit as st

from mbrl_core.experiments.alphazero_settings import own_runs
from mbrl_core.experiments.guided_search import Study, record_guided_game, record_guided_search, recovery
from mbrl_core.experiments.search_parts import record_parts
from mbrl_core.experiments.self_play_run import Lesson, recorded, train_live
from mbrl_core.settings import Refusal
from mbrl_core.tape import Recording
from pages.lessons.alphazero import LESSON
from pages.ui import widgets
from pages.ui.alphazero_charts import draw_recovery, draw_training
from pages.ui.runner import stream
from pages.ui.search_charts import draw_root_history
from pages.ui.shell import Page


def show(scene: str, sliders: list[str], recording: Recording) -> None:
    lineage = page.settings.lineage
    page.play(scene, sliders, recording, f"{scene}{id(lineage)}", generation=list(lineage.networks))


def more_settings() -> None:
    if runs := list(own_runs()):
        label, binding = "Or a network of your own", widgets.bound(page.visit, "run")
        st.selectbox(label, ["", *runs], format_func=lambda name: name or "None: the shipped one", **binding)
    else:
        st.caption("Networks from `mbrl-explorer train GAME` are offered here, if the app starts in the same folder.")
    page.control("c", "trust", "noise", "seed")


def understand() -> None:
    s, settled = page.settings, Study.of(page.settled)
    show(
        "guided",
        ["left" if s.hide else "c", "simulations", "generation"],
        page.wait_for(record_guided_search, Study.of(s)),
    )
    chart, prose = st.columns([3, 2], gap="large")
    with chart:
        if settled.settings.hide:
            st.header("How long it takes to recover", anchor=False)
            stream(recovery, settled.search, draw_recovery)
        st.header("The root's moves, as the search goes on", anchor=False)
        draw_root_history(page.wait_for(record_guided_search, settled))
    with prose:
        page.notes()


def parts() -> None:
    show(
        "parts",
        ["trust", "generation", "c"],
        page.wait_for(record_parts, Study.of(page.settings).search.but(hide=False)),
    )


def train() -> None:
    s = page.settings
    if s.trains_live:
        run, _ = page.so_far(train_live, Lesson.of(s))
        show("self_play", ["games", "thought"], run)
    else:
        show("self_play", [], run := recorded(s.lineage, s.position))
        minutes = sum(line.seconds for line in run.lineage.log) / 60
        st.caption(f"**A recorded log**, of a run that took {minutes:.1f} minutes. Choose tic-tac-toe to see one live.")
    draw_training(run)


def play() -> None:
    show("game", ["simulations", "generation"], page.wait_for(record_guided_game, Study.of(page.settings)))


def view() -> None:
    with page.tab():
        if not page.settings.position and page.settings.tab != "train":
            raise Refusal(
                "This network plays a game of your own, which the page cannot draw. The Train tab has its log."
            )
        {"understand": understand, "parts": parts, "train": train, "play": play}[page.settings.tab]()


page = Page("alphazero", LESSON)
page.draw(view, more_settings)
