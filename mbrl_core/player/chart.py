"""A chart, and the Plotly figure that any host draws it from."""

import base64
from typing import Any, NamedTuple

import numpy as np

from mbrl_core.player.guide.prose import html_of
from mbrl_core.player.packet import pack_window
from mbrl_core.tape import Window

type Trace = dict[str, Any]
type Figure = dict[str, Any]


class Chart(NamedTuple):
    """What a host shows. One with no traces is only its caption, which says why."""

    key: str  # the same whenever it is drawn again
    traces: list[Trace]
    height: int
    layout: dict[str, Any]
    caption: str  # Markdown, of our own words
    beside: Any = None  # facts for a scene that draws something more beside the chart


def account_of(chart: Chart) -> str:
    """For a screen reader: the axes, and where each named line begins and ends."""
    titles = [chart.layout.get(name, {}).get("title", {}).get("text") for name in ("yaxis", "xaxis")]
    parts = [" against ".join(filter(None, titles)) or "A chart"]
    for trace in chart.traces:
        if trace.get("name") and trace.get("showlegend", True):
            y = np.asarray(trace["y"], float) if "line" in trace and "fill" not in trace else np.zeros(0)
            y = y[np.isfinite(y)]
            parts.append(f"{trace['name']}: from {y[0]:.3g} to {y[-1]:.3g}" if len(y) else trace["name"])
    return ". ".join(parts)


def figure_of(chart: Chart, is_presented: bool) -> Figure:
    traces, layout = chart.traces, dict(chart.layout)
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
    return {"data": traces, "layout": frame | layout}


def _packed(value: Any) -> Any:
    """Numbers as one of plotly.js's typed arrays."""
    if not (isinstance(value, np.ndarray) and value.ndim == 1 and value.size and value.dtype.kind in "fiu"):
        return value
    return {"dtype": "f8", "bdata": base64.b64encode(value.astype("<f8").tobytes()).decode()}


def with_typed_arrays(figure: Figure) -> Figure:
    return figure | {"data": [{name: _packed(value) for name, value in trace.items()} for trace in figure["data"]]}


def pack_chart(chart: Chart, is_presented: bool) -> bytes:
    """For the player, as a window with no steps."""
    from plotly.io.json import to_json_plotly  # a script that only wants a topic's numbers need not load Plotly

    figure = with_typed_arrays(figure_of(chart, is_presented)) | {"account": account_of(chart)}
    facts = {"key": chart.key, "height": chart.height, "caption": html_of(chart.caption), "beside": chart.beside}
    return pack_window(Window(0, 0, facts | {"figure": to_json_plotly(figure)} if chart.traces else facts, {}))
