from typing import Any

import streamlit as st

from mbrl_core.agents.self_play.files import Lineage
from mbrl_core.experiments.alphazero.lesson import LESSON
from mbrl_core.experiments.alphazero.parts import record_parts
from mbrl_core.experiments.alphazero.search import GuidedGame, Study, record_guided_game, record_guided_search, recovery
from mbrl_core.experiments.alphazero.settings import own_runs
from mbrl_core.experiments.alphazero.training import LiveTraining, recorded, train_live
from mbrl_core.formats.link import read_link, write_link
from mbrl_core.settings import Refusal, SettingError
from pages.shell.charts.alphazero import draw_recovery, draw_training
from pages.shell.charts.search import draw_root_history
from pages.shell.game import GAME_ACTIONS, play_game
from pages.shell.inputs import widgets
from pages.shell.page import Page
from pages.shell.runner import stream

MENU_ACTIONS = {
    "game": lambda settings, game: settings.changed(game=game, run=""),
    "network": lambda settings, network: settings.with_network(network),
}


def generations(lineage: Lineage) -> dict[str, Any]:
    """For `page.play`. A run's file changes as its training goes on, and the settings do not."""
    return {"variant": f"{page.settings.tab}{id(lineage)}", "generation": list(lineage.networks)}


def use_network(run: str = "") -> None:
    page.visit.update(lambda settings: settings.with_network("shipped", run))
    page.visit.settled = page.settings


def drop_missing_run() -> None:
    """The chosen run's file may have been removed or replaced. The page then does as it would for a link to it."""
    try:
        page.settings.check_together()
    except SettingError:
        reading = read_link(LESSON.presets[0].settings, write_link(page.settings))
        page.visit.jump(reading.settings, None, False, reading.problems)


def more_settings() -> None:
    if runs := list(own_runs()):
        label, binding = "A network of your own", widgets.showing("own-run", page.settings.run, use_network)
        st.selectbox(label, ["", *runs], format_func=lambda name: name or "None", **binding)
    else:
        st.caption("Networks from `mbrl-explorer train GAME` are offered here, if the app starts in the same folder.")
    page.control("c", "trust", "noise", "seed")


def study() -> Study:
    """It waits for a network that is still being trained."""
    s, notice = page.settings, st.empty()
    if s.trains_live and not LiveTraining.of(s).is_finished:
        with notice.container(horizontal=True, vertical_alignment="center"):
            st.markdown("This tab uses the network from the Train tab, which is still learning.", width="content")
            st.button("Use the shipped network instead", on_click=use_network)
    found = Study.of(s, page.wait_for)
    notice.empty()
    return found


def understand() -> None:
    now, sliders = study(), ["left" if page.settings.hide else "c", "simulations", "generation"]
    page.play("guided", sliders, page.wait_for(record_guided_search, now), **generations(now.search.lineage))
    settled = Study.of(page.settled, page.wait_for)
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
    search = study().search.but(hide=False)
    page.play("parts", ["trust", "generation", "c"], page.wait_for(record_parts, search), **generations(search.lineage))


def train() -> None:
    s = page.settings
    if s.trains_live:
        run, _ = page.so_far(train_live, LiveTraining.of(s))
        page.play("self_play", ["games", "thought"], run, **generations(s.lineage))
        st.caption("**The other tabs now use this network.** Their Network menu brings back the shipped one.")
    else:
        page.play("self_play", [], run := recorded(s), **generations(run.lineage))
        minutes = sum(line.seconds for line in run.lineage.log) / 60
        live = "the network Trained here" if s.can_train_here else "tic-tac-toe"
        st.caption(f"**A recorded log**, of a run that took {minutes:.1f} minutes. Choose {live} to see one live.")
    draw_training(run)


def play() -> None:
    play_game(
        page,
        lambda settings: page.wait_for(record_guided_game, GuidedGame.of(settings, page.wait_for)),
        ["simulations", "generation"],
        **generations(study().search.lineage),
    )


def view() -> None:
    with page.tab():
        if not page.settings.position and page.settings.tab != "train":
            raise Refusal(
                "This network plays a game of your own, which the page cannot draw. The Train tab has its log."
            )
        {"understand": understand, "parts": parts, "train": train, "play": play}[page.settings.tab]()


page = Page("alphazero", LESSON, GAME_ACTIONS | MENU_ACTIONS)
drop_missing_run()
page.draw(view, more_settings)
