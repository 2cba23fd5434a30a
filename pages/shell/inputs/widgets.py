"""The Streamlit widget for each kind of setting."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mbrl_core.player.visit import Visit
from mbrl_core.settings import Choice, Flag, Integer, Kind, Number
from pages.shell.host import Host

_LONGEST_SLIDER = 1000
_KEPT_UNSEEN = 4
_numbers = itertools.count()


def showing(key: str, value: Any, change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show a value that is kept elsewhere, and report a new one.

    A browser that has not yet heard of a new value would report its old one as a change. So a value that comes from
    anywhere but the widget itself, and each edition of the settings, gets a new widget.
    """
    state = st.session_state
    name, numbers = f"{key}-{state['edition']}", state.setdefault("widget-numbers", {})
    if key not in numbers or state.get(f"{name}-{numbers[key]}", value) != value:
        numbers[key] = next(_numbers)
    state[key := f"{name}-{numbers[key]}"] = value

    def report() -> None:
        """A widget that has just been replaced may be reported once more, with the value that it had all along."""
        nonlocal value
        if st.session_state[key] != value:
            value = st.session_state[key]
            Host.hear_widget(lambda: change(value))

    return {"key": key, "on_change": report}


@dataclass
class _Made:
    key: str
    default: Any
    value: Any  # as the browser last reported it
    change: Callable[[Any], None]


def lasting[T](name: str, value: Any, change: Callable[[Any], None], draw: Callable[..., T]) -> T:
    """Draw a widget whose quick clicks must all count, and which must never report a click that was not made.

    The browser reports every widget at every rerun, so a value that it has not yet been sent would come back as a
    click on the old one. Hence the widget's value is never set: where it is wrong, a new widget takes its place. The
    last few stay, unseen, for clicks that were on their way. Each such click replaces another, so one is not enough.
    """
    state = st.session_state
    made: list[_Made] = state.setdefault("lasting", {}).setdefault(name, [])
    if not made or state.get(made[-1].key, made[-1].default) != value:
        made[:] = [*made[-_KEPT_UNSEEN:], _Made(f"{name}-{next(_numbers)}", value, value, change)]
    for widget in made:
        # Streamlit forgets a widget that was off the page, and it then starts from its default again.
        widget.change, widget.value = change, widget.value if widget.key in state else widget.default
    shown = draw(key=made[-1].key, default=made[-1].default)
    with st.container(key=f"unseen-{name}"):
        for widget in made[:-1]:
            draw(key=widget.key, default=widget.default)
    return shown


def hear_lasting() -> None:
    """At the start of a run. A callback would be lost if Streamlit stopped its run for a newer one before calling it.

    Pressing a pill that is chosen clears it, which counts as choosing it again.
    """
    state = st.session_state
    for made in state.get("lasting", {}).values():
        for widget in made:
            if (reported := state.get(widget.key, widget.value)) != widget.value:
                chosen, widget.value = reported or widget.value, reported
                if reported or widget is made[-1]:  # one that has been put out of sight can come back cleared
                    widget.change(chosen)


def bound(visit: Visit[Any], name: str) -> dict[str, Any]:
    key = f"{type(visit.settings).__name__}-{name}"
    return showing(key, getattr(visit.settings, name), lambda value: visit.set(**{name: value}))


def control(visit: Visit[Any], name: str) -> None:
    widget(visit.settings.kinds()[name], bound(visit, name))


def widget(kind: Kind, binding: dict[str, Any]) -> None:
    label, common = f"{kind.label} {kind.symbol}".strip(), {"help": kind.help or None, **binding}
    match kind:
        case Choice():
            st.selectbox(label, kind.options, format_func=kind.options.__getitem__, **common)
        case Flag():
            st.toggle(label, **common)
        case Integer() | Number() if kind.stops:
            stops = sorted({*kind.stops, st.session_state[binding["key"]]})
            st.select_slider(label, stops, format_func="{:,g}".format, **common)
        case Integer() if kind.high - kind.low > _LONGEST_SLIDER:
            st.number_input(label, kind.low, kind.high, **common)
        case Integer():
            st.slider(label, kind.low, kind.high, **common)
        case Number():
            st.slider(label, float(kind.low), float(kind.high), step=float(kind.step), format="%g", **common)
        case _:
            raise TypeError(f"{kind.key} has no widget")
