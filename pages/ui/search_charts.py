"""How a root's moves fare as the search goes on, and how strong a planner is."""

import numpy as np
import streamlit as st

from mbrl_core.experiments.bands import Band
from mbrl_core.experiments.search_run import SearchRecording
from mbrl_core.experiments.strength import OPENING_MOVES, Strength
from pages.ui import charts


def draw_root_history(search: SearchRecording) -> None:
    if not search.outcomes:
        st.caption("The game is over, so there is no move to weigh.")
        return
    [outcome, *_], here = search.outcomes, search.here
    x, moves = outcome.iterations, [here.legal[at] for at in charts.leaders(outcome.visits[-1, here.legal])]
    shares = outcome.visits / outcome.visits.sum(axis=1, keepdims=True)
    values = np.where(outcome.visits > 0, outcome.values, np.nan)
    traces = []
    for move, style in zip(moves, charts.SERIES, strict=False):
        name = f"{here.move_names[move]}: N {outcome.visits[-1, move]:,}, Q {outcome.values[-1, move]:+.3g}"
        traces.append(charts.line(x, shares[:, move], name, *style, legendgroup=name))
        traces.append(charts.line(x, values[:, move], name, *style, legendgroup=name, showlegend=False, yaxis="y2"))
        if search.truth:
            exact = charts.line(x[[0, -1]], [search.truth[move]] * 2, "exact", style[0], "dot", 1, yaxis="y2")
            traces.append(exact | {"legendgroup": name, "showlegend": False, "hoverinfo": "skip"})
    share_axis = charts.axis("Share of visits", domain=[0.53, 1], tickformat=".0%")
    value_axis = charts.axis("Q", domain=[0, 0.47], hoverformat=".3~r")
    charts.show(
        "root", traces, 460, xaxis=charts.log_axis("Iteration", x, anchor="y2"), yaxis=share_axis, yaxis2=value_axis
    )
    shown = f" The {len(moves)} most visited of {len(here.legal)} moves are shown." * (len(moves) < len(here.legal))
    st.caption(
        f"After {search.length:,} simulations it plays {here.move_names[outcome.action]}. Q is for the player to move."
        + shown
        + " Thin dotted lines are exact values." * bool(search.truth)
    )


def draw_strength(result: Strength, status: str) -> None:
    match, (low, high) = result.match, result.match.interval
    wins, draws, losses = (int((match.results == outcome).sum()) for outcome in (1, 0, -1))
    st.markdown(
        f"{status}**A scores {match.score:.1%}** (95% interval {low:.1%} to {high:.1%}): "
        f"{wins} won, {draws} drawn and {losses} lost."
    )
    x = list(result.others)
    band = Band(
        np.array([each.score for each in result.others.values()]),
        *np.transpose([each.interval for each in result.others.values()]),
    )
    traces = charts.mean_with_band(x, band, "A's score against B", 0, mode="lines+markers")
    traces.append(charts.line([x[0], x[-1]], [0.5] * 2, "an even match", charts.GREY, "dot", 1.5))
    x_axis = (
        charts.log_axis("A's simulations a move", x)
        if result.vary == "budget"
        else charts.axis("A's exploration constant c")
    )
    charts.show(
        "strength", traces, 470, xaxis=x_axis, yaxis=charts.axis("Score", range=[-0.02, 1.02], tickformat=".0%")
    )
    st.caption(
        f"A draw counts as half. Games come in pairs that share {OPENING_MOVES} random opening moves and swap sides."
    )
