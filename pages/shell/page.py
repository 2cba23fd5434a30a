"""The frame round every page: its title, presets, notices, settings, player, exercises and Share button."""

import functools
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, Generic, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.experiments.contents import HOME, PAGES
from mbrl_core.experiments.saved import Saved
from mbrl_core.formats.link import S, Staging, read_link, version_of, write_link
from mbrl_core.player.claims import text_of
from mbrl_core.player.glossary import glossary_for
from mbrl_core.player.lesson import Lesson, Preset
from mbrl_core.player.offline import animation_page, chart_page
from mbrl_core.player.visit import NO_PLAYER, Visit
from mbrl_core.runtime.chunks import Experiment, R
from mbrl_core.settings import Choice, Refusal, Settings
from mbrl_core.tape import Recording
from pages.shell import runner
from pages.shell.charts import figures as charts
from pages.shell.exercises import draw_exercises
from pages.shell.explaining import explained
from pages.shell.field import idea_of
from pages.shell.inputs import widgets
from pages.shell.inputs.own_points import uploaded_points
from pages.shell.other_seeds import exceptions_to
from pages.shell.player import Showing, mount_player
from pages.shell.share import Exhibit, draw_share, follow_reopened_file
from pages.shell.text import as_text

_ICON = str(Path(__file__).with_name("icon.svg"))
_STYLE, _PRESENTER_STYLE = (
    f"<style>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</style>"
    for name in ("shell.css", "presenter.css")
)
_NOTHING = Exhibit([])


class _PictureDrawn(Exception):
    """Presenter mode shows nothing below the picture."""


