import streamlit as st

from mbrl_core.experiments.alphazero_settings import AlphaZeroSettings, own_runs
from mbrl_core.experiments.guided_search import Study, record_guided_game, record_guided_search, recovery
from mbrl_core.experiments.search_parts import record_parts
from mbrl_core.experiments.self_play_run import Lesson, recorded, train_live
from mbrl_core.tape import Playhead, Recording
from pages.ui import widgets
from pages.ui.alphazero_charts import draw_recovery, draw_training
from pages.ui.runner import stream
from pages.ui.search_charts import draw_root_history
from pages.ui.shell import Page, Preset

BASE = AlphaZeroSettings()
FOUR = BASE.changed(game="connect-four")
PRESETS = [
    Preset(
        "Search corrects the prior",
        "Here the policy head is sure of column 2, and the search overrules it. Self-play learns from that.",
        FOUR.changed(moves=(3, 3, 3, 3, 3, 0)),
    ),
    Preset(
        "Wrong prior",
        "The three winning moves have been all but hidden from the policy. How long until the search finds one?",
        BASE.changed(moves=(0, 1), hide=True, left=0.01, simulations=500, step_by="iteration", speed="4"),
        Playhead(1),
    ),
    Preset(
        "Narrow and deep",
        "Turn the policy head off, or hand the value back to rollouts, and see the tree's shape change.",
        FOUR.changed(moves=(3, 3, 2, 4), tab="parts"),
        plays=False,
    ),
    Preset(
        "Go: the centre",
        "Nobody told it that the centre wins. Drag Generation back to see when it found out.",
        BASE.changed(game="go-5", step_by="iteration"),
        Playhead(200),
        plays=False,
    ),
    Preset(
        "Learn from nothing",
        "Tic-tac-toe is being learned now, from random weights and the rules alone.",
        BASE.changed(tab="train"),
    ),
]


def show(scene: str, sliders: list[str], recording: Recording) -> None:
    lineage = page.settings.lineage
    page.play(scene, sliders, recording, f"{scene}{id(lineage)}", generation=list(lineage.networks))


def more_settings() -> None:
    page.control("game")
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
    prose.header("What to notice", anchor=False)
    prose.markdown(
        """
- **It is the Tree search page's search, changed in two places.** The bonus is weighted by the policy head's prior, and
  the value head's guess stands where the rollout stood. Click a board to play a move.
- **A move with a small prior may never be tried.** That is what makes the tree narrow and deep. Edge width shows P.
- **The move played is the most visited one,** never the prior's favourite. Visits are usually a better policy than the
  prior that steered them, and self-play teaches them back to the network.
- **The networks were trained beforehand,** by self-play alone; the Train tab has their logs. The search runs now.
- **The Go network sees no earlier boards,** where AlphaGo Zero saw seven. Of the past it is told only which points are
  legal, which shows a ko, and whether the last move was a pass. Komi is 7.5.

Silver et al. (2017), *Mastering the game of Go without human knowledge*.
"""
    )


def parts() -> None:
    show(
        "parts",
        ["trust", "generation", "c"],
        page.wait_for(record_parts, Study.of(page.settings).search.but(hide=False)),
    )


def train() -> None:
    s = page.settings
    if s.game == "tic-tac-toe" and not s.run:
        run, _ = page.so_far(train_live, Lesson(s.games, s.thought, s.seed))
        show("self_play", ["games", "thought"], run)
    else:
        show("self_play", [], run := recorded(s.lineage, s.position))
        minutes = sum(line.seconds for line in run.lineage.log) / 60
        st.caption(f"**A recorded log**, of a run that took {minutes:.1f} minutes. Choose tic-tac-toe to see one live.")
    draw_training(run)


def play() -> None:
    show("game", ["simulations", "generation"], page.wait_for(record_guided_game, Study.of(page.settings)))


page = Page("alphazero", PRESETS)
page.more_settings(more_settings)
with page.tab("tab"):
    if page.settings.position or page.settings.tab == "train":
        {"understand": understand, "parts": parts, "train": train, "play": play}[page.settings.tab]()
    else:
        page.play("plot", [])
        st.info("This network plays a game of your own, which the page cannot draw. The Train tab shows its log.")
