"""What a page's script lays out with: the frame, the player, controls, charts that grow, and downloads."""

import functools
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.experiments.contents import HOME, PAGES, grouped
from mbrl_core.formats.link import write_link
from mbrl_core.player.claims import text_of
from mbrl_core.player.figure import Growing
from mbrl_core.player.glossary import explained, glossary_for
from mbrl_core.player.runs import QUICK_SECONDS
from mbrl_core.player.topic import Topic, is_chart
from mbrl_core.runtime.chunks import Experiment
from mbrl_core.runtime.user_code import UserCodeError, for_visitors
from mbrl_core.settings import Choice, Refusal, Settings
from pages.shell import component, plotting
from pages.shell.exercises import draw_exercises
from pages.shell.guided import draw_guide, hear_guide
from pages.shell.heading import draw_heading
from pages.shell.host import Host
from pages.shell.inputs import widgets
from pages.shell.other_seeds import exceptions_to
from pages.shell.share import draw_share, follow_reopened_file
from pages.shell.turns import TURNS

BEFORE = "Still running. Before the change: "

_ASSETS = Path(__file__).with_name("assets")
_ICON = str(_ASSETS / "icon.svg")
_STYLE, _PRESENTER_STYLE = (
    "".join(f"<style>{(_ASSETS / name).read_text(encoding='utf-8')}</style>" for name in names)
    for names in (["shell.css", "widgets.css"], ["presenter.css"])
)
_CROWDED_SECONDS = 0.5  # in place of QUICK_SECONDS on a busy server, where a second drawing would slow everyone


def _layout_choices() -> dict[str, object]:
    """The open panels, tabs and presets. Their widgets have no callback, so only a run of the whole page hears them."""
    state, prefixes = st.session_state, ("more-", "exercises", "share", "glossary", "tabs-", "pills-")
    return {key: state[key] for key in map(str, state) if key.startswith(prefixes) and state[key]}


def _group_mark(path: str) -> str:
    """Streamlit marks the current page within its menu, but not the menu itself. The start page's link comes first."""
    return "".join(
        f'<style>[data-testid="stTopNav"] > :nth-child({place}) {{ --is-current: 1; }}</style>'
        for place, pages in enumerate(grouped().values(), start=2)
        if PAGES.get(path) in pages
    )


def _show_refusal(refusal: Refusal) -> None:
    if isinstance(refusal, UserCodeError):  # it quotes a position, which must not be read as Markdown
        st.code(for_visitors(refusal), language=None, wrap_lines=True)
    else:
        st.info(str(refusal))


class _PictureDrawn(Exception):
    """Presenter mode shows nothing below the picture."""


