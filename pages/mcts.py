import streamlit as st

from mbrl_core.experiments.search_run import SearchRecording, SearchSettings, record_search
from mbrl_core.tape import Playhead
from pages.ui import charts
from pages.ui.shell import Page, Preset

PRESETS = [
    Preset(
        "Block or lose",
        "X threatens the top row. The search knows only the rules; watch its visits gather on the block.",
        SearchSettings(moves=(0, 4, 1)),
    ),
    Preset(
        "From the first iteration",
        "Step forward from a bare root. Every move gets one try before any score counts.",
        SearchSettings(simulations=100),
        Playhead(0),
        plays=False,
    ),
    Preset(
        "Connect Four",
        "Red has two in a row with room on both sides. Does Yellow see the danger in time?",
        SearchSettings(game="connect-four", moves=(3, 3, 2), simulations=2000),
    ),
    Preset(
        "A grown tree",
        "Drag the exploration constant: a small c digs one deep line, and a large one spreads out.",
        SearchSettings(game="connect-four", simulations=2000, step_by="iteration"),
        Playhead(2000),
        plays=False,
    ),
]


def draw_root(search: SearchRecording) -> None:
    if search.result is None:
        st.caption("The game is over, so there is no move to weigh.")
        return
    visits, values = search.result.visits[search.legal], search.result.values[search.legal]
    bars = {
        "type": "bar",
        "x": [search.game.move_names[move] for move in search.legal],
        "y": visits,
        "text": [f"N {n:,}<br>Q {q:+.2f}" if n else "untried" for n, q in zip(visits, values, strict=True)],
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": {"color": [charts.BLUE if move == search.result.action else charts.GREY for move in search.legal]},
    }
    y_axis = charts.axis("Visits", range=[0, 1.25 * visits.max()])
    charts.show("root", [bars], xaxis=charts.axis(""), yaxis=y_axis, showlegend=False)
    best = search.game.move_names[search.result.action]
    st.caption(
        f"After {search.length:,} simulations it plays the most visited move, {best}. Q is for the player to move."
    )


page = Page("mcts", PRESETS)
page.play("search", ["c", "simulations"], record_search(page.settings))
page.more_settings(lambda: page.control("game", "seed"))

chart, prose = st.columns([3, 2], gap="large")
with chart:
    st.header("The root, when the search ends", anchor=False)
    draw_root(record_search(page.settled))
with prose:
    st.header("What to notice", anchor=False)
    st.markdown(
        """
- **Q is a mean result, from −1 to +1, for the player who made that move.** So each player simply picks the
  highest score, and a result changes sign at each level on its way up.
- **The bonus shrinks when a move is visited and creeps up while it is not.** With c above 0, no move is
  dropped for good.
- **The tree grows where play looks best.** Size shows visits, and the heavy line is the most visited one.
- **Small triangles mark folded branches.** Click a node to open it, or zoom in and drag. A large tree keeps
  its 2,500 most visited nodes for drawing; every number counts all the simulations.

Kocsis and Szepesvári (2006); Sutton and Barto, section 8.11.
"""
    )
