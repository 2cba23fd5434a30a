"""Return against real steps beside recorded curves, a model's errors, and the gradient through it."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from mbrl_core.experiments.control.gradient import first_test_search, gradient_of
from mbrl_core.experiments.control.horizon_error import drift_along, error_text, one_step_error
from mbrl_core.experiments.control.recording import ControlRecording
from mbrl_core.experiments.control.run import Curve
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES

RECORDED = Path(__file__).with_name("recorded_curves.json")  # python -m benchmarks.record_curves
_MOST_NUMBERS = 4  # of an action, in the gradient's chart
_STYLES = {
    "small": ("small model", figures.PINK, "longdash"),
    "large": ("large model", figures.BLUE, "dash"),
    "SAC": ("SAC, model-free", figures.ORANGE, "dot"),
    "PPO": ("PPO, model-free", figures.ORANGE, "dot"),
}


def _recorded_words(task: dict[str, Any], seeds: int, by_size: bool) -> str:
    planner = "the default planner on the true equations, which a good model can match or narrowly beat."
    if not task["curves"]:
        return f" The grey line is **recorded**. It is {planner}" * ("ceiling" in task)
    return (
        f" All but the green line are **recorded**, and the learners' are medians of {seeds} seeds. "
        + f"The grey one is {planner} " * ("ceiling" in task)
        + "The two sizes have the other settings of Small or large. " * by_size
        + "The model-free learner is Stable-Baselines3's, on its default settings. It is not given the reward "
        "function, so for a fair match set Reward to learned. Its line ends where its recording does."
    )


def returns_chart(run: ControlRecording, curve: Curve, s: ControlSettings, is_last: bool) -> figures.Chart:
    recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
    task = recorded["tasks"].get(s.task, {"curves": {}})
    by_size = s.sizes and "small" in task["curves"]
    left_out = () if by_size else tuple(recorded["widths"])
    traces, ends = [], [25, 1000]
    for name, other in task["curves"].items():
        if name not in left_out:
            label, colour, dash = _STYLES[name]
            label += f" ({recorded['widths'][name]} wide)" if name in recorded["widths"] else ""
            traces.append(figures.line(other["steps"], np.median(other["returns"], axis=0), label, colour, dash, 2))
            ends += other["steps"]
    if "ceiling" in task:
        traces.append(figures.line([25, max(ends)], [task["ceiling"]] * 2, "true dynamics", figures.GREY, "dot", 1.5))
    live = curve if run.real_steps else {end: value for value in curve.values() for end in (25, max(ends))}
    traces.append(
        figures.line(
            list(live),
            list(live.values()),
            f"this run, reward {'given' if run.is_reward_given else 'learned'}",
            figures.GREEN,
            width=3.5,
            mode="lines+markers",
        )
    )
    y_axis = figures.axis("Mean return", hoverformat=",.1f")
    x_axis = figures.log_axis("Real steps", ends, range=np.log10([22, 1.35 * max(ends)]))
    caption = (
        "Still evaluating this run. " * (not is_last)
        + f"Each point is the mean of the same {EVALUATION_EPISODES} fresh episodes."
        + _recorded_words(task, recorded["seeds"], by_size)
        + f" {run.warning}" * bool(run.warning)
    )
    return figures.chart("returns", traces, 400, caption, xaxis=x_axis, yaxis=y_axis, hovermode="closest")


def horizon_error_chart(run: ControlRecording) -> figures.Chart:
    if run.is_growing:
        return figures.no_chart("It comes with the test episode.")
    fresh, seen = (drift_along(run.models[run.real_steps], run.transitions, first) for first in (run.real_steps, 0))
    lines = [
        (fresh.error, "error, test episode", figures.ORANGE, "solid"),
        (seen.error, "error, first training episode", figures.GREY, "dot"),
    ]
    lines += [(fresh.disagreement, "disagreement", figures.PURPLE, "dash")] * bool(fresh.disagreement.any())
    traces = [figures.line(np.arange(1, len(y) + 1), y, name, colour, dash) for y, name, colour, dash in lines]
    y_axis = figures.log_axis(
        "Distance from the real observation", np.concatenate([y for y, *_ in lines]), hoverformat=".3~r"
    )
    caption = (
        "The last model is given the real actions, and runs on from its own predictions. In the test episode its error "
        f"is {error_text(fresh.error[0])} after one step, and {error_text(fresh.error[-1])} after {len(fresh.error)}."
    )
    return figures.chart("drift", traces, 400, caption, xaxis=figures.axis("Steps ahead"), yaxis=y_axis)


def one_step_error_chart(run: ControlRecording) -> figures.Chart:
    times = [time for time in run.models if 0 < time < run.length]
    if not times:
        return figures.no_chart("There is no learned model yet.")
    seen, later = (
        [one_step_error(run.models[time], run.transitions, rows(time)) for time in times]
        for rows in (slice, lambda time: slice(time, None))
    )
    traces = [
        figures.line(times, later, "on the steps that came later", figures.ORANGE, mode="lines+markers"),
        figures.line(times, seen, "on its training data", figures.GREY, "dot", mode="lines+markers"),
    ]
    y_axis = figures.log_axis("One step's error", [*seen, *later, 0.001, 1], hoverformat=".3~r", range=[-3.5, 0.3])
    caption = (
        f"The model of {times[-1]:,} steps errs by {error_text(seen[-1])} on its training data, and by "
        f"{error_text(later[-1])} on later steps. A high training error is underfitting. A wide gap is overfitting, or "
        "distribution shift."
    )
    return figures.chart(
        "fit",
        traces,
        400,
        caption,
        xaxis=figures.log_axis("Real steps behind the model", [*times, 25, 100]),
        yaxis=y_axis,
    )


def _action_names(run: ControlRecording) -> list[str]:
    """Of each number in a plan's step."""
    actions = run.tape.actions
    if actions.is_discrete:
        return [f"share of {name}" for name in run.view.what_ifs or actions.labels]
    if run.tape.s.task in ("river", "reef"):
        return [f"stroke {axis}" for axis in run.view.axes]
    return ["action"] if actions.size == 1 else [f"action {at}" for at in range(actions.size)]


