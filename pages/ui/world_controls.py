"""Choosing a tabular world, and bringing a maze in or out."""

from typing import Any

import streamlit as st

from mbrl_core.experiments.scenario import MAX_SIDE, WorldSettings
from mbrl_core.experiments.world_catalogue import GYMNASIUM
from mbrl_core.worlds.maze import LEGEND
from mbrl_core.worlds.maze_text import read_maze
from pages.ui.shell import Page, as_text


def world_controls(page: Page[Any]) -> None:
    page.control("world")
    if page.settings.world == "generated":
        page.control("size", "layout")
    if page.settings.world not in GYMNASIUM:
        page.control("slip", "step_cost")


def maze_exchange(page: Page[Any]) -> None:
    """A maze that cannot be read changes nothing, and the message stays beside the text that caused it."""
    settings: WorldSettings = page.settings

    def adopt(source: str | bytes) -> None:
        try:
            maze = read_maze(source if isinstance(source, str) else source.decode("utf-8-sig"))
            page.visit.jump(settings.changed(world="custom", maze=maze), None, plays=True)
            st.session_state["maze-problem"] = ""
        except UnicodeDecodeError:
            st.session_state["maze-problem"] = "the file is not UTF-8 text; save it as UTF-8, or paste it"
        except ValueError as error:
            st.session_state["maze-problem"] = str(error)

    with st.form("maze-form", border=False):
        label, example = f"Paste a maze of up to {MAX_SIDE}x{MAX_SIDE}", "S..#.\n.#...\n...#G"
        st.text_area(label, placeholder=example, help=LEGEND, key="maze-text", persist_state="session")
        st.form_submit_button("Use this maze", on_click=lambda: adopt(st.session_state["maze-text"]))
    if problem := st.session_state.get("maze-problem"):
        st.error(f"That maze was not used: {as_text(problem)}")

    def adopt_upload() -> None:
        if upload := st.session_state["maze-file"]:
            adopt(upload.getvalue())

    st.file_uploader("Or upload one: text, CSV or a Moving AI map", key="maze-file", on_change=adopt_upload)
    if settings.world not in GYMNASIUM:
        *_, maze = settings.mazes().values()
        st.download_button("Download this maze, with all its edits", str(maze), "maze.txt", on_click="ignore")
