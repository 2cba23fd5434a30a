"""The Share button's panel: a link to this moment, and every way of taking it elsewhere."""

import html
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.saved import Saved, read_saved
from mbrl_core.formats.columns import as_csv_file
from mbrl_core.formats.link import Reading, Staging, address
from mbrl_core.player.visit import Visit
from mbrl_core.settings import Refusal
from pages.shell import runner
from pages.shell.app_url import page_url
from pages.shell.inputs import widgets
from pages.shell.inputs.own_points import adopt_points
from pages.shell.inputs.paste_or_upload import upload
from pages.shell.player import offered_controls

LONGEST_LINK = 8000  # what nginx, Apache and most others take by default


class Exhibit(NamedTuple):
    """The picture on show."""

    sliders: Sequence[str]  # their keys
    html: Callable[[str], str] | None = None  # makes the offline page, given a link back to the live one
    is_animated: bool = False
    can_quiz: bool = False
    is_whole: bool = True  # its run has ended


def _copyable(text: str) -> None:
    st.code(text, None)


def _link(link: str, saved: Saved) -> None:
    st.container(key="link").code(link, None, wrap_lines=True, height=200 if len(link) > 900 else "content")
    if len(link) > LONGEST_LINK:
        st.warning(f"At {len(link):,} characters this is too long for many servers. Send the saved file instead.")
    if saved.points:
        st.warning("Your own points do not fit in a link. The saved file carries them.")
    if "//127.0.0.1" in link or "//localhost" in link:
        st.caption("This address opens only on this machine. For others, host the app or export the HTML page.")
    st.caption("To embed it in a course page:")
    source = html.escape(f"{link}&embed=true")
    _copyable(f'<iframe src="{source}" title="MBRL Explorer" width="100%" height="860" allow="fullscreen"></iframe>')


def _teach(base: str, visit: Visit[Any], exhibit: Exhibit) -> None:
    def choose(keys: list[str]) -> None:
        visit.staging = visit.staging.replace(controls=keys)

    offered = offered_controls(visit.settings, exhibit.sliders)
    chosen = [key for key in visit.staging.controls_or(exhibit.sliders) if key in offered]
    staging = visit.staging.replace(is_presented=True, controls=tuple(chosen))
    st.markdown("**Presenter mode** has large type, the picture, and only the controls that you choose.")
    binding = widgets.showing("presented-controls", chosen, choose)
    st.multiselect("Controls", offered, format_func=offered.__getitem__, placeholder="None", **binding)
    _copyable(address(base, visit.settings, visit.playhead, staging))
    st.button("Present now", type="primary", on_click=lambda: setattr(visit, "staging", staging))
    if exhibit.can_quiz:
        st.markdown("**An exercise link** hides each next update or choice until the student has entered it.")
        _copyable(address(base, visit.settings, visit.playhead, Staging(is_quiz=True)))


def _csv(saved: Saved) -> bytes:
    try:
        return as_csv_file(saved.data(runner.finish))
    except Refusal as refusal:
        return as_csv_file({"nothing was run": [str(refusal)]})


def _export(link: str, saved: Saved, exhibit: Exhibit) -> None:
    if not (make_page := exhibit.html):
        st.caption("There is no picture to export.")
        return
    with st.container(horizontal=True):
        file = f"{saved.page}.html", "text/html"
        st.download_button(
            "HTML page", lambda: make_page(link), *file, on_click="ignore", disabled=not exhibit.is_whole
        )
        st.button("Picture as PNG", key="save-picture")  # the player hears this one itself
        st.download_button("Data as CSV", lambda: _csv(saved), f"{saved.page}.csv", "text/csv", on_click="ignore")
    what = "plays this run" if exhibit.is_animated else "shows this chart"
    waiting = " **It will be ready when the run has ended.**" * (not exhibit.is_whole)
    st.caption(f"The HTML page is one file that {what} with no server or network.{waiting}")
    st.markdown("**Copy as Python.** It prints the same numbers as the CSV.")
    st.code(saved.python(), "python", height=260)


def _reopen(content: bytes) -> None:
    saved = read_saved(content)
    reading = Reading(saved.settings, saved.playhead, [])
    st.session_state[f"visit-{saved.page}"] = Visit.from_link(reading, saved.version)
    if saved.points:
        adopt_points(saved.points)
    st.session_state["share"], st.session_state["reopened"] = False, saved.page


def follow_reopened_file(path: str) -> None:
    """A callback cannot change the page, so the next run does."""
    if (page := st.session_state.pop("reopened", path)) != path:
        st.switch_page(PAGES[page].script)


def draw_share(saved: Saved, visit: Visit[Any], exhibit: Exhibit) -> None:
    if exhibit.is_animated and visit.plays:
        st.caption("Pausing…")  # the player is about to say where it stopped
        return
    base = page_url(st.session_state["path"])
    link = address(base, visit.settings, visit.playhead, Staging(is_quiz=visit.staging.is_quiz))
    links, teach, export, file = st.tabs(["Link", "Teach", "Export", "Save or open"])
    with links:
        _link(link, saved)
    with teach:
        _teach(base, visit, exhibit)
    with export:
        _export(link, saved, exhibit)
    with file:
        st.download_button("Save as JSON", saved.json, f"{saved.page}.json", "application/json", on_click="ignore")
        upload("experiment", _reopen, "Open a saved experiment, from any page")
