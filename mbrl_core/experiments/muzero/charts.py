"""What a hidden state keeps, how training goes, and what learning the rules costs."""

from collections.abc import Callable
from typing import cast

import numpy as np

from mbrl_core.agents.arena import tally
from mbrl_core.agents.self_play.recipe import MuZeroRecipe
from mbrl_core.bands import Band
from mbrl_core.experiments.muzero.games import QUICK_PLAY
from mbrl_core.experiments.muzero.match import LEARNED, OPENING, Standings
from mbrl_core.experiments.muzero.probe import JUDGED_GAMES, Fidelity, Score, measure_fidelity
from mbrl_core.experiments.muzero.real_lines import COUNTED_POSITIONS, COUNTED_SIMULATIONS
from mbrl_core.experiments.muzero.search import MuZeroSearch
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.muzero.training import MuZeroTraining, training_of
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.networks.training import (
    TRAINING_HEIGHT,
    generation_axis,
    optimal_moves_chart,
    recorded_log_note,
)
from mbrl_core.player.chart import Chart
from mbrl_core.player.figure import Figure


def _scores_chart(key: str, scores: list[Score], x_title: str, caption: str) -> Chart:
    x, (squares, boards, results, blind_squares, blind_results) = np.arange(len(scores)), np.transpose(scores)
    traces = [
        figures.line(x, results, "values that name the result", figures.BLUE, mode="lines+markers"),
        figures.line(x, squares, "decoded squares", figures.PURPLE, "dash"),
        figures.line(x, boards, "whole decoded boards", figures.PINK, "dashdot"),
        figures.line(x, blind_results, "blind guess of the result", figures.BLUE, "dot", 1.2, showlegend=False),
        figures.line(x, blind_squares, "blind guess of the squares", figures.PURPLE, "dot", 1.2, showlegend=False),
    ]
    y_axis = figures.axis("Correct", range=[0, 1.03], tickformat=".0%", hoverformat=".1%")
    caption += " Thin dotted lines are blind guesses, which give the commonest answer for the player to move."
    return figures.chart(key, traces, caption=caption, xaxis=figures.axis(x_title, dtick=1), yaxis=y_axis)


def depth_words(fidelity: Fidelity) -> str:
    first, *_, last = fidelity.by_depth
    return (
        f"Over {len(fidelity.by_depth) - 1} imagined moves, correct boards go from {first.boards:.0%} to "
        f"{last.boards:.0%}, and correct squares from {first.squares:.0%} to {last.squares:.0%}. The value's agreement "
        f"with {fidelity.reference} goes from {first.results:.0%} to {last.results:.0%}."
    )


def ending_words(fidelity: Fidelity, moves: int = 3) -> str:
    score = fidelity.past_end[moves]
    return (
        f"{moves} moves after the end, the probe gets {score.squares:.0%} of the squares right, and a blind guess "
        f"{score.blind_squares:.0%}. The value names the result in {score.results:.0%} of the games."
    )


def depth_chart(fidelity: Fidelity) -> Chart:
    caption = (
        f"**{depth_words(fidelity)}** Every depth is judged on the same {fidelity.positions:,} unfinished positions, "
        f"from {JUDGED_GAMES} games that the probe was not fitted to. The final network played them with no "
        f"search, and {QUICK_PLAY.epsilon:.0%} of its moves were random."
    )
    return _scores_chart("depth", fidelity.by_depth, "Imagined moves that lead to the position", caption)


def ending_chart(fidelity: Fidelity) -> Chart:
    caption = f"**{ending_words(fidelity)}** The probe is asked for the final board, and the extra moves are random."
    return _scores_chart("ending", fidelity.past_end, "Imagined moves after the game's end", caption)


def illegal_words(run: MuZeroTraining) -> str:
    before = f"Before training, {run.leaf_counts[0].illegal_share:.0%} of the simulations make an illegal move."
    number, last = max(run.leaf_counts.items())
    return f"{before} After generation {number}, {last.illegal_share:.1%} do." if number else before


