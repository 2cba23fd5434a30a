"""How rollout estimates converge, and how fast each game's tree grows."""

import numpy as np
import streamlit as st

from mbrl_core.experiments.bands import Band
from mbrl_core.experiments.rollout_run import Breadth, RolloutRecording
from pages.ui import charts


def draw_estimates(run: RolloutRecording) -> None:
    if not run.length:
        st.caption("The game is over, so there is no move to weigh.")
        return
    x, traces = np.unique(np.geomspace(min(5, run.length), run.length, 80).round().astype(int)), []
    for number, at in enumerate(charts.leaders(run.means[-1])):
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
