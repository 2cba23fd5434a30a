"""Show a chart in Streamlit."""

import base64
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go
import plotly.io as pio
import streamlit as st

from mbrl_core.experiments.shared.figures import Chart, Trace


@functools.cache
def _template() -> dict[str, Any]:
    """Streamlit's, into which the browser writes the theme's colours."""
    return dict(pio.templates[pio.templates.default].to_plotly_json())


def _packed(value: Any) -> Any:
    """Numbers as one of plotly.js's typed arrays."""
    if not (isinstance(value, np.ndarray) and value.ndim == 1 and value.size and value.dtype.kind in "fiu"):
        return value
    return {"dtype": "f8", "bdata": base64.b64encode(value.astype("<f8").tobytes()).decode()}


class _ReadyFigure(go.Figure):
    """Streamlit only asks a figure for its dict. To build a real one from that dict takes half of a page's run."""

    def __init__(self, figure: dict[str, Any]) -> None:
        data = [{name: _packed(value) for name, value in trace.items()} for trace in figure["data"]]
        self._ready = {"data": data, "layout": figure["layout"] | {"template": _template()}}

    def to_dict(self) -> dict[str, Any]:
        return self._ready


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


def show(chart: Chart, picked: Callable[[], None] | None = None) -> None:
    if chart.traces:
        _plot(chart.key, chart.traces, chart.height, dict(chart.layout), picked)
    if chart.caption:
        st.caption(chart.caption)


def _plot(
    key: str, traces: list[Trace], height: int, layout: dict[str, Any], picked: Callable[[], None] | None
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
        _ReadyFigure(figure),
        key=key,
        height="stretch" if is_presented else height,
        config={"displayModeBar": False},
        alt=_account(traces, layout),
        **selecting,
    )
