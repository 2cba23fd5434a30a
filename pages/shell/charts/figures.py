"""Plotly figures in the product's one visual language.

Figures are plain dictionaries, since building Plotly's objects costs more than drawing them. The colours
read on both the light and the dark background, and no two lines differ by colour alone.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import ArrayLike

from mbrl_core.bands import Band

Trace = dict[str, Any]
Height = int | Literal["stretch"]  # in pixels, or as a style sheet says

BLUE, ORANGE, GREEN, PURPLE, PINK, GREY = "#3b7be8", "#e07b1a", "#12a07a", "#b455d9", "#e0447f", "#858d9e"
SERIES = [(GREEN, "solid"), (PURPLE, "dash"), (BLUE, "dashdot"), (ORANGE, "dot"), (PINK, "longdash"), (GREY, "solid")]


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


def mean_with_band(x: ArrayLike, values: Band, name: str, number: int, **more: Any) -> list[Trace]:
    """The line and confidence band of the series with this number."""
    colour, dash = SERIES[number]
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
    """With whole labels, at 1, 2 and 5 where there is room."""
    positive = np.extract(np.greater(values, 0), values)
    low, high = np.log10([positive.min(), positive.max()]) if len(positive) else (0, 1)
    ticks = np.outer(10.0 ** np.arange(np.floor(low), high + 1), [1, 2, 5] if high - low < 3.2 else [1]).ravel()
    return axis(title, type="log", tickvals=ticks, ticktext=[f"{tick:,.10g}" for tick in ticks], **more)


def axis(title: str, **more: Any) -> dict[str, Any]:
    grid = {"gridcolor": faded(GREY, 0.18), "zeroline": False}
    return {"title": {"text": title, "standoff": 8}, "fixedrange": True, "automargin": True, **grid, **more}


def _account(traces: list[Trace], layout: dict[str, Any]) -> str:
    """For a screen reader: the axes, and where each named line begins and ends."""
    titles = [layout.get(name, {}).get("title", {}).get("text") for name in ("yaxis", "xaxis")]
    parts = [" against ".join(filter(None, titles)) or "A chart"]
    for trace in traces:
        if trace.get("name") and trace.get("showlegend", True):
            y = np.asarray(trace["y"], float) if "line" in trace and "fill" not in trace else np.zeros(0)
            y = y[np.isfinite(y)]
            parts.append(f"{trace['name']}: from {y[0]:.3g} to {y[-1]:.3g}" if len(y) else trace["name"])
    return ". ".join(parts)


def begin_page() -> None:
    st.session_state.pop("first-chart", None)
    hold_back(False)


def hold_back(is_held: bool) -> None:
    """Until the viewer scrolls to them, charts are only their words. The player's streamlit.js says why."""
    st.session_state["charts-held"] = is_held


def first_shown() -> dict[str, Any] | None:
    """The figure that is the page's picture, if a chart is."""
    figure: dict[str, Any] | None = st.session_state.get("first-chart")
    return figure


def show(
    key: str, traces: list[Trace], height: Height = 340, picked: Callable[[], None] | None = None, **layout: Any
) -> None:
    if st.session_state["charts-held"]:
        st.container(height=height, border=False).caption(_account(traces, layout))
        return
    is_presented = st.session_state.get("is-presented")
    font = {"size": 22 if is_presented else 13}
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal", "font": font}
    frame = {
        "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
        "legend": legend,
        "showlegend": True,
        "hovermode": "x unified",
    }
    if is_presented:
        frame["font"], layout["annotations"] = font, [each | {"font": font} for each in layout.get("annotations", [])]
        traces = [
            each | {"line": each["line"] | {"width": 1.6 * each["line"]["width"]}} if "line" in each else each
            for each in traces
        ]
        for name in [name for name in layout if "axis" in name]:
            layout[name] = layout[name] | {"tickfont": font, "title": layout[name].get("title", {}) | {"font": font}}
    figure = {"data": traces, "layout": frame | layout}
    st.session_state.setdefault("first-chart", figure)
    selecting: dict[str, Any] = {"on_select": picked, "selection_mode": "points"} if picked else {}
    st.plotly_chart(
        go.Figure(figure, _validate=False),
        key=key,
        height="stretch" if is_presented else height,
        config={"displayModeBar": False},
        alt=_account(traces, layout),
        **selecting,
    )


def leaders(scores: Sequence[float] | np.ndarray) -> list[int]:
    """As many as there are line styles, best first."""
    return [int(at) for at in np.argsort(np.negative(scores), kind="stable")[: len(SERIES)]]
