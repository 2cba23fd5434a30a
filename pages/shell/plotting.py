"""Show a chart in Streamlit."""

import functools
from typing import Any

import plotly.graph_objects as go
import plotly.io as pio
import streamlit as st

from mbrl_core.player.chart import Chart, account_of, figure_of, with_typed_arrays
from pages.shell import component


@functools.cache
def _template() -> dict[str, Any]:
    """Streamlit's, into which the browser writes the theme's colours."""
    return dict(pio.templates[pio.templates.default].to_plotly_json())


class _ReadyFigure(go.Figure):
    """Streamlit only asks a figure for its dict. To build a real one from that dict takes half of a page's run."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self._ready = with_typed_arrays(figure) | {"layout": figure["layout"] | {"template": _template()}}

    def to_dict(self) -> dict[str, Any]:
        return self._ready


def begin_page() -> None:
    st.session_state.pop("first-chart", None)
    hold_back(False)


def hold_back(is_held: bool) -> None:
    """Until the viewer scrolls to them, charts are only their words. The player's streamlit.js says why."""
    st.session_state["charts-held"] = is_held


def first_shown() -> Chart | None:
    """The page's picture, if a chart is."""
    chart: Chart | None = st.session_state.get("first-chart")
    return chart


def show(chart: Chart, is_picture: bool = False) -> None:
    """The player draws the chart that is its scene's picture, so the page only makes room for that one."""
    state = st.session_state
    if chart.traces and state["charts-held"]:
        st.container(height=chart.height, border=False).caption(account_of(chart))
    elif chart.traces:
        state.setdefault("first-chart", chart)
        if is_picture:
            component.mount_chart_place(chart.key, chart.height)
        else:
            height: Any = "stretch" if state["is-presented"] else chart.height
            figure, options = figure_of(chart, state["is-presented"]), {"displayModeBar": False}
            key = f"chart-{chart.key}"  # a key is also a CSS class, which must not be that of a container
            st.plotly_chart(_ReadyFigure(figure), key=key, height=height, config=options, alt=account_of(chart))
    if chart.caption:
        st.caption(chart.caption)
