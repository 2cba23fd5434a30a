"""Learning curves and sweeps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mbrl_core.experiments.bands import Band
from mbrl_core.experiments.compare_run import AXES, MEASURES, SWEEPS, Sweep
from mbrl_core.experiments.comparison import Summary
from pages.ui import charts

_AXIS_TITLES = AXES | {"seconds": "Compute time, seconds"}


def _y_axis(title: str, bands: list[Band], is_logarithmic: bool) -> dict[str, object]:
    if not is_logarithmic:
        return charts.axis(title, hoverformat=",.4~r")
    means = np.concatenate([band.mean for band in bands])
    return charts.log_axis(title, means, hoverformat=",.4~r")


def _past_the_first_episodes(axis: dict[str, Any], bands: list[Band]) -> dict[str, Any]:
    """Their huge losses would flatten all that follows."""
    later = np.concatenate([band.mean[len(band.mean) // 8 :] for band in bands])
    if (floor := later.min() - np.ptp(later)) <= min(band.mean.min() for band in bands) or not np.ptp(later):
        return axis
    title = axis["title"] | {"text": f"{axis['title']['text']} (it starts lower)"}
    return axis | {"range": [floor, later.max() + 0.15 * np.ptp(later)], "title": title}


def _kept_positive(band: Band) -> Band:
    """With few seeds an interval can reach below 0, where a logarithmic axis has no place for it."""
    return band._replace(low=np.maximum(band.low, band.mean / 10))


def draw_curves(
    summary: Summary, cost: str, measure: str, height: int, changes: Sequence[int] = (), shortest: int | None = None
) -> None:
    is_logarithmic, traces, bands = measure == "steps_per_episode", [], []
    for number, (name, columns) in enumerate(summary.columns.items()):
        bands.append(band := Band(*(columns[measure + part] for part in ("", "_low", "_high"))))
        traces += charts.mean_with_band(columns[cost], _kept_positive(band) if is_logarithmic else band, name, number)
    costs = np.concatenate([columns[cost] for columns in summary.columns.values()])
    if shortest and is_logarithmic:
        traces.append(charts.line([costs.min(), costs.max()], [shortest] * 2, "shortest path", charts.GREY, "dot", 1.5))
        bands.append(Band(*np.full((3, 1), shortest)))
    y_axis = _y_axis(MEASURES[measure], bands, is_logarithmic)
    is_wide = cost in ("updates", "seconds")  # learners differ by orders of magnitude in these
    charts.show(
        "curves",
        traces,
        height,
        xaxis=charts.log_axis(_AXIS_TITLES[cost], costs) if is_wide else charts.axis(_AXIS_TITLES[cost]),
        yaxis=_past_the_first_episodes(y_axis, bands) if measure == "reward_per_episode" else y_axis,
        shapes=[
            charts.marker_at(step, "the world changes" * (step == changes[0])) for step in changes if cost == "steps"
        ],
        hovermode="x unified" if not is_wide else "closest",
    )


def draw_sweep(sweep: Sweep, score: str, height: int) -> None:
    is_cost = score in AXES
    is_logarithmic = is_cost or score == "steps_per_episode"
    bands = [sweep.band(name, score) for name in sweep.scores]
    places, traces = np.arange(len(sweep.values)), []
    for number, (name, band) in enumerate(zip(sweep.scores, bands, strict=True)):
        shown = _kept_positive(band) if is_logarithmic else band
        spread = {"array": shown.high - shown.mean, "arrayminus": shown.mean - shown.low, "thickness": 1.2}
        x = places + (number if sweep.setting == "none" else 0)
        traces.append(charts.line(x, band.mean, name, *charts.SERIES[number], mode="lines+markers", error_y=spread))
    labels = [f"{value:g}" for value in sweep.values] if sweep.setting != "none" else list(sweep.scores)
    title = (
        f"{_AXIS_TITLES[score]} until solved"
        if is_cost
        else MEASURES[score] + ", mean of the run" * (score != "total_reward")
    )
    x_axis = charts.axis(
        SWEEPS[sweep.setting][0] if sweep.setting != "none" else "", tickvals=np.arange(len(labels)), ticktext=labels
    )
    charts.show("curves", traces, height, xaxis=x_axis, yaxis=_y_axis(title, bands, is_logarithmic))
