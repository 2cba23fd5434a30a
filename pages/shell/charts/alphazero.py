"""How self-play goes, and how a search recovers from a wrong prior."""

import numpy as np
import streamlit as st

from mbrl_core.agents.self_play.gate import PASS_MARK
from mbrl_core.experiments.alphazero.search import REFERENCE_SIMULATIONS, Recovery
from mbrl_core.experiments.alphazero.settings import PAGE_BUDGETS
from mbrl_core.experiments.alphazero.training import EVALUATION_SIMULATIONS, SelfPlayRecording, evaluation_set
from mbrl_core.experiments.shared import figures
from pages.shell.plotting import show


def draw_recovery(result: Recovery, status: str) -> None:
    search, limit = result.search, PAGE_BUDGETS[-1]
    if not result.needed:
        st.caption("Every move here is as good as any other, so there is nothing to hide. Try another position.")
        return
    needed, names = result.needed[search.s.left], " or ".join(search.here.move_names[move] for move in search.hidden)
    outcome = f"takes the lead after {needed:,}" if needed else f"is still behind after {limit:,}"
    st.markdown(f"{status}**With a prior of {search.s.left:g}, {names} {outcome} simulation{'s' * (needed != 1)}.**")
    x, y = list(result.needed), [each or limit for each in result.needed.values()]
    marker = {"size": 10, "symbol": ["circle" if each else "triangle-up" for each in result.needed.values()]}
    show(
        figures.chart(
            "recovery",
            [figures.line(x, y, "simulations", figures.BLUE, mode="lines+markers", marker=marker)],
            xaxis=figures.log_axis("Prior left to the best move", x),
            yaxis=figures.log_axis("Simulations to recover", [*y, 1]),
            showlegend=False,
            shapes=[figures.marker_at(search.s.left, "this search")],
        )
    )
    source = "minimax's" if search.best.is_exact else f"the last champion's after {REFERENCE_SIMULATIONS:,} simulations"
    st.caption(
        f"The best move is {source}. An untried move has Q = 0 and U = c P √N, so it waits until that beats the "
        "others' scores: soon if they lose, and long if they look good. Root noise is there to break that."
        + f" A triangle had not recovered by {limit:,}."
        * (None in result.needed.values())
    )


def draw_training(run: SelfPlayRecording) -> None:
    log, x = run.checkpoints.log, np.arange(1, run.length + 1)
    across = figures.axis("Generation", range=[-0.3, run.checkpoints.recipe.generations + 0.7])
    losses, gates, *rest = st.columns(3 if run.shares else 2, gap="large")
    with losses:
        traces = [
            figures.line(x, [line.policy_loss for line in log], "policy loss", figures.PURPLE),
            figures.line(x, [line.value_loss for line in log], "value loss", figures.BLUE, "dash"),
        ]
        show(
            figures.chart(
                "losses", traces, 300, xaxis=across, yaxis=figures.axis("Loss", rangemode="tozero", hoverformat=".3f")
            )
        )
        st.caption("Neither can reach 0: equally good moves share π, and exploration changes z.")
    with gates:
        passed, scores = np.array([line.verdict.passed for line in log]), np.array([line.verdict.score for line in log])
        traces = [
            figures.points(x[passed], scores[passed], "new champion", figures.GREEN, 9),
            figures.points(x[~passed], scores[~passed], "champion stays", figures.GREY, 9, "circle-open"),
            figures.line(across["range"], [PASS_MARK] * 2, "55%", figures.GREY, "dot", 1.5, hoverinfo="skip"),
        ]
        show(
            figures.chart(
                "gates", traces, 300, xaxis=across, yaxis=figures.axis("Score", range=[0, 1.04], tickformat=".0%")
            )
        )
        st.caption(f"Each match is {run.checkpoints.recipe.gate_games} games, in pairs that share a random opening.")
    for column in rest:
        with column:
            (alone, searched), x = np.transpose(run.shares), np.arange(len(run.shares))
            traces = [
                figures.line(x, alone, "policy head", figures.PURPLE),
                figures.line(x, searched, f"with {EVALUATION_SIMULATIONS} simulations", figures.BLUE, "dash"),
            ]
            up = figures.axis("Optimal moves", range=[0.3, 1.02], tickformat=".0%", hoverformat=".1%")
            show(figures.chart("optimal", traces, 300, xaxis=across, yaxis=up))
            st.caption(
                f"The champion, in all {len(evaluation_set()[0]):,} positions that allow a mistake. "
                "Minimax only marks it."
            )