class Page[S: Settings]:
    """The player may change the visit while the script runs, so `settings` and `settled` are as its run began."""

    settings: S
    settled: S

    def __init__(self, topic: Topic[S]) -> None:
        title = PAGES.get(topic.path, HOME).title
        st.set_page_config(f"{title} · MBRL Explorer" if topic.path else "MBRL Explorer", _ICON, "wide")
        follow_reopened_file(topic.path)
        self.topic, self.host = topic, Host.of(topic)
        self.visit, self.runs = self.host.visit, self.host.runs

    def draw(self, view: Callable[[], None], more_settings: Callable[[], None] | None = None) -> None:
        """The whole page."""
        visit, state = self.visit, st.session_state
        widgets.hear_lasting()
        hear_guide(self.topic, visit)
        with self.host.laying_out():
            state["edition"] = visit.edition
            self.settings, self.settled, self._failure = visit.settings, visit.settled, self.host.session.failure
            self.scene = self.host.session.scene_of(self.settings)
            self.is_presented = state["is-presented"] = visit.staging.is_presented
            self.step = visit.staging.guide
            self.host.send_picture()  # a preset or a widget may have changed the picture
            st.html(_STYLE + _PRESENTER_STYLE * self.is_presented + _group_mark(self.topic.path))
            heading = draw_heading(self.topic, visit, self.settings, bool(more_settings))
            plotting.begin_page()
            # A panel is drawn only while it is open, so that a slider does not wait for widgets that nobody sees.
            if more_settings and heading.more and heading.more.open:
                with heading.more:
                    more_settings()
            self.host.shows_playhead = bool(heading.share and heading.share.open)
            try:
                self._draw_guided() if self.step else view()
            except Refusal as refusal:
                _show_refusal(refusal)
            except _PictureDrawn:
                pass
            if heading.exercises and heading.exercises.open:
                with heading.exercises:
                    draw_exercises(self.topic, visit, self.runs)
            if self.host.shows_playhead:
                with heading.share:
                    draw_share(self.host, self.scene)
            for line in exceptions_to(heading.preset, self.settings, self.runs) if heading.preset else ():
                heading.notices.info(line, icon=":material/casino:")

    def _draw_guided(self) -> None:
        with st.container(horizontal=True, key="guided"):
            draw_guide(self.topic, self.step)
            with st.container(key="guide-picture"):
                self.play()

    def play(self) -> None:
        """Show the main sliders and, unless the picture is a chart, the scene and its transport bar."""
        path, name = self.topic.path, self.scene.name
        key = f"player-{path}-{name}{'-guided' * bool(self.step)}"
        facts = {"token": self.host.token, "scene": name, "glossary": glossary_for(path), "isGuided": bool(self.step)}
        component.mount(name, key, facts, on_outdated_change=lambda: None)
        if self._failure:
            raise self._failure.with_traceback(None) if isinstance(self._failure, Refusal) else self._failure
        plotting.hold_back(not is_chart(name) and not self.visit.wants_charts)
        if not is_chart(name) and self.is_presented:
            raise _PictureDrawn

    def stream[R](self, experiment: Experiment[R], settings: Hashable, draw: Callable[[R, str], None]) -> None:
        """Draw the experiment's result as it grows. Until it has one, the viewer's previous result stays up.

        `draw` also gets the words with which its caption should begin. A page has at most one such chart.
        """
        host, state, key = self.host, st.session_state, f"streamed-{experiment.__name__}"
        host.streamed, is_first, laid_out = experiment, [True], _layout_choices()
        patience = _CROWDED_SECONDS if TURNS.is_crowded else QUICK_SECONDS

        @st.fragment
        def show() -> None:
            # The browser sends what happens in one instant as one rerun, so a click can arrive as this chart's.
            if not is_first[0] and _layout_choices() != laid_out:
                st.rerun()
            with host.laying_out(is_whole=False):
                component.mount_chart_trigger()
                edition, shown = state.get(key, (None, None))
                try:
                    result, is_last = self.runs.within(patience * is_first[0], experiment, settings)
                except Refusal as refusal:
                    _show_refusal(refusal)
                    return
                if is_last and not is_first[0] and host.shows_playhead:
                    st.rerun()  # Share now has the whole chart to offer
                is_first[0] = False
                # After a preset, an earlier result would stand under labels that are not its own.
                shown = result or (shown if edition == self.visit.edition else None)
                state[key] = self.visit.edition, shown
                if shown is not None:
                    draw(shown, "" if is_last else "Still running. So far: " if result else BEFORE)

        show()

    def figure(self, key: str) -> None:
        """One of the topic's figures under its title, if these settings have it."""
        # Beside a chart the page is laid out during a drag, and not again when the drag ends.
        settings = self.settings if is_chart(self.scene.name) else self.settled
        if not (figure := self.topic.figures(settings).get(key)):
            return
        if figure.title:
            st.header(figure.title, anchor=False)
        if isinstance(growing := figure.chart, Growing):
            self.stream(growing.experiment, growing.argument, lambda *news: plotting.show(growing.draw(*news)))
        else:
            plotting.show(figure.chart(self.runs))

    def control(self, *names: str) -> None:
        """Those that are main sliders just now are left out."""
        for name in names:
            if name not in self.scene.sliders:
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
            draw = functools.partial(st.tabs, labels, on_change="rerun")
            return widgets.lasting(f"tabs-{self.topic.path}", options[current], choose, draw)[keys.index(current)]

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
        bullets = "\n".join(f"- {text_of(note)}" for note in self.topic.lesson.notes)
        st.markdown(explained(bullets, set()), unsafe_allow_html=True)
        st.caption("  \n".join(self.topic.lesson.sources))
        if (glossary := st.expander("Glossary", key="glossary", on_change="rerun")).open:
            symbols, terms = glossary_for(self.topic.path)
            glossary.markdown("  \n".join(f"**{name}** {meaning}" for name, meaning in (symbols | terms).items()))

    def figures_in_a_row(self, keys: list[str]) -> None:
        for key, column in zip(keys, st.columns(len(keys), gap="large") if keys else [], strict=True):
            with column:
                self.figure(key)

    def figures_and_notes(self) -> None:
        """All the figures that these settings have, with the notes beside them."""
        charts, prose = st.columns([3, 2], gap="large")
        with charts:
            for key in self.topic.figures(self.settled):
                self.figure(key)
        with prose:
            self.notes()

    def link_to(self, path: str, label: str, base: type[Settings], *keys: str) -> None:
        """Open another page with the settings that the two share: those of a base class, and any with these keys."""
        query = write_link(self.settings.as_only(base)) | {key: self.settings.texts()[key] for key in keys}
        st.page_link(PAGES[path].script, label=label, query_params=query)
