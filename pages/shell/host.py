"""Streamlit as the player's host. The player has its own line to its session, and the page's script only lays out.

The script runs again when the browser asks it to. The host tells the browser to ask, once the page is out of date.
"""

import contextlib
import secrets
import threading
import time
import weakref
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import streamlit as st

from mbrl_core.experiments.warm_up import is_compiling
from mbrl_core.formats.columns import Columns
from mbrl_core.formats.link import version_of
from mbrl_core.player.runs import Runs, Status
from mbrl_core.player.session import Session
from mbrl_core.player.topic import Topic, is_chart
from mbrl_core.player.visit import Visit
from mbrl_core.settings import Settings
from pages.shell.turns import TURNS

_PATIENCE_SECONDS = 0.5  # how long a run of the script may go on once a drag has outdated it
_REDRAW_SECONDS = 0.3  # between two drawings of a growing result, each of which keeps the browser busy
_HEAD_START_SECONDS = 0.15  # the most that the page waits for the picture
_PAINTING_SECONDS = 0.04  # and then for the browser, where the page's many messages would overtake its unpacking
_PRESS_SECONDS = 5.0  # Streamlit can lose a press when it stops one run for another
_COMPILING = "First start: compiling the algorithms. Later starts skip this."

# A host lasts as long as its viewer's Streamlit session does. Only that viewer's browser knows its visit's name.
HOSTS: weakref.WeakValueDictionary[str, Host[Any]] = weakref.WeakValueDictionary()

FileMaker = Callable[[Runs], str | bytes]


class Brought(NamedTuple):
    """A viewer's own data, if the picture is of that and no saved experiment can carry it."""

    noun: str
    columns: Callable[[Runs], Columns]  # the numbers behind the picture


def _stop_if_replaced() -> None:
    """Any use of the session's state lets Streamlit stop this run of the script for a newer one."""
    st.session_state.get("path")


class Host[S: Settings]:
    def __init__(self, topic: Topic[S], visit: Visit[S]) -> None:
        self.token, self.visit = secrets.token_urlsafe(18), visit
        self.line: Any = None  # the socket's, while a player is connected
        self.session = Session(topic, visit, self.notify)
        self.runs = Runs(self.notify, _stop_if_replaced, topic.stored)
        self.files: dict[str, FileMaker] = {}  # on offer, by name
        self.brought: Brought | None = None
        self.presses = 0  # of download buttons, as Streamlit's callbacks have counted them
        self._heard_presses = threading.Semaphore(0)
        self.has_answered = threading.Event()  # the line has sent what the session had to say
        self.shows_playhead = False  # as the Share panel does
        self.streamed: Hashable = None  # the experiment whose chart can be drawn again without the page
        self._laid_out: tuple[Any, ...] = ()
        self._running: object = None  # the run of the script that is under way
        self._began, self._is_asked = 0.0, False
        HOSTS[self.token] = self

    @classmethod
    def of(cls, topic: Topic[S]) -> Host[S]:
        """A page that is come back to without a link is as it was left."""
        state, query, key = st.session_state, st.query_params, f"host-{topic.path}"
        is_new_page = state.get("path") != topic.path
        if is_new_page and (left := state.get(f"host-{state.get('path')}")):
            left.release()
        state["path"] = topic.path
        if (is_new_page and query) or key not in state:
            state[key] = cls(topic, Visit.from_link(topic.read(query), version_of(query)))
        host: Host[S] = state[key]
        return host

    @classmethod
    def hear_widget(cls, change: Callable[[], None]) -> None:
        """A widget's callback, which runs before the page's script."""
        host: Host[Any] = st.session_state[f"host-{st.session_state['path']}"]
        host._is_asked = True  # the script is about to run anyway
        change()
        host.send_picture()

    def release(self) -> None:
        """Its line is ended too, so a player that is still on show connects again."""
        line, self.line = self.line, None
        if line:
            line.wake()
        self.session.release()
        self.runs.connect(False)
        self.runs.close()
        self.files.clear()

    def notify(self) -> None:
        if line := self.line:
            line.wake()

    def send_picture(self) -> None:
        """Before the script lays out, which would keep the interpreter, and then the browser, from a new picture."""
        self.has_answered.clear()
        self.notify()
        if self.line and self.session.is_behind and self.has_answered.wait(_HEAD_START_SECONDS):
            time.sleep(_PAINTING_SECONDS)

    @contextlib.contextmanager
    def laying_out(self, is_whole: bool = True) -> Iterator[None]:
        """Round a run of the script, or of a chart's fragment."""
        if self._running and not is_whole:
            yield
        else:
            with TURNS.running_script():
                # A run that was replaced in the queue would otherwise ask for another, and so replace its successor.
                _stop_if_replaced()
                with self._run_of_script(is_whole):
                    yield

    @contextlib.contextmanager
    def _run_of_script(self, is_whole: bool) -> Iterator[None]:
        run = self._running = object()
        presses, self.presses = self.presses, 0
        if presses:
            self._heard_presses.release(presses)
        self._began, self._is_asked = time.monotonic(), False
        if is_whole:
            self._laid_out, self.streamed, self.brought = self._layout(), None, None
        try:
            with self.runs.asking(is_whole):
                yield
        finally:
            if self._running is run:
                self._running = None
            self.notify()

    def _layout(self) -> tuple[Any, ...]:
        """All that the script reads of the visit. A picture that is a chart follows a drag, and the rest waits."""
        visit = self.visit
        scene = self.session.scene_of(visit.settings).name
        settings = visit.settings if is_chart(scene) else visit.settled
        page = vars(settings), scene, visit.staging, visit.wants_charts, [*visit.problems], str(self.session.failure)
        return page, (visit.playhead, visit.plays)

    def outdated(self) -> str | None:
        """What the browser should have drawn again: "page", "chart" or nothing."""
        if self._is_asked or not self._laid_out:
            return None
        (page, playhead), unseen = self._layout(), self.runs.unseen()
        has_changed = page != self._laid_out[0] or (self.shows_playhead and playhead != self._laid_out[1])
        if is_chart(page[1]) and self.session.is_behind:
            return None  # the line asks again once it has sent the chart, which a layout would hold up
        if self._running:
            is_overdue = time.monotonic() > self._began + _PATIENCE_SECONDS
            part = "page" if has_changed and is_overdue else None
        elif not has_changed and self.runs.status() and time.monotonic() < self._began + _REDRAW_SECONDS:
            part = None  # its job is still going, so there will be more news
        else:
            is_chart_alone = unseen == [(self.streamed, 1)]  # an exercise or a claim may ask for it too, later
            part = "chart" if is_chart_alone and not has_changed else "page" if has_changed or unseen else None
        return part

    def can_wait(self) -> bool:
        """Whether the player has the picture, and only the charts below it have to catch up."""
        (_, scene, *rest), _ = self._layout()
        return not is_chart(scene) and not self.shows_playhead and (scene, *rest) == self._laid_out[0][1:]

    def note_asked(self) -> None:
        """The browser is told only once."""
        self._is_asked = True

    def wait_for_press(self) -> None:
        """A press reaches the line first. Once Streamlit has had it too, it has had every change made before it."""
        self._heard_presses.acquire(timeout=_PRESS_SECONDS)

    def ask_again(self) -> None:
        """What an earlier player was told may never have reached Streamlit."""
        self._is_asked = False

    def status(self) -> Status | None:
        status = self.session.runs.status() or self.runs.status()
        return Status(_COMPILING, 0.0) if is_compiling() and not (status and status.share) else status
