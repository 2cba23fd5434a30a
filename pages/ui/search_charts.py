"""How a root's moves fare as the work goes on, and how strong a planner is."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mbrl_core.experiments.bands import Band
from mbrl_core.experiments.rollout_run import Breadth, RolloutRecording
from mbrl_core.experiments.search_run import SearchRecording
from mbrl_core.experiments.strength import OPENING_MOVES, Strength
from pages.ui import charts


def _leaders(scores: Sequence[float] | np.ndarray) -> list[int]:
    """As many as there are line styles, best first."""
    return [int(at) for at in np.argsort(np.negative(scores), kind="stable")[: len(charts.SERIES)]]


def draw_root_history(search: SearchRecording) -> None:
    if not search.outcomes:
        st.caption("The game is over, so there is no move to weigh.")
        return
    [outcome, *_], here = search.outcomes, search.here
    x, moves = outcome.iterations, [here.legal[at] for at in _leaders(outcome.visits[-1, here.legal])]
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


def draw_estimates(run: RolloutRecording) -> None:
    if not run.length:
        st.caption("The game is over, so there is no move to weigh.")
        return
    x, traces = np.unique(np.geomspace(min(5, run.length), run.length, 80).round().astype(int)), []
    for number, at in enumerate(_leaders(run.means[-1])):
        mean, margin, move = run.means[x - 1, at], run.margins[x - 1, at], run.here.legal[at]
        traces += charts.mean_with_band(x, Band(mean, mean - margin, mean + margin), run.here.move_names[move], number)
        if run.ladder:
            limit = charts.line(x[[0, -1]], [run.ladder.limits[move]] * 2, "limit", charts.SERIES[number][0], "dot", 1)
            traces.append(limit | {"showlegend": False, "hoverinfo": "skip"})
    charts.show(
        "estimates",
        traces,
        xaxis=charts.log_axis("Rollouts a move", x),
        yaxis=charts.axis("Mean return", hoverformat=".3~r"),
    )
    st.caption(
        "The leading moves, with 95% intervals." + " Thin dotted lines are their exact limits." * bool(run.ladder)
    )


def draw_breadths(games: dict[str, Breadth], status: str) -> None:
    names = ["A search here, at most", *games]
    digits = [6, *(game.depth * np.log10(game.branching) for game in games.values())]
    labels = ["10<sup>6</sup> nodes"] + [
        f"{game.branching:.3g}<sup>{game.depth:.3g}</sup> ≈ 10<sup>{power:.0f}</sup>"
        for game, power in zip(games.values(), digits[1:], strict=True)
    ]
    marker = {"color": [charts.PURPLE] + [charts.GREY] * len(games)}
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": names,
        "x": digits,
        "text": labels,
        "textposition": "outside",
        "textfont": {"size": 15},
        "cliponaxis": False,
        "marker": marker,
    }
    x_axis, y_axis = (
        charts.axis("Number of digits", range=[0, 520]),
        charts.axis("", autorange="reversed", showgrid=False),
    )
    charts.show("breadths", [bars], xaxis=x_axis, yaxis=y_axis, showlegend=False, hovermode=False)
    st.caption(
        f"{status}Branching to the power of depth counts games, not positions. It is measured by random play for the "
        "games here, and quoted from Silver et al. (2016) for chess and 19x19 Go."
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
