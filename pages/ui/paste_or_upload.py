"""Bring something in as pasted text or as a file."""

from collections.abc import Callable

import streamlit as st

from pages.ui.shell import as_text


def paste_or_upload(
    noun: str, adopt: Callable[[str | bytes], None], paste_label: str, example: str, upload_label: str
) -> None:
    """What `adopt` refuses changes nothing, and its message stays beside the text that caused it."""

    def attempt(source: str | bytes) -> None:
        try:
            adopt(source)
            st.session_state[f"{noun}-problem"] = ""
        except UnicodeDecodeError:
            st.session_state[f"{noun}-problem"] = "the file is not UTF-8 text; save it as UTF-8, or paste it"
        except ValueError as error:
            st.session_state[f"{noun}-problem"] = str(error)

    def attempt_upload() -> None:
        if upload := st.session_state[f"{noun}-file"]:
            attempt(upload.getvalue())

    with st.form(f"{noun}-form", border=False):
        st.text_area(paste_label, placeholder=example, key=f"{noun}-text", persist_state="session")
        st.form_submit_button(f"Use this {noun}", on_click=lambda: attempt(st.session_state[f"{noun}-text"]))
    if problem := st.session_state.get(f"{noun}-problem"):
        st.error(f"That {noun} was not used: {as_text(problem)}")
    st.file_uploader(upload_label, key=f"{noun}-file", on_change=attempt_upload)
