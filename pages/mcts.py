import streamlit as st

from mbrl_core.experiments.game_run import record_game
from mbrl_core.experiments.search_run import MAX_EXPORTED_NODES, record_search
from mbrl_core.experiments.search_settings import SearchPageSettings
from mbrl_core.experiments.strength import strength
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead
from pages.ui.position_controls import POSITION_ACTIONS, game_controls, position_exchange
from pages.ui.runner import stream
from pages.ui.search_charts import draw_root_history, draw_strength
from pages.ui.shell import Page, Preset

BASE = SearchPageSettings()
PRESETS = [
    Preset(
        "Block or lose",
        "X threatens the top row. The search knows only the rules; watch its visits gather on the block.",
        BASE.replace(moves=(0, 4, 1)),
    ),
    Preset(
        "Connect Four",
        "Red has two in a row with room on both sides. This search starts from what its last turn had found.",
        BASE.changed(game="connect-four", moves=(3, 3, 2), simulations=2000, reuse=True),
    ),
    Preset(
        "Deep or broad",
        "The same 2,000 simulations: a small constant digs one deep line, and a large one spreads out.",
        BASE.changed(game="connect-four", simulations=2000, versus=True, c=0.3, step_by="iteration"),
        Playhead(2000),
        plays=False,
    ),
    Preset(
        "Go: a ko",
        "White may not retake at the cross. Press Forget history, and the same stones allow it.",
        BASE.changed(game="go", komi=0.5, moves=(6, 7, 10, 13, 16, 17, 0, 11, 12), simulations=1000),
    ),
    Preset(
        "Three steps on ice",
        "Chance nodes draw each slip by its odds. So near the goal, Q closes in on the exact value.",
        BASE.changed(game="table", world="frozen-lake", state=14, horizon=3, simulations=100_000, truth=True),
    ),
    Preset(
        "Where UCT fails",
        "From FrozenLake's start, Q stays far below the exact values, which dynamic programming finds at once.",
        BASE.changed(game="table", world="frozen-lake", simulations=100_000, truth=True, step_by="iteration"),
        Playhead(100_000),
        plays=False,
    ),
]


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
    prose.header("What to notice", anchor=False)
    prose.markdown(
        """
- **Q is a mean return for whoever made that move.** So each player simply picks the highest score, and in a game
  a result changes sign at each level on its way up.
- **The bonus shrinks when a move is visited and creeps up while it is not.** In a maze it is scaled by half the
  range of the returns seen, so that c means the same whatever the rewards.
- **The tree grows where play looks best.** Size shows visits, and the heavy line is the most visited one.
- **A tree shares nothing between branches.** Where many paths meet in a few states, as on ice, dynamic programming
  is far better.
- **Small triangles mark folded branches.** Click a node to open it, or zoom in and drag. A large tree keeps its
  2,500 most visited nodes for drawing; every number counts all the simulations.

Kocsis and Szepesvári (2006); Sutton and Barto, section 8.11.
"""
    )


def play() -> None:
    page.play("game", ["c", "simulations"], page.wait_for(record_game, page.settings), "game")


def arena() -> None:
    picture, side = st.columns([5, 2], gap="large")
    with picture:
        page.play("plot", ["simulations", "c", "games"])
        stream(strength, page.settings.replace(moves=()), draw_strength)
    with side:
        page.control("vary")
        with st.container(border=True, gap="xsmall"):
            page.control("method")
            st.caption("A takes the sliders, and the search's other settings.")
        with st.container(border=True, gap="xsmall"):
            page.control("rival_method", "rival_simulations", "rival_rollout", "rival_c")


page = Page("mcts", PRESETS, POSITION_ACTIONS)
page.more_settings(more_settings)
with page.tab("tab"):
    try:
        {"understand": understand, "play": play, "arena": arena}[page.settings.tab]()
    except Refusal as refusal:
        page.play("plot", ["c", "simulations"])
        st.info(str(refusal))