class Page(Generic[S]):
    """`actions` are what the player may ask for besides a new value."""

    def __init__(self, path: str, lesson: Lesson[S], actions: dict[str, Callable[..., S]] | None = None) -> None:
        self.path, self.topic, self.lesson = path, PAGES.get(path, HOME), lesson
        st.set_page_config(f"{self.topic.title} · MBRL Explorer" if path else "MBRL Explorer", _ICON, "wide")
        follow_reopened_file(path)
        self.visit = self._arrive()
        self.visit.hear(st.session_state.get(self.visit.player, {}).get("request"), actions or {})
        self.is_presented = st.session_state["is-presented"] = self.visit.staging.is_presented
        self._exhibit = _NOTHING
        self._preset: Preset[S] | None = None
        st.html(_STYLE + _PRESENTER_STYLE * self.is_presented)

    def _arrive(self) -> Visit[S]:
        """A page that is come back to without a link is as it was left."""
        state, query = st.session_state, st.query_params
        is_new_page, state["path"] = state.get("path") != self.path, self.path
        if (is_new_page and query) or f"visit-{self.path}" not in state:
            reading = read_link(self.lesson.presets[0].settings, query)
            state[f"visit-{self.path}"] = Visit.from_link(reading, version_of(query))
        visit: Visit[S] = state[f"visit-{self.path}"]
        if is_new_page:
            visit.player = NO_PLAYER
        if state.get("edition") != visit.edition:
            state["edition"] = visit.edition
            runner.leave_all()  # an earlier result would stay up under labels that are not its own
        return visit

    @property
    def settings(self) -> S:
        return self.visit.settings

    @property
    def settled(self) -> S:
        return self.visit.settled

    def draw(self, view: Callable[[], None], more_settings: Callable[[], None] | None, *sliders: str) -> None:
        """The whole page. `sliders` stay on show if the view is refused, so that the viewer can ask for less."""
        # A panel is drawn only while it is open, so that a slider does not wait for widgets that nobody sees.
        more, exercises, share = self._heading(has_more=bool(more_settings))
        is_open = bool(more and more.open)
        was_open, st.session_state["more-was-open"] = st.session_state.get("more-was-open"), is_open

        def fill_panel() -> None:
            with more:
                cast(Callable[[], None], more_settings)()

        if is_open and not was_open:
            fill_panel()
        try:
            view()
        except Refusal as refusal:
            if self._exhibit is _NOTHING:
                self.play("plot", sliders)
            st.info(str(refusal))
        except _PictureDrawn:
            pass
        if is_open and was_open:  # it is on show already, so the picture has gone first
            fill_panel()
        if exercises and exercises.open:
            with exercises:
                draw_exercises(self.path, self.lesson, self.visit)
        if share and share.open:
            with share:
                self._share()
        if self._preset:
            with st.container(key="unseen-checks"):
                for line in exceptions_to(self._preset, self.settings):
                    self._notices.info(line, icon=":material/casino:")

    def _heading(self, has_more: bool) -> tuple[Any, Any, Any]:
        more = exercises = share = None
        panel = functools.partial(st.popover, on_change="rerun")
        words = idea_of(self.path, self.lesson.presets[0].settings, self.settings) or self.topic.summary
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(self.topic.question if self.is_presented else self.topic.title, anchor=False, width="content")
            if self.is_presented:
                st.space("stretch")
                st.button("Leave presenter mode", on_click=self._leave_presenter_mode, type="tertiary")
            else:
                if len(self.lesson.presets) > 1 and (active := self._choose_preset()):
                    self._preset, words = active, text_of(active.watch)
                more = panel("More settings", icon=":material/tune:", key=f"more-{self.path}") if has_more else None
                with st.container(horizontal=True, key="actions", width="content", gap="xsmall"):
                    st.button("Tour", key="tour", icon=":material/explore:")  # the player hears this one itself
                    if self.lesson.exercises:
                        exercises = panel("Exercises", icon=":material/quiz:", key="exercises")
                    share = panel("Share", icon=":material/share:", key="share")
        with st.container(key="lead"):
            st.markdown(explained(f"**{self.topic.question}** {words}"), unsafe_allow_html=True)
        # Reserved, since an element that appears above the player would restart it.
        notices = self._notices = st.container(key="notices")
        with st.container(key="status"):
            # Two, since the browser fails if a wait replaces the place that a live run is still writing to.
            self._status, self._live_status = st.empty(), st.empty()
        with st.container(key="compiling"):
            runner.tell_of_compiling()
        if self.visit.problems:
            lines = [f"{problem.summary}: {as_text(problem.detail)}" for problem in self.visit.problems[:12]]
            notices.warning("  \n".join(lines), icon=":material/warning:")
        if self.visit.upgrade_notice:
            notices.info(self.visit.upgrade_notice, icon=":material/history:")
        charts.begin_page()
        runner.begin_page()
        return more, exercises, share

    def _leave_presenter_mode(self) -> None:
        self.visit.staging = self.visit.staging.replace(is_presented=False)
        st.session_state["share"] = False

    def _choose_preset(self) -> Preset[S] | None:
        by_name = {preset.name: preset for preset in self.lesson.presets}
        active = next((each for each in by_name.values() if each.is_on_show(self.settings)), None)

        def choose(name: str) -> None:
            self.visit.jump(by_name[name].settings, by_name[name].playhead, by_name[name].plays)
            self.visit.staging = Staging()

        pills = functools.partial(
            st.pills, "Presets", by_name, label_visibility="collapsed", width="stretch", wrap=False
        )
        with st.container(key="preset"):
            widgets.lasting(f"pills-{self.path}", active and active.name, choose, pills)
        return active

    def _share(self) -> None:
        points = uploaded_points() if self.path == "uncertainty" else None
        exhibit, playhead = self._exhibit, self.visit.playhead if self._exhibit.is_animated else None
        if not exhibit.is_animated and (chart := charts.first_shown()):
            exhibit = exhibit._replace(
                html=functools.partial(chart_page, self.topic, chart), is_whole=runner.is_whole()
            )
        draw_share(Saved(self.path or "dyna", self.settings, playhead, points), self.visit, exhibit)

    def play(
        self,
        scene: str,
        sliders: Sequence[str],
        recording: Recording | None = None,
        variant: str = "",
        **stops: Sequence[float],
    ) -> None:
        """Show the main sliders and, given a recording, its scene and transport bar. `stops` replace a slider's own.

        `variant` must change with anything but the settings that changes the recording.
        """
        keys = [self.settings.kinds()[name].key for name in sliders]
        st.session_state["main-sliders"] = sliders
        showing = Showing(self.path, scene, self.settings, keys, recording, variant, stops)
        mount_player(showing, self.visit, self.lesson.tour, self._status)
        moment = self.visit.playhead, self.visit.staging.is_quiz
        offline = functools.partial(animation_page, self.topic, showing, *moment) if recording else None
        self._exhibit = Exhibit(keys, offline, bool(recording), scene in ("dyna", "search"), runner.is_whole())
        charts.hold_back(bool(recording) and not self.visit.wants_charts)
        if recording and self.is_presented:
            raise _PictureDrawn

    def so_far(self, experiment: Experiment[R], settings: Hashable) -> tuple[R, bool]:
        """For a picture that grows as the experiment goes on. Also says whether that has ended."""
        return runner.so_far(experiment, settings, self._live_status)

    def wait_for(self, experiment: Experiment[R], settings: Hashable) -> R:
        """For what the page cannot be drawn without. The picture before it stays up meanwhile."""
        return runner.wait_for(experiment, settings, self._status)

    def control(self, *names: str) -> None:
        """Those that are main sliders just now are left out."""
        for name in names:
            if name not in st.session_state.get("main-sliders", ()):
                widgets.control(self.visit, name)

    def buttons(self, name: str) -> None:
        """A choice with all its options in sight."""
        kind = cast(Choice, self.settings.kinds()[name])
        binding = widgets.bound(self.visit, name)
        st.segmented_control(kind.label, kind.options, format_func=kind.options.__getitem__, required=True, **binding)

    def tab(self) -> DeltaGenerator:
        """Tabs for the settings' `tab`. Returns the open one."""
        options = cast(Choice, self.settings.kinds()["tab"]).options
        keys, labels, current = list(options), list(options.values()), self.settings.texts()["tab"]

        def choose(label: str) -> None:
            self.visit.set(tab=keys[labels.index(label)])

        with st.container(key="tabs"):
            tabs = widgets.lasting(f"tabs-{self.path}", options[current], choose, functools.partial(st.tabs, labels))
        return tabs[keys.index(current)]

    def picture_and_side(self, *widths: int) -> tuple[DeltaGenerator, DeltaGenerator]:
        """For a page whose picture is a chart."""
        if self.is_presented:
            return st.container(), st.container(key="unseen-side")
        picture, side = st.columns(widths, gap="large")
        return picture, side

    def notes(self, heading: str = "What to notice") -> None:
        """The lesson's prose, glossary and sources."""
        if self.is_presented:
            return
        st.header(heading, anchor=False)
        bullets = "\n".join(f"- {text_of(note)}" for note in self.lesson.notes)
        st.markdown(explained(bullets), unsafe_allow_html=True)
        st.caption("  \n".join(self.lesson.sources))
        if (glossary := st.expander("Glossary", key="glossary", on_change="rerun")).open:
            symbols, terms = glossary_for(self.path)
            glossary.markdown("  \n".join(f"**{name}** {meaning}" for name, meaning in (symbols | terms).items()))

    def link_to(self, path: str, label: str, base: type[Settings], *keys: str) -> None:
        """Open another page with the settings that the two share: those of a base class, and any with these keys."""
        query = write_link(self.settings.as_only(base)) | {key: self.settings.texts()[key] for key in keys}
        st.page_link(PAGES[path].script, label=label, query_params=query)
