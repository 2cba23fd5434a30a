"""The chart of learning curves, and the parts that the chart of a sweep shares with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mbrl_core.agents.tabular.compare import Summary
from mbrl_core.bands import Band
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.tabular.measures import AXES, MEASURES

AXIS_TITLES = AXES | {"seconds": "Compute time, seconds"}
_MOST_NOISY_POINTS = 100


def measure_axis(title: str, bands: list[Band], is_logarithmic: bool) -> dict[str, object]:
    if not is_logarithmic:
        return figures.axis(title, hoverformat=",.4~r")
    means = np.concatenate([band.mean for band in bands])
    return figures.log_axis(title, means, hoverformat=",.4~r")


def _past_the_first_episodes(axis: dict[str, Any], bands: list[Band]) -> dict[str, Any]:
    """The axis zoomed past the first episodes, whose huge losses would flatten all that follows."""
    later = np.concatenate([band.mean[len(band.mean) // 8 :] for band in bands])
    if (floor := later.min() - np.ptp(later)) <= min(band.mean.min() for band in bands) or not np.ptp(later):
        return axis
    title = axis["title"] | {"text": f"{axis['title']['text']} (it starts lower)"}
    return axis | {"range": [floor, later.max() + 0.15 * np.ptp(later)], "title": title}


def clipped_for_log_axis(band: Band) -> Band:
    """The band with its lower end kept above 0, which it can pass when the seeds are few."""
    return band._replace(low=np.maximum(band.low, band.mean / 10))


def without_cut_offs(values: NDArray[np.float64], is_cut_off: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.where(is_cut_off, np.nan, values)


def _measured_curve(
    x: NDArray[np.float64], band: Band, is_cut_off: NDArray[np.bool_], name: str, style: figures.Style
) -> list[figures.Trace]:
    """A line and its band, broken wherever a point was cut off."""
    area, line = figures.mean_with_band(x, band._replace(mean=without_cut_offs(band.mean, is_cut_off)), name, style)
    if not is_cut_off.any():
        return [area, line]
    pieces = np.split(np.arange(len(x)), np.flatnonzero(np.diff(is_cut_off)) + 1)
    stretches = [piece for piece in pieces if not is_cut_off[piece[0]]]
    for axis, (there, back) in {"x": (x, x), "y": (band.high, band.low)}.items():
        area[axis] = np.concatenate([[], *([*there[at], *back[at[::-1]], np.nan] for at in stretches)])
    is_alone = np.isin(np.arange(len(x)), [at[0] for at in stretches if len(at) == 1])
    return [area, line | {"mode": "lines+markers", "marker": {"size": 5 * is_alone, "line": {"width": 0}}}]


def cut_off_markers(
    places: dict[str, tuple[NDArray[Any], NDArray[np.float64]]],
    is_lower_bound: bool,
    styles: Sequence[figures.Style] = figures.SERIES,
) -> list[figures.Trace]:
    """Hollow markers for each learner's cut-off points, and one entry in the legend for them all."""
    meaning = "cut off: the true value is higher" if is_lower_bound else "cut off unfinished"
    look = {"symbol": "triangle-up-open" if is_lower_bound else "circle-open", "size": 8, "line": {"width": 1.5}}

    def markers(x: ArrayLike, y: ArrayLike, name: str, colour: str, **more: Any) -> figures.Trace:
        return figures.points(x, y, name, colour, **more) | {"marker": look | {"color": colour}}

    traces = [
        markers(x, y, name, colour, legendgroup=name, showlegend=False, hovertemplate=f"%{{y:,.4~r}}, {meaning}")
        for (name, (x, y)), (colour, _) in zip(places.items(), styles, strict=False)
        if len(x)
    ]
    return traces and [*traces, markers([np.nan], [np.nan], meaning, figures.GREY)]


def _smoothing(summary: Summary, measure: str) -> int:
    """How many episodes to a point. Hundreds of noisy rewards would make one solid scribble."""
    if measure != "reward_per_episode" or any(summary.is_cut_off(name).any() for name in summary.columns):
        return 1
    return -(-max(len(columns[measure]) for columns in summary.columns.values()) // _MOST_NOISY_POINTS)


def _block_means(values: NDArray[Any], size: int) -> NDArray[np.float64]:
    blocks = np.arange(len(values)) // size
    return np.bincount(blocks, values) / np.bincount(blocks)


def curves_chart(
    summary: Summary,
    cost: str,
    measure: str,
    height: int,
    changes: Sequence[int] = (),
    shortest: int | None = None,
    caption: str = "",
    styles: Sequence[figures.Style] = figures.SERIES,
) -> figures.Chart:
    """Each learner's mean `measure` against `cost`. `changes` are the steps at which the world changes."""
    is_logarithmic, traces, bands, cut_offs = measure == "steps_per_episode", [], [], {}
    size = _smoothing(summary, measure)
    for number, (name, columns) in enumerate(summary.columns.items()):
        x, *parts = (_block_means(columns[key], size) for key in (cost, measure, f"{measure}_low", f"{measure}_high"))
        bands.append(band := Band(*parts))
        shown, is_cut_off = clipped_for_log_axis(band) if is_logarithmic else band, summary.is_cut_off(name)[::size]
        traces += _measured_curve(x, shown, is_cut_off, name, styles[number])
        cut_offs[name] = x[is_cut_off], band.mean[is_cut_off]
    traces += cut_off_markers(cut_offs, is_logarithmic, styles)
    costs = np.concatenate([columns[cost] for columns in summary.columns.values()])
    if shortest and is_logarithmic:
        traces.append(
            figures.line([costs.min(), costs.max()], [shortest] * 2, "shortest path", figures.GREY, "dot", 1.5)
        )
        bands.append(Band(*np.full((3, 1), shortest)))
    y_axis = measure_axis(MEASURES[measure] + f", smoothed over {size}" * (size > 1), bands, is_logarithmic)
    is_wide = cost in ("updates", "seconds")  # learners differ by orders of magnitude in these
    linear = figures.axis(AXIS_TITLES[cost], rangemode="tozero", tickformat=",~r")
    return figures.chart(
        "curves",
        traces,
        height,
        caption,
        xaxis=figures.log_axis(AXIS_TITLES[cost], costs) if is_wide else linear,
        yaxis=_past_the_first_episodes(y_axis, bands) if measure == "reward_per_episode" else y_axis,
        shapes=[
            figures.marker_at(step, "the world changes" * (step == changes[0])) for step in changes if cost == "steps"
        ],
        hovermode="x unified" if not is_wide else "closest",
    )
