"""Mount one of the player's scripts as a Streamlit component. Only a small loader travels with the page."""

import functools
import json
import re
import zlib
from typing import Any

import plotly.offline
import streamlit as st

from mbrl_core.player.bundle import STYLE, bundle
from mbrl_core.player.packet import pack_answer
from mbrl_core.player.topic import CHART


@functools.cache
def script_of(name: str) -> str:
    """A scene comes with the code that ties it to Streamlit. A ValueError if there is no such script."""
    if not re.fullmatch(r"[a-z_]+", name):
        raise ValueError(f"there is no script called {name}")
    if name == "plotly":
        return str(plotly.offline.get_plotlyjs())
    host = [] if "export default" in bundle(name) else ["streamlit"]
    return f"const STYLE = {json.dumps(STYLE)};\n{bundle(name, *host)}"


@functools.cache
def _address(name: str) -> str:
    return f"player/{name}.js?{zlib.crc32(script_of(name).encode())}"


@functools.cache
def _component(name: str, is_isolated: bool = True) -> Any:
    return st.components.v2.component(f"mbrl_{name}", js=bundle(name), isolate_styles=is_isolated)


def mount(name: str, key: str, facts: dict[str, Any], **callbacks: Any) -> None:
    facts = facts | {"script": _address(name), "page": st.session_state["path"]}
    facts |= {"plotly": _address("plotly")} if name == CHART else {}
    # As bytes, since Streamlit would import pandas to look through a dict.
    _component("loader")(key=key, data=pack_answer(facts, b""), **callbacks)


def mount_chart_trigger() -> None:
    with st.container(key="unseen-chart-trigger"):
        _component("chart_trigger")(key="chart-trigger", on_again_change=lambda: None)


def mount_chart_place(key: str, height: int) -> None:
    with st.container(key=key):
        _component("chart_place", is_isolated=False)(key="chart-place", data=pack_answer({"height": height}, b""))
