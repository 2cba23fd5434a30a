"""The Compare page's chart, the views of it that a result allows, and its caption."""

from collections.abc import Sequence

import numpy as np

from mbrl_core.agents.tabular.compare import Summary
from mbrl_core.experiments.compare.run import SWEEPS, CompareSettings, Sweep
from mbrl_core.experiments.compare.styles import styles_of
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.tabular.charts import (
    AXIS_TITLES,
    clipped_for_log_axis,
    curves_chart,
    cut_off_markers,
    measure_axis,
    without_cut_offs,
)
from mbrl_core.experiments.shared.tabular.measures import AXES, MEASURES, episode_measure
from mbrl_core.experiments.shared.tabular.scenario import scenario_of
from mbrl_core.experiments.shared.tabular.world_catalogue import LABELS

_HEIGHT = 385  # fits a 720-pixel screen; Streamlit makes a chart that stretches jump each time it is drawn


def measures_and_costs(result: Summary | Sweep) -> tuple[dict[str, str], dict[str, str]]:
    """The measures and the costs that this result can be plotted by, each with its label."""
    scores = next(iter(result.scores.values())) if isinstance(result, Sweep) else next(iter(result.columns.values()))
    is_by_steps = "reward_per_step" in scores
    measures = {name: label for name, label in MEASURES.items() if name in scores}
    costs = {name: label for name, label in AXES.items() if name in scores and not (is_by_steps and name == "episodes")}
    return measures, costs


def views_of(result: Summary | Sweep, s: CompareSettings) -> tuple[str, str]:
    """The measure and the cost. One that this kind of run lacks gives way to the usual one, or else to its first."""
    measures, costs = measures_and_costs(result)
    measure = next((each for each in (s.measure, episode_measure(s), *measures) if each in measures), "")
    return measure, next((each for each in (s.axis, *costs) if each in costs), "")


def comparison_chart(result: Summary | Sweep, s: CompareSettings, is_current: bool = True) -> figures.Chart:
    """A sweep or learning curves, in the view that `s` asks for. A result may be left over from earlier settings."""
    measure, cost = views_of(result, s)
    styles = [*styles_of(s), *figures.SERIES]  # a result of earlier settings may have more learners
    if isinstance(result, Sweep):
        chart = sweep_chart(result, measure or cost, _HEIGHT, styles)
    else:
        chart = curves_chart(result, cost, measure, _HEIGHT, _changes(s) if is_current else [], styles=styles)
    world = f"**{LABELS[s.world]}.** " * is_current
    return chart._replace(caption=world + comparison_caption(result, s if is_current else None, measure))


def comparison_caption(result: Summary | Sweep, s: CompareSettings | None, measure: str) -> str:
    """What the chart rests on, and where it could mislead. `s` is None for a result of earlier settings."""
    if s is None:
        return result.account()
    is_misleading = measure == "steps_per_episode" != episode_measure(s)
    caution = " In this world a short episode need not be a good one." * is_misleading
    return f"{result.account()}{_unmet_change(result, _changes(s))}{caution}"


def _changes(s: CompareSettings) -> list[int]:
    """The steps at which the world changes."""
    return list(scenario_of(s).boards)[1:]


def _unmet_change(result: Summary | Sweep, changes: list[int]) -> str:
    """A sentence on the runs that were over before the world changed, if there were any."""
    if isinstance(result, Sweep) or not changes:
        return ""
    early = sum(columns["steps"][-1] <= changes[-1] for columns in result.columns.values())
    who = f"{early} of the {len(result.columns)} learners" if early < len(result.columns) else "the runs"
    return f" On average, {who} finished before the change at step {changes[-1]:,}." * bool(early)


def sweep_chart(
    sweep: Sweep, score: str, height: int, styles: Sequence[figures.Style] = figures.SERIES
) -> figures.Chart:
    """Each learner's mean `score` at each value of the swept setting."""
    is_cost = score in AXES
    is_logarithmic = is_cost or score == "steps_per_episode"
    bands = [sweep.band(name, score) for name in sweep.scores]
    places, traces, cut_offs = np.arange(len(sweep.values)), [], {}
    for number, (name, band) in enumerate(zip(sweep.scores, bands, strict=True)):
        shown = clipped_for_log_axis(band) if is_logarithmic else band
        error_bars = {"array": shown.high - shown.mean, "arrayminus": shown.mean - shown.low, "thickness": 1.2}
        x = places + (number if sweep.setting == "none" else 0)
        y = without_cut_offs(band.mean, is_cut_off := sweep.is_cut_off(name))
        traces.append(figures.line(x, y, name, *styles[number], mode="lines+markers", error_y=error_bars))
        cut_offs[name] = x[is_cut_off], band.mean[is_cut_off]
    traces += cut_off_markers(cut_offs, is_logarithmic, styles)
    labels = [f"{value:g}" for value in sweep.values] if sweep.setting != "none" else list(sweep.scores)
    title = (
        f"{AXIS_TITLES[score]} until solved"
        if is_cost
        else MEASURES[score] + ", mean of the run" * (score != "total_reward")
    )
    x_axis = figures.axis(
        SWEEPS[sweep.setting][0] if sweep.setting != "none" else "", tickvals=np.arange(len(labels)), ticktext=labels
    )
    y_axis = measure_axis(title, bands, is_logarithmic) | {"rangemode": "tozero"}  # a logarithmic axis ignores it
    return figures.chart("curves", traces, height, xaxis=x_axis, yaxis=y_axis)
