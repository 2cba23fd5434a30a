"""The Streamlit widget for each kind of setting."""

from typing import Any

import streamlit as st

from mbrl_core.settings import Choice, Flag, Integer, Number
from pages.ui.visit import Visit

_LONGEST_SLIDER = 1000


def bound(visit: Visit[Any], name: str) -> dict[str, Any]:
    """Arguments that make a widget show this setting and change it."""
    key = f"{type(visit.settings).__name__}-{name}"
    st.session_state[key] = getattr(visit.settings, name)
    return {"key": key, "on_change": lambda: visit.set(**{name: st.session_state[key]})}


def control(visit: Visit[Any], name: str) -> None:
    kind = visit.settings.kinds()[name]
    label, common = f"{kind.label} {kind.symbol}".strip(), {"help": kind.help or None, **bound(visit, name)}
    match kind:
        case Choice():
            st.selectbox(label, kind.options, format_func=kind.options.__getitem__, **common)
        case Flag():
            st.toggle(label, **common)
        case Integer() | Number() if kind.stops:
            stops = sorted({*kind.stops, getattr(visit.settings, name)})
            st.select_slider(label, stops, format_func="{:,g}".format, **common)
        case Integer() if kind.high - kind.low > _LONGEST_SLIDER:
            st.number_input(label, kind.low, kind.high, **common)
        case Integer():
            st.slider(label, kind.low, kind.high, **common)
        case Number():
            st.slider(label, float(kind.low), float(kind.high), step=float(kind.step), **common)
        case _:
            raise TypeError(f"{name} has no widget")
