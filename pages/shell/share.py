"""The Share button's panel: a link to this moment, and every way of taking it elsewhere."""

import html
from typing import Any

import streamlit as st

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.saved import Saved, read_saved
from mbrl_core.experiments.topics import topic_of
from mbrl_core.experiments.uncertainty.own_points import OwnPoints
from mbrl_core.formats.columns import as_csv_file
from mbrl_core.formats.link import Reading, Staging, address
from mbrl_core.player.answer import Showing, offered_controls, slider_keys
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Scene, is_chart
from mbrl_core.player.visit import Visit
from mbrl_core.site.addresses import is_this_machine
from mbrl_core.site.one_file import one_file
from pages.shell import plotting
from pages.shell.app_url import page_url
from pages.shell.host import Host
from pages.shell.inputs import widgets
from pages.shell.inputs.downloads import download_button
from pages.shell.inputs.own_points import adopt_points, uploaded_points
from pages.shell.inputs.paste_or_upload import upload

LONGEST_LINK = 8000  # what nginx, Apache and most others take by default


def _copyable(text: str) -> None:
    st.code(text, None)


def _link(link: str, saved: Saved) -> None:
    st.container(key="link").code(link, None, wrap_lines=True, height=200 if len(link) > 900 else "content")
    if len(link) > LONGEST_LINK:
        st.warning(f"At {len(link):,} characters this is too long for many servers. Send the saved file instead.")
    if saved.points:
        st.warning("Your own points do not fit in a link. The saved file carries them.")
    if is_this_machine(link):
        st.caption("This address opens only on this machine. For others, host the app or export the HTML page.")
    st.caption("To embed it in a course page:")
    source = html.escape(f"{link}&embed=true")
    _copyable(f'<iframe src="{source}" title="MBRL Explorer" width="100%" height="860" allow="fullscreen"></iframe>')


def _teach(base: str, visit: Visit[Any], scene: Scene) -> None:
    def choose(keys: list[str]) -> None:
        visit.staging = visit.staging.replace(controls=keys)

    offered = offered_controls(visit.settings, scene)
    chosen = [key for key in visit.staging.controls_or(slider_keys(visit.settings, scene)) if key in offered]
    staging = visit.staging.replace(is_presented=True, controls=tuple(chosen))
    st.markdown("**Presenter mode** has large type, the picture, and only the controls that you choose.")
    binding = widgets.showing("presented-controls", chosen, choose)
    st.multiselect("Controls", offered, format_func=offered.__getitem__, placeholder="None", **binding)
    _copyable(address(base, visit.settings, visit.playhead, staging))
    st.button("Present now", type="primary", on_click=lambda: setattr(visit, "staging", staging))
    if scene.can_quiz:
        st.markdown("**An exercise link** hides each next update or choice until the student has entered it.")
        _copyable(address(base, visit.settings, visit.playhead, Staging(is_quiz=True)))


def _saved(host: Host[Any], points: OwnPoints | None) -> Saved:
    visit = host.visit
    playhead = None if is_chart(host.session.scene_of(visit.settings).name) else visit.playhead
    return Saved(host.session.topic.path or "dyna", visit.settings, playhead, points)


def _link_to(base: str, visit: Visit[Any]) -> str:
    return address(
        base, visit.settings, visit.playhead, Staging(is_quiz=visit.staging.is_quiz, guide=visit.staging.guide)
    )


def _export(base: str, host: Host[Any], scene: Scene, points: OwnPoints | None) -> None:
    """Each file is of the settings at the time of the press, which may be newer than this panel."""
    topic, visit, chart = host.session.topic, host.visit, plotting.first_shown() if is_chart(scene.name) else None
    if is_chart(scene.name) and not chart and not visit.staging.guide:
        st.caption("There is no picture to export.")
        return

    def html_page(runs: Runs) -> str:
        s, staging = visit.settings, visit.staging
        playback = (now := topic.staged_scene(s, staging)).playback(runs)
        if not (playback.recording or playback.chart):  # a chart of the visitor's own table is the page's
            playback = playback._replace(chart=chart)
        showing = Showing(topic.path, s, now, playback)
        return one_file(showing, visit.playhead, staging.is_quiz, _link_to(base, visit), runs.result)

    saved, is_waiting = _saved(host, points), bool(chart) and not host.runs.is_whole
    with st.container(horizontal=True):
        download_button(host, "HTML page", f"{saved.page}.html", html_page, disabled=is_waiting)
        st.button("Picture as PNG", key="save-picture")  # the player hears this one itself
        columns = host.brought.columns if host.brought else lambda runs: _saved(host, points).data(runs.result)
        download_button(host, "Data as CSV", f"{saved.page}.csv", lambda runs: as_csv_file(columns(runs)))
    what = "shows this chart" if is_chart(scene.name) else "plays this run"
    when = (
        "**It will be ready when the run has ended.**" if is_waiting else "A slow run is finished first." * (not chart)
    )
    st.caption(f"The HTML page is one file that {what} with no server or network. {when}")
    if not host.brought:
        st.markdown("**Copy as Python.** It prints the same numbers as the CSV.")
        st.code(saved.python(), "python", height=260)


def _reopen(content: bytes) -> None:
    saved = read_saved(content)
    reading = Reading(saved.settings, saved.playhead, [])
    st.session_state[f"host-{saved.page}"] = Host(topic_of(saved.page), Visit.from_link(reading, saved.version))
    if saved.points:
        adopt_points(saved.points)
    st.session_state["share"], st.session_state["reopened"] = False, saved.page


def follow_reopened_file(path: str) -> None:
    """A callback cannot change the page, so the next run does."""
    if (page := st.session_state.pop("reopened", path)) != path:
        st.switch_page(PAGES[page].script)


def draw_share(host: Host[Any], scene: Scene) -> None:
    visit, points = host.visit, uploaded_points() if host.session.topic.path == "uncertainty" else None
    if not is_chart(scene.name) and visit.plays:
        st.caption("Pausing…")  # the player is about to say where it stopped
        return
    base, saved = page_url(host.session.topic.path), _saved(host, points)
    if host.brought:
        st.warning(f"No link or saved file carries your {host.brought.noun}. Whoever opens one sees the sample.")
    links, teach, export, file = st.tabs(["Link", "Teach", "Export", "Save or open"])
    with links:
        _link(_link_to(base, visit), saved)
    with teach:
        _teach(base, visit, scene)
    with export:
        _export(base, host, scene, points)
    with file:
        download_button(host, "Save as JSON", f"{saved.page}.json", lambda runs: _saved(host, points).json())
        upload("experiment", _reopen, "Open a saved experiment, from any page")
