"""How a root's moves fare as the search goes on, and how strong a planner is."""

import numpy as np
import streamlit as st

from mbrl_core.agents.planner import Planner
from mbrl_core.bands import Band
from mbrl_core.experiments.mcts.strength import OPENING_MOVES, Strength
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.search.run import SearchRecording
from mbrl_core.experiments.shared.search.words import counted, q_text
from pages.shell.plotting import show

_ARENA_HEIGHT = 400


def draw_root_history(search: SearchRecording) -> None:
    if not search.outcomes:
        st.caption("The game is over, so there is no move to weigh.")
        return
    [outcome, *_], here = search.outcomes, search.here
    x, moves = outcome.iterations, [here.legal[at] for at in figures.leaders(outcome.visits[-1, here.legal])]
    shares = outcome.visits / outcome.visits.sum(axis=1, keepdims=True)
    values = np.where(outcome.visits > 0, outcome.values, np.nan)
    traces = []
    for move, style in zip(moves, figures.SERIES, strict=False):
        q = f", Q {q_text(here, outcome.values[-1, move], 3)}" if outcome.visits[-1, move] else ""
        name = f"{here.move_names[move]}: N {outcome.visits[-1, move]:,}{q}"
        traces.append(figures.line(x, shares[:, move], name, *style, legendgroup=name))
        traces.append(figures.line(x, values[:, move], name, *style, legendgroup=name, showlegend=False, yaxis="y2"))
        if search.truth:
            exact = figures.line(x[[0, -1]], [search.truth[move]] * 2, "exact", style[0], "dot", 1, yaxis="y2")
            traces.append(exact | {"legendgroup": name, "showlegend": False, "hoverinfo": "skip"})
    share_axis = figures.axis("Share of visits", domain=[0.53, 1], tickformat=".0%")
    value_axis = figures.axis("Q", domain=[0, 0.47], hoverformat=".3~r")
    show(
        figures.chart(
            "root",
            traces,
            460,
            xaxis=figures.log_axis("Iteration", x, anchor="y2"),
            yaxis=share_axis,
            yaxis2=value_axis,
        )
    )
    st.caption(_history_caption(search, moves))


def _history_caption(search: SearchRecording, shown: list[int]) -> str:
    outcome, here = search.outcomes[0], search.here
    visits = outcome.visits[-1]
    which = f"the search with c = {search.lanes[0].facts()['c']:g}" if len(search.lanes) > 1 else "the search"
    parts = [
        f"After {counted(search.length, 'simulation')} {which} plays {here.move_names[outcome.action]}.",
        "Q is for the player to move.",
    ]
    if reused := visits.sum() - search.length:
        parts.append(f"N includes {counted(reused, 'visit')} from the last turn's tree.")
    if len(shown) < len(here.legal):
        rest = counted(visits.sum() - visits[shown].sum(), "visit")
        parts.append(f"The chart shows {len(shown)} of the {len(here.legal)} moves, which leaves out {rest}.")
    if search.truth:
        parts.append("Thin dotted lines are exact values.")
    return " ".join(parts)


def planner_words(planner: Planner) -> str:
    """Every setting that this planner uses, and no other."""
    if planner.method == "random":
        return "plays at random"
    budget = f"{counted(planner.simulations, 'simulation')} a move"
    if planner.method == "rollout":
        return f"shares {budget} evenly among the legal moves, one each at least, as {planner.rollout} rollouts"
    final = {
        "visits": "plays the most visited move",
        "value": "plays the move with the highest Q",
        "sample": f"draws its move by visits with τ = {planner.temperature:g}",
    }[planner.final]
    habits = [
        *["adds all children at once"] * (planner.expand == "all"),
        *["reuses its tree"] * planner.reuse,
    ]
    search = f"is a tree search with {budget}, c = {planner.c:g} and {planner.rollout} rollouts"
    return f"{search}, which {', '.join(habits)}{' and ' * bool(habits)}{final}"


def _draw_sweep(result: Strength) -> None:
    x = list(result.others)
    band = Band(
        np.array([each.score for each in result.others.values()]),
        *np.transpose([each.interval for each in result.others.values()]),
    )
    traces = figures.mean_with_band(x, band, f"A's score against B in {result.game}", 0, mode="lines+markers")
    traces.append(
        figures.points([result.own], [result.match.score], "A as it is set", figures.GREEN, 15, "circle-open")
    )
    traces.append(figures.line([x[0], x[-1]], [0.5] * 2, "an even match", figures.GREY, "dot", 1.5))
    x_axis = (
        figures.log_axis("A's simulations a move", x)
        if result.vary == "budget"
        else figures.axis("A's exploration constant c")
    )
    y_axis = figures.axis("Score", range=[-0.03, 1.03], tickformat=".0%")
    show(figures.chart("strength", traces, _ARENA_HEIGHT, xaxis=x_axis, yaxis=y_axis))


def _draw_tally(result: Strength, tally: list[int]) -> None:
    bars = {"type": "bar", "x": ["A won", "Drawn", "A lost"], "y": tally, "marker": {"color": figures.GREEN}}
    named = bars | {"name": f"A against B in {result.game}"}
    show(figures.chart("strength", [named], _ARENA_HEIGHT, xaxis=figures.axis("Result"), yaxis=figures.axis("Games")))


def draw_strength(result: Strength, status: str) -> None:
    match, (low, high), (a, b) = result.match, result.match.interval, result.planners
    wins, draws, losses = (int((match.results == outcome).sum()) for outcome in (1, 0, -1))
    st.markdown(
        f"{status}**{result.game}: A scores {match.score:.1%}** (95% interval {low:.1%} to {high:.1%}), "
        f"with {wins} won, {draws} drawn and {losses} lost."
    )
    if result.vary:
        _draw_sweep(result)
    else:
        _draw_tally(result, [wins, draws, losses])
    parts = [
        f"A {planner_words(a)}. B {planner_words(b)}. A draw counts as half a win.",
        f"Games start from the empty board, in pairs that share {OPENING_MOVES} random opening moves and swap sides.",
    ]
    if a.method == "mcts" and a.expand == "all":
        parts.append("Adding all children changes no move: an unvisited child's infinite score gets it tried next.")
    st.caption(" ".join(parts))
