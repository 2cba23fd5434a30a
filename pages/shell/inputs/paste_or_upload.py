"""Bring something in as pasted text or as a file. What is refused changes nothing, and the reason stays beside it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.shell.text import as_text


def attempt(noun: str, adopt: Callable[[Any], None], source: object) -> None:
    try:
        adopt(source)
        st.session_state[f"{noun}-problem"] = ""
    except ValueError as error:
        st.session_state[f"{noun}-problem"] = str(error)


def upload(noun: str, adopt: Callable[[bytes], None], label: str) -> None:
    def read() -> None:
        if file := st.session_state[f"{noun}-file"]:
            attempt(noun, adopt, file.getvalue())

    if problem := st.session_state.get(f"{noun}-problem"):
        st.error(f"That {noun} was not used: {as_text(problem)}")
    st.file_uploader(label, key=f"{noun}-file", on_change=read)


def paste_or_upload(
    noun: str, adopt: Callable[[str | bytes], None], paste_label: str, example: str, upload_label: str
) -> None:
    with st.form(f"{noun}-form", border=False):
        st.text_area(paste_label, placeholder=example, key=f"{noun}-text", persist_state="session")
        st.form_submit_button(
            f"Use this {noun}", on_click=lambda: attempt(noun, adopt, st.session_state[f"{noun}-text"])
        )
    upload(noun, adopt, upload_label)
