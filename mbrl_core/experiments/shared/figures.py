"""Plotly figures in the product's one visual language.

Figures are plain dictionaries, since building Plotly's objects costs more than drawing them. The colours
read on both the light and the dark background, and no two lines differ by colour alone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mbrl_core.bands import Band
from mbrl_core.player.chart import Chart, Trace

BLUE, ORANGE, GREEN, PURPLE, PINK, GREY = "#3b7be8", "#e07b1a", "#12a07a", "#b455d9", "#e0447f", "#858d9e"
type Style = tuple[str, str]  # a line's colour and dash
SERIES: list[Style] = [
    (GREEN, "solid"),
    (PURPLE, "dash"),
    (BLUE, "dashdot"),
    (ORANGE, "dot"),
    (PINK, "longdash"),
    (GREY, "solid"),
]


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(byte) for byte in bytes.fromhex(colour[1:]))}, {opacity})"


def line(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", width: float = 2.5, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    mode = "lines" if np.size(x) > 1 else "markers"
    return {"type": "scatter", "mode": mode, "x": x, "y": y, "name": name, "line": style, **more}


def points(
    x: ArrayLike, y: ArrayLike, name: str, colour: Any, size: Any = 7, symbol: str = "circle", **more: Any
) -> Trace:
    marker = {"color": colour, "size": size, "symbol": symbol}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker, **more}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float = 0.18, **more: Any) -> Trace:
    outline = {"x": np.append(x, np.flip(x)), "y": np.append(high, np.flip(low))}
    style = {"fill": "toself", "fillcolor": faded(colour, opacity), "line": {"width": 0}, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "showlegend": False, **outline, **style, **more}


def mean_with_band(x: ArrayLike, values: Band, name: str, style: int | Style, **more: Any) -> list[Trace]:
    """A line and its confidence band. A number stands for that one of the usual series."""
    colour, dash = SERIES[style] if isinstance(style, int) else style
    group: dict[str, Any] = {"legendgroup": name}
    return [
        band(x, values.low, values.high, colour, **group),
        line(x, values.mean, name, colour, dash, **group, **more),
    ]


def marker_at(x: float, text: str) -> dict[str, Any]:
    """An upright line, for a figure's shapes."""
    label = {"text": text, "textposition": "end", "textangle": 0, "xanchor": "left", "yanchor": "top", "padding": 5}
    place = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", **place, "line": {"color": GREY, "width": 1, "dash": "dot"}, "label": label}


def log_axis(title: str, values: ArrayLike, **more: Any) -> dict[str, Any]:
    """With whole labels, at 1, 2 and 5 where there is room, and at more if the range is narrow."""
    positive = np.extract(np.greater(values, 0), values)
    low, high = np.log10([positive.min(), positive.max()]) if len(positive) else (0, 1)
    digits = [1, 2, 3, 4, 5, 7] if high - low < 0.7 else [1, 2, 5] if high - low < 3.2 else [1]
    ticks = np.outer(10.0 ** np.arange(np.floor(low), high + 1), digits).ravel()
    return axis(title, type="log", tickvals=ticks, ticktext=[f"{tick:,.10g}" for tick in ticks], **more)


def axis(title: str, **more: Any) -> dict[str, Any]:
    grid = {"gridcolor": faded(GREY, 0.18), "zeroline": False}
    return {"title": {"text": title, "standoff": 8}, "fixedrange": True, "automargin": True, **grid, **more}


def leaders(scores: Sequence[float] | np.ndarray) -> list[int]:
    """As many as there are line styles, best first."""
    return [int(at) for at in np.argsort(np.negative(scores), kind="stable")[: len(SERIES)]]


def chart(key: str, traces: list[Trace], height: int = 340, caption: str = "", **layout: Any) -> Chart:
    return Chart(key, traces, height, layout, caption)


def no_chart(reason: str) -> Chart:
    return chart("", [], caption=reason)