def illegal_chart(run: MuZeroTraining) -> Chart:
    x, y = [str(number) for number in run.leaf_counts], [each.illegal_share for each in run.leaf_counts.values()]
    bars = {"type": "bar", "name": "illegal", "x": x, "y": y, "marker": {"color": figures.ORANGE}}
    labels = {"texttemplate": "%{y:.1%}", "textposition": "outside", "cliponaxis": False}
    caption = (
        f"**{illegal_words(run)}** From {COUNTED_POSITIONS} random positions, with {COUNTED_SIMULATIONS} simulations "
        "each. Those that run past the game's end are left out."
    )
    x_axis, y_axis = figures.axis("Generation", type="category"), figures.axis("Simulations", tickformat=".0%")
    layout = {"xaxis": x_axis, "yaxis": y_axis, "showlegend": False}
    return figures.chart("illegal", [bars | labels], TRAINING_HEIGHT, caption, **layout)


def losses_chart(run: MuZeroTraining) -> Chart:
    x, last = np.arange(1, run.length + 1), cast(MuZeroRecipe, run.checkpoints.recipe).unroll
    traces = [
        figures.line(
            x, [line.unrolled_losses[k][term] for line in run.checkpoints.log], f"{name}, k = {k}", colour, dash
        )
        for term, (name, colour) in enumerate([("policy", figures.PURPLE), ("value", figures.BLUE)])
        for k, dash in ((0, "solid"), (last, "dash"))
    ]
    y_axis = figures.axis("Loss", rangemode="tozero", hoverformat=".3f")
    caption = "After k imagined moves. Past a game's end π is uniform, so the policy loss stays high there."
    return figures.chart("losses", traces, TRAINING_HEIGHT, caption, xaxis=generation_axis(run), yaxis=y_axis)


def match_words(standings: Standings) -> str:
    budget, match = max(standings.matches[LEARNED].items())
    wins, draws, losses = tally(match.results)
    return (
        f"At {budget} simulation{'s' * (budget != 1)} a move, MuZero scores {match.score:.0%}: "
        f"{wins} won, {draws} drawn and {losses} lost."
    )


def match_chart(standings: Standings, status: str = "") -> Chart:
    if not standings.matches:
        return figures.no_chart("No shipped AlphaGo Zero network plays this game.")
    traces, x = [], np.array(list(standings.matches[LEARNED]))
    for number, (name, matches) in enumerate(reversed(standings.matches.items())):  # the dashed line goes on top
        band = Band(*np.array([(match.score, *match.interval) for match in matches.values()]).T)
        traces += figures.mean_with_band(x, band, name, number, mode="lines+markers")
    even = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    caption = (
        f"{status}**{match_words(standings)}** A draw is half a point. Each pair of games shares up to {OPENING} "
        "random opening moves and swaps sides, and bands are 95% intervals. The green line searches by the real rules, "
        "so its gap to the purple one is what the learned dynamics cost. The programs differ in size and training too."
    )
    return figures.chart(
        "match",
        traces,
        340,
        caption,
        xaxis=figures.axis("Simulations a move, for both sides", type="log", tickvals=x),
        yaxis=figures.axis("Score against AlphaGo Zero", range=[0, 1], tickformat=".0%"),
        shapes=[even | {"line": {"color": figures.GREY, "width": 1, "dash": "dot"}}],
    )


def figures_of(s: MuZeroSettings) -> dict[str, Figure]:
    def of_training(title: str, draw: Callable[[MuZeroTraining], Chart]) -> Figure:
        return Figure(title, lambda runs: draw(training_of(s, runs)))

    def of_probe(title: str, draw: Callable[[Fidelity], Chart]) -> Figure:
        return Figure(
            title, lambda runs: draw(runs.result(measure_fidelity, (MuZeroSearch.of(s, runs.result).probed, s.seed)))
        )

    illegal = {"illegal": of_training("Illegal moves in the search", illegal_chart)} if s.position else {}
    if s.tab == "train":
        shown = {} if s.trains_live else {"log": of_training("", recorded_log_note)}
        shown |= {"losses": of_training("The unrolled losses", losses_chart)} | illegal
        optimal = of_training("Optimal moves", lambda run: optimal_moves_chart(run, run.shares, "The network"))
        return shown | ({"optimal": optimal} if s.position and s.position.game == "tic-tac-toe" else {})
    if s.tab not in ("understand", "loss") or not s.position:
        return {}
    probed = {
        "depth": of_probe("The board and the value, by depth", depth_chart),
        "ending": of_probe("After the game's end", ending_chart),
    }
    return probed | (illegal if s.tab == "understand" else {})