def gradient_chart(run: ControlRecording) -> figures.Chart:
    if not (search := first_test_search(run)):
        return figures.no_chart("It comes with the test episode.")
    gradient, names = gradient_of(run, run.models[run.real_steps]), _action_names(run)[:_MOST_NUMBERS]
    if not np.isfinite(gradient).all():
        return figures.no_chart("The gradient has overflowed on its way back through the model.")
    truth = gradient_of(run, run.tape.truth) if run.tape.truth and run.real_steps else None
    steps, plan, traces = np.arange(len(gradient)), search.actions(run.tape.actions)[:, -1].numpy(), []
    for at, (name, (colour, dash)) in enumerate(zip(names, figures.SERIES[1:], strict=False)):
        marker = {"color": colour, "pattern": {"shape": ["", "/", ".", "x"][at], "fillmode": "overlay"}}
        group: dict[str, Any] = {"legendgroup": name}
        traces += [
            {"type": "bar", "x": steps, "y": gradient[:, at], "name": name, "marker": marker, **group},
            figures.line(steps, plan[:, at], name, colour, dash, yaxis="y2", showlegend=False, **group),
        ]
        if truth is not None:
            own = figures.points(steps, truth[:, at], "by the true equations", figures.GREEN, 6, "diamond")
            traces.append(own | {"showlegend": not at})
    step, number = np.unravel_index(np.abs(gradient[:, : len(names)]).argmax(), (len(steps), len(names)))
    largest = f"The largest is **{gradient[step, number]:+.3g}**, for the {names[number]} at step {step}."
    caption = (
        "At the test episode's start, take the plan with every action at 0, the middle of its range. Each bar is the "
        "derivative of its score J with respect to one action. "
        + (largest.replace("-", "−") if gradient.any() else "All are 0, so there is no slope to climb.")
        + " The lower plot has the best plan that gradient ascent finds."
        + f" Only an action's first {len(names)} numbers are drawn." * (run.tape.actions.size > len(names))
    )
    return figures.chart(
        "gradient",
        traces,
        400,
        caption,
        xaxis=figures.axis("Step t of the plan", anchor="y2"),
        yaxis=figures.axis("Derivative ∂J/∂a", domain=[0.4, 1], hoverformat=".3~r"),
        yaxis2=figures.axis("Action a", domain=[0, 0.32], range=[-1.1, 1.1], hoverformat=".2f"),
    )
