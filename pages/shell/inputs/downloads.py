"""Buttons for files that take work to make. They go by the player's line, as Streamlit may sweep its own away."""

from typing import Any

import streamlit as st

from pages.shell.host import FileMaker, Host


def download_button(host: Host[Any], label: str, name: str, make: FileMaker, **looks: Any) -> None:
    """`make` is called after the press, outside any run of the script. The player reads the name from the key."""

    def count() -> None:
        host.presses += 1

    host.files[name] = make
    st.button(label, key=f"download-{name.replace('.', '-')}", on_click=count, **looks)
