"""The frame round every page: its title, presets, notices, settings and player."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbrl_core.settings import Choice, Settings
from mbrl_core.tape import Playhead, Recording
from pages.ui import runner, widgets
from pages.ui.contents import PAGES
from pages.ui.link import S, read_link, write_link
from pages.ui.player import mount_player
from pages.ui.runner import Experiment, R
from pages.ui.visit import NO_PLAYER, Visit

_STYLE = f"<style>{Path(__file__).with_name('shell.css').read_text(encoding='utf-8')}</style>"
_ICON = str(Path(__file__).with_name("icon.svg"))


@dataclass(frozen=True)
class Preset(Generic[S]):
    name: str
    watch: str  # its question, and what to look at
    settings: S
    playhead: Playhead | None = None  # by default, the run's own opening moment
    plays: bool = True


def start_page(path: str, title: str) -> bool:
    """Returns whether the viewer has just arrived."""
    st.set_page_config(page_title=title, page_icon=_ICON, layout="wide")
    st.html(_STYLE)
    arrived = st.session_state.get("path") != path
    st.session_state["path"] = path
    return arrived


def as_text(text: str) -> str:
    """Markdown that shows a visitor's words as they are: no links, images or emoji."""
    one_line = re.sub(r"[`\s]+", " ", text)[:240]
    return f"` {one_line} `"


class Page(Generic[S]):
    """The first preset is the default view. `actions` are what the player may ask for besides a new value."""

    def __init__(
        self, path: str, presets: Sequence[Preset[S]], actions: dict[str, Callable[..., S]] | None = None
    ) -> None:
        topic = PAGES[path]
        arrived = start_page(path, f"{topic.title} · MBRL Explorer")
        if (arrived and st.query_params) or f"visit-{path}" not in st.session_state:
            st.session_state[f"visit-{path}"] = Visit.from_link(read_link(presets[0].settings, st.query_params))
        self.visit: Visit[S] = st.session_state[f"visit-{path}"]
        if arrived:
            self.visit.player = NO_PLAYER
        self.visit.hear(st.session_state.get(self.visit.player, {}).get("request"), actions or {})

        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.title(topic.title, anchor=False, width="content")
            active = self._choose_preset(presets)
            self._more = st.popover("More settings", icon=":material/tune:", key=f"more-{path}", on_change="rerun")
        st.markdown(f"**{topic.question}** {active.watch if active else topic.summary}")
        # Reserved, since an element that appears above the player would restart it.
        self._notices = st.container(key="notices")
        self._status = st.container(key="status").empty()
        if self.visit.problems:
            lines = [f"{problem.summary}: {as_text(problem.detail)}" for problem in self.visit.problems[:12]]
            self._notices.warning("  \n".join(lines), icon=":material/warning:")

    @property
    def settings(self) -> S:
        return self.visit.settings

    @property
    def settled(self) -> S:
        return self.visit.settled

    def _choose_preset(self, presets: Sequence[Preset[S]]) -> Preset[S] | None:
        by_name = {preset.name: preset for preset in presets}
        on_show = self.settings, getattr(self.settings, "tab", "")  # equality ignores views, but a tab is another topic
        active = next((each for each in presets if (each.settings, getattr(each.settings, "tab", "")) == on_show), None)

        def choose() -> None:
            # Pressing the active preset clears the widget, and means "start it again".
            if preset := by_name.get(st.session_state["preset"], active):
                self.visit.jump(preset.settings, preset.playhead, preset.plays)

        st.session_state["preset"] = active and active.name
        st.pills("Presets", by_name, key="preset", on_change=choose, label_visibility="collapsed", width="stretch")
        return active

    def play(
        self,
        scene: str,
        sliders: Sequence[str],
        recording: Recording | None = None,
        variant: str = "",
        **stops: Sequence[float],
    ) -> None:
        """Show the main sliders and, given a recording, its scene and transport bar. `stops` replace a slider's own."""
        mount_player(scene, self.visit, sliders, recording, variant, stops)

    def so_far(self, experiment: Experiment[R], settings: Hashable) -> tuple[R, bool]:
        """For a picture that grows as the experiment goes on. Also says whether that has ended."""
        return runner.so_far(experiment, settings, self._status)

    def wait_for(self, experiment: Experiment[R], settings: Hashable) -> R:
        """For what the page cannot be drawn without. The picture before it stays up meanwhile."""
        return runner.wait_for(experiment, settings, self._status)

    def control(self, *names: str) -> None:
        for name in names:
            widgets.control(self.visit, name)

    def buttons(self, name: str) -> None:
        """A choice with all its options in sight."""
        kind = cast(Choice, self.settings.kinds()[name])
        binding = widgets.bound(self.visit, name)
        st.segmented_control(kind.label, kind.options, format_func=kind.options.__getitem__, required=True, **binding)

    def more_settings(self, draw: Callable[[], None]) -> None:
        """Drawn only while it is open, so that a slider does not wait for widgets that nobody sees."""
        if self._more.open:
            with self._more:
                draw()

    def tab(self, name: str) -> DeltaGenerator:
        """Tabs for a choice's options. Returns the open one."""
        options = cast(Choice, self.settings.kinds()[name]).options
        keys, labels, current = list(options), list(options.values()), getattr(self.settings, name)
        binding = widgets.showing(
            "tab", options[current], lambda label: self.visit.set(**{name: keys[labels.index(label)]})
        )
        return st.container(key="tabs").tabs(labels, **binding)[keys.index(current)]

    def link_to(self, path: str, label: str, base: type[Settings]) -> None:
        """Open another page with the settings that the two share."""
        st.page_link(PAGES[path].script, label=label, query_params=write_link(self.settings.as_only(base)))
