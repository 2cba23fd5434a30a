"""How self-play goes, how visits become a policy, and how a search recovers from a wrong prior."""

from typing import cast

import numpy as np

from mbrl_core.agents.self_play.gate import PASS_MARK
from mbrl_core.agents.self_play.recipe import Recipe
from mbrl_core.experiments.alphazero.search import REFERENCE_SIMULATIONS, Recovery
from mbrl_core.experiments.alphazero.training import SelfPlayRecording
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.figures import Chart
from mbrl_core.experiments.shared.networks.settings import PAGE_BUDGETS
from mbrl_core.experiments.shared.networks.training import TRAINING_HEIGHT, generation_axis
from mbrl_core.experiments.shared.search.run import SearchRecording
from mbrl_core.experiments.shared.search.words import counted
from mbrl_core.planning.search.result import move_probabilities

_MOST_BARS = 4


def _recovery_headline(result: Recovery) -> str:
    """How the search on screen fared. There must be a hidden move."""
    search = result.search
    needed, names = result.needed[search.s.left], " or ".join(search.here.move_names[move] for move in search.hidden)
    outcome = f"takes the lead after {needed:,}" if needed else f"is still behind after {PAGE_BUDGETS[-1]:,}"
    return f"**With a prior of {search.s.left:g}, {names} {outcome} simulation{'s' * (needed != 1)}.**"


def recovery_chart(result: Recovery, status: str = "") -> Chart:
    search, limit = result.search, PAGE_BUDGETS[-1]
    if not result.needed:
        return figures.no_chart(
            "Every move here is as good as any other, so there is nothing to hide. Try another position."
        )
    x, y = list(result.needed), [each or limit for each in result.needed.values()]
    marker = {"size": 10, "symbol": ["circle" if each else "triangle-up" for each in result.needed.values()]}
    source = "minimax's" if search.best.is_exact else f"the last champion's after {REFERENCE_SIMULATIONS:,} simulations"
    caption = (
        f"{status}{_recovery_headline(result)} The best move is {source}. An untried move has Q = 0 and U = c P √N, so "
        "it waits until that beats the other moves' scores. The wait is short if they lose, and long if they look "
        "good. Self-play adds noise to the root's priors to shorten it."
    )
    if None in result.needed.values():
        caption += f" A triangle had not recovered by {limit:,}."
    return figures.chart(
        "recovery",
        [figures.line(x, y, "simulations", figures.BLUE, mode="lines+markers", marker=marker)],
        caption=caption,
        xaxis=figures.log_axis("Prior left to the best move", x),
        yaxis=figures.log_axis("Simulations to recover", [*y, 1]),
        showlegend=False,
        shapes=[figures.marker_at(search.s.left, "this search")],
    )


def temperature_chart(search: SearchRecording) -> Chart:
    if not search.outcomes:
        return figures.no_chart("The game is over, so there is no move to choose.")
    [outcome], here = search.outcomes, search.here
    visits = outcome.visits[-1]
    moves = sorted(here.legal, key=lambda move: (-visits[move], -outcome.priors[move]))[:_MOST_BARS]
    policies = [
        ("prior P", outcome.priors, figures.PURPLE, "/"),
        ("π at τ = 1", move_probabilities(visits, 1), figures.BLUE, ""),
        ("π at τ = 0.5", move_probabilities(visits, 0.5), figures.GREEN, "."),
        ("π as τ → 0", move_probabilities(visits, 0), figures.GREY, "-"),
    ]
    x = [f"{here.move_names[move]}<br>N {visits[move]:,}" for move in moves]
    traces = []
    for name, shares, colour, hatching in policies:
        marker = {"color": colour, "pattern": {"shape": hatching, "fillmode": "overlay"}}
        traces.append({"type": "bar", "name": name, "x": x, "y": shares[moves], "marker": marker})
    which = f"The {len(moves)} most visited of {len(here.legal)} moves" if len(moves) < len(here.legal) else "Each move"
    caption = (
        f"{which}, after {counted(search.length, 'simulation')}. The search's policy π is in proportion to the visits "
        "N to the power 1/τ, where τ is the temperature."
    )
    y_axis = figures.axis("Probability", range=[0, 1.02], tickformat=".0%", hoverformat=".1%")
    return figures.chart("temperature", traces, caption=caption, xaxis=figures.axis("Move"), yaxis=y_axis)


def losses_chart(run: SelfPlayRecording) -> Chart:
    log, x = run.checkpoints.log, np.arange(1, run.length + 1)
    traces = [
        figures.line(x, [line.policy_loss for line in log], "policy loss", figures.PURPLE),
        figures.line(x, [line.value_loss for line in log], "value loss", figures.BLUE, "dash"),
    ]
    y_axis = figures.axis("Loss", rangemode="tozero", hoverformat=".3f")
    caption = "Neither can reach 0: the search visits several moves, and one position can lead to different results."
    return figures.chart("losses", traces, TRAINING_HEIGHT, caption, xaxis=generation_axis(run), yaxis=y_axis)


def gate_chart(run: SelfPlayRecording) -> Chart:
    verdicts, x = [line.verdict for line in run.checkpoints.log if line.verdict], np.arange(1, run.length + 1)
    passed, scores = np.array([each.passed for each in verdicts], bool), np.array([each.score for each in verdicts])
    traces = [
        figures.points(x[passed], scores[passed], "new champion", figures.GREEN, 9),
        figures.points(x[~passed], scores[~passed], "champion stays", figures.GREY, 9, "circle-open"),
        figures.line(generation_axis(run)["range"], [PASS_MARK] * 2, "55%", figures.GREY, "dot", 1.5, hoverinfo="skip"),
    ]
    y_axis = figures.axis("Score", range=[0, 1.04], tickformat=".0%")
    caption = (
        f"Each match is {cast(Recipe, run.checkpoints.recipe).gate_games} games, in pairs that share a random opening."
    )
    return figures.chart("gates", traces, TRAINING_HEIGHT, caption, xaxis=generation_axis(run), yaxis=y_axis)
