import streamlit as st

from mbrl_core.experiments.game_run import record_game
from mbrl_core.experiments.search_run import MAX_EXPORTED_NODES, record_search
from mbrl_core.experiments.strength import strength
from pages.lessons.mcts import LESSON
from pages.ui.game import GAME_ACTIONS, play_game
from pages.ui.position_controls import POSITION_ACTIONS, game_controls, position_exchange
from pages.ui.runner import stream
from pages.ui.search_charts import draw_root_history, draw_strength
from pages.ui.shell import Page


def more_settings() -> None:
    game, search, position = st.tabs(["Game", "Search", "Your position"])
    with game:
        game_controls(page)
    with search:
        page.control(
            "rollout", "expand", "final", *["temperature"] * (page.settings.final == "sample"), "reuse", "seed"
        )
    with position:
        position_exchange(page)


def understand() -> None:
    sliders = ["c", *["other_c"] * page.settings.versus, "simulations"]
    page.play("search", sliders, page.wait_for(record_search, page.settings))
    chart, prose = st.columns([3, 2], gap="large")
    with chart:
        st.header("The root's moves, as the search goes on", anchor=False)
        draw_root_history(search := page.wait_for(record_search, page.settled))
        if 0 < search.length <= MAX_EXPORTED_NODES:
            label = "Download the tree as NetworkX node-link JSON"
            st.download_button(label, search.node_link_json, "tree.json", "application/json", on_click="ignore")
    with prose:
        page.notes()


def play() -> None:
    play_game(page, lambda settings: page.wait_for(record_game, settings), ["c", "simulations"])


def arena() -> None:
    picture, side = page.picture_and_side(5, 2)
    with picture:
        page.play("plot", ["simulations", "c", "games"])
        stream(strength, page.settings.replace(moves=()), draw_strength)
    with side:
        page.control("vary")
        with st.container(border=True, gap="xsmall"):
            page.control("method")
            st.caption("A takes the sliders, and the search's other settings.")
        with st.container(border=True, gap="xsmall"):
            method = page.settings.rival_method
            thinking = ["rival_simulations", "rival_rollout"] * (method != "random")
            page.control("rival_method", *thinking, *["rival_c"] * (method == "mcts"))


def view() -> None:
    with page.tab():
        {"understand": understand, "play": play, "arena": arena}[page.settings.tab]()


page = Page("mcts", LESSON, POSITION_ACTIONS | GAME_ACTIONS)
page.draw(view, more_settings, "c", "simulations")
