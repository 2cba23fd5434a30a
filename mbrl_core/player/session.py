"""A session turns a player's request into its answer, and knows nothing of its host.

A host hands each request to `hear`. Then, and whenever `notify` is called, it sends on what `answer` gives.
"""

import itertools
import threading
from collections.abc import Callable
from typing import Any

from mbrl_core.player.answer import Showing, packed_window
from mbrl_core.player.chart import pack_chart
from mbrl_core.player.guide.steps import Step
from mbrl_core.player.packet import pack_answer
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import CHART, Playback, Scene, Topic
from mbrl_core.player.visit import Visit
from mbrl_core.settings import Settings


class _Overtaken(Exception):
    """The settings changed during a wait, or the player went."""


class Session[S: Settings]:
    def __init__(self, topic: Topic[S], visit: Visit[S], notify: Callable[[], None]) -> None:
        self.topic, self.visit = topic, visit
        self.runs = Runs(notify, self._interrupt, topic.stored)
        self.failure: Exception | None = None  # of the run that was last asked for
        self._player = ""  # the scene of the player that is, or was last, connected
        self._connection = self._answering_for = 0  # the number of the player that is connected, or 0
        self._numbers = itertools.count(1)
        self._showing: Showing | None = None
        self._shown: Settings | None = None  # the settings for which that is up to date
        self._awaited, self._seek_shown = visit.settings, 0
        self._awaited_step = self._step()
        self._told: tuple[Any, ...] = ()
        self._chart_told = b""
        self._timeline = ""  # the scene that the playhead belongs to
        self._answering = threading.Lock()

    def scene_of(self, settings: S) -> Scene:
        """Where the run has failed, only its sliders stay, so that the viewer can ask for less."""
        scene = self.topic.staged_scene(settings, self.visit.staging)
        return Scene(CHART, [*scene.ways_out, *scene.sliders]) if self.failure else scene

    @property
    def is_behind(self) -> bool:
        """Whether the player that is connected has yet to get its picture of the latest settings."""
        settings = self.visit.settings
        is_told = self._told and self._told[0].settings is settings and self._told[0].step is self._step()
        return not is_told and self.scene_of(settings).name == self._player

    def connect(self, scene: str) -> int:
        """A player takes the place of any before it, and gets the number by which it is answered.

        Another scene has another timeline, unless a link or a preset has just said where to be.
        """
        visit = self.visit
        with visit.lock:
            if scene == self.scene_of(visit.settings).name:  # a player that is about to be removed may still connect
                if self._timeline not in ("", scene) and not visit.has_jumped:
                    visit.send_player_to(None, visit.plays)
                self._timeline = scene
            visit.settled, visit.held_run = visit.settings, ""
            self._player, self._told, self._chart_told = scene, (), b""
            number = self._connection = next(self._numbers)
        self.runs.connect(True)
        return number

    def disconnect(self) -> None:
        self._connection = 0
        self.runs.connect(False)

    def release(self) -> None:
        """For a viewer who has gone to another page. The visit can rebuild all that is let go of."""
        self.disconnect()
        self.runs.close()
        self._showing, self._told = None, ()

    def hear(self, request: Any) -> None:
        with self.visit.lock:
            self.visit.hear(request, self.topic.actions)

    def answer(self, player: int) -> bytes | None:
        """None if the player knows it all, or is not the one for this scene. It waits for the run, if need be."""
        with self._answering:
            self._answering_for = player
            while self._connection == player:
                try:
                    return self._answer()
                except _Overtaken:
                    continue
        return None

    def _step(self) -> Step | None:
        return self.topic.guide[name] if (name := self.visit.staging.guide) else None

    def _interrupt(self) -> None:
        has_moved_on = self.visit.settings is not self._awaited or self._step() is not self._awaited_step
        if has_moved_on or self._connection != self._answering_for:
            raise _Overtaken

    def _answer(self) -> bytes | None:
        visit = self.visit
        with visit.lock:
            settings = self._awaited = visit.settings
            self._awaited_step = self._step()
        is_settled, showing = settings is visit.settled, self._showing
        has_news = any(experiment is not packed_window for experiment, _ in self.runs.unseen())
        is_current = showing and self._shown is settings and showing.step is self._step()
        if not showing or not is_current or self.runs.is_settled != is_settled or has_news:
            self.runs.is_settled, self._shown = is_settled, None  # until it is whole, as the wait may be overtaken
            showing = self._showing = self._show(settings)
            self._shown = showing.settings
        if showing.scene.name != self._player:
            return None
        with visit.lock:
            self._interrupt()
            told = showing, visit.staging, visit.seek, visit.answered
            if self._told and self._told[0] is showing and self._told[1:] == told[1:]:
                return None
            recording = showing.playback.recording
            visit.playhead = visit.playhead or (recording.opening() if recording else None)
            answer = showing.answer(visit.staging, visit.playhead, visit.seek, visit.plays)
            answer |= {"visit": visit.name, "answered": visit.answered}
            step = visit.playhead and (visit.playhead.step if visit.wanted_step is None else visit.wanted_step)
            is_held, visit.has_jumped, self._seek_shown = visit.held_run == answer.get("run"), False, visit.seek
        chart = self._packed_chart(showing, answer["isLarge"])
        window = b"" if chart == self._chart_told else chart
        if recording and step is not None and not is_held:
            try:
                with self.runs.asking(is_whole=False):
                    window = self.runs.result(
                        packed_window, (recording, *recording.bounds(min(step, recording.length)))
                    )
            except _Overtaken:
                raise
            except Exception as error:
                self._showing = self._failed(showing.settings, error)
                return None
        with visit.lock:
            if self._connection != self._answering_for:
                raise _Overtaken
            self._told = told
            self._chart_told = chart or self._chart_told
            if recording and window and visit.seek == self._seek_shown:
                visit.held_run = answer["run"]
        return pack_answer(answer, window)

    def _packed_chart(self, showing: Showing, is_large: bool) -> bytes:
        """Most answers only acknowledge a request, and the chart is then the one that was last sent."""
        if self._told and self._told[0] is showing and self._told[1].is_presented == is_large:
            return self._chart_told
        return pack_chart(showing.playback.chart, is_large) if showing.playback.chart else b""

    def _show(self, settings: S) -> Showing:
        visit, before, step = self.visit, self._showing, self._step()
        forked = settings
        # A fork applies only to the run on show: no other scene, preset or file may have come between.
        if before and before.playback.fork and visit.seek == self._seek_shown and visit.playhead:
            forked = before.playback.fork(settings, visit.playhead.step)
        try:
            scene = self.topic.staged_scene(forked, visit.staging)
            with self.runs.asking():
                playback = scene.playback(self.runs)
        except _Overtaken:
            raise
        except Exception as error:  # the host shows it
            return self._failed(settings, error)
        with visit.lock:
            self._interrupt()
            if playback.settings:
                settings = self._awaited = visit.settings = visit.settled = playback.settings
                self.runs.is_settled = True
        self.failure = None
        return Showing(self.topic.path, settings, scene, playback, step)

    def _failed(self, settings: Any, error: Exception) -> Showing:
        self.failure = error
        return Showing(self.topic.path, settings, self.scene_of(settings), Playback(), self._step())
