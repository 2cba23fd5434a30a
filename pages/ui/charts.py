"""Plotly figures in the product's one visual language.

Figures are plain dictionaries, since building Plotly's objects costs more than drawing them. The colours
read on both the light and the dark background, and no two lines differ by colour alone.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import ArrayLike

Trace = dict[str, Any]

BLUE, ORANGE, GREEN, PURPLE, GREY = "#3b7be8", "#e07b1a", "#12a07a", "#b455d9", "#858d9e"


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(byte) for byte in bytes.fromhex(colour[1:]))}, {opacity})"


def line(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", width: float = 2.5, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float = 0.18, **more: Any) -> Trace:
    outline = {"x": np.append(x, np.flip(x)), "y": np.append(high, np.flip(low))}
    style = {"fill": "toself", "fillcolor": faded(colour, opacity), "line": {"width": 0}, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "showlegend": False, **outline, **style, **more}


def axis(title: str, **more: Any) -> dict[str, Any]:
    grid = {"gridcolor": faded(GREY, 0.18), "zeroline": False}
    return {"title": {"text": title, "standoff": 8}, "fixedrange": True, "automargin": True, **grid, **more}


def show(key: str, traces: list[Trace], height: int = 340, **layout: Any) -> None:
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal", "font": {"size": 13}}
    frame = {
        "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
        "legend": legend,
        "showlegend": True,
        "hovermode": "x unified",
    }
    figure = go.Figure({"data": traces, "layout": frame | layout}, _validate=False)
    st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False})
