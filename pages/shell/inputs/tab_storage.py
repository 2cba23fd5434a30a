"""Keep a text in the viewer's browser tab, which outlasts a session that a sleep or a dead server has ended."""

import functools
import json
import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from mbrl_core.player.bundle import bundle


@functools.cache
def _component() -> Any:
    return st.components.v2.component("mbrl_tab_storage", js=bundle("tab_storage"))


def keep_in_tab(name: str, text: str | None, restore: Callable[[object], None]) -> None:
    """An empty text clears what is kept. None asks for it, and `restore` then gets whatever the browser sends."""
    key = f"tab-storage-{name}"
    # The browser acts only on a message that has changed. So each run asks anew, in case an answer was lost.
    message = {"name": f"mbrl-{name}", "text": text, "asked": time.time_ns() if text is None else None}
    with st.container(key=f"unseen-{key}"):
        # As bytes, since Streamlit would import pandas to look through a dict.
        _component()(
            key=key,
            data=json.dumps(message).encode(),
            on_kept_change=lambda: restore(st.session_state[key].get("kept")),
        )
