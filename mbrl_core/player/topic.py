"""A topic says, once and for every host, how its settings become a run, a scene, sliders and exported numbers."""

import contextlib
import functools
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mbrl_core.formats.columns import Columns
from mbrl_core.formats.link import Problem, Reading, Staging, read_link
from mbrl_core.player.chart import Chart
from mbrl_core.player.figure import Figure, Growing
from mbrl_core.player.guide.notation import guide_file
from mbrl_core.player.guide.steps import FIRST, Step, read_guide
from mbrl_core.player.lesson import Lesson
from mbrl_core.player.runs import FileNames, Runs
from mbrl_core.runtime.chunks import Experiment
from mbrl_core.settings import Refusal, Settings
from mbrl_core.tape import Recording

CHART = "plot"  # the scene of a picture that is a chart


def is_chart(scene: str) -> bool:
    """A topic's own scene counts too, if it only adds to chart_scene.js and its name ends likewise."""
    return scene.endswith(CHART)


class Playback(NamedTuple):
    """What a scene plays."""

    recording: Recording | None = None
    variant: str = ""  # must change with anything but the settings that changes the recording
    stops: Mapping[str, Sequence[float]] = {}  # by setting, in place of its slider's own
    settings: Any = None  # if the run has added to them, as a search does by playing a move
    fork: Callable[[Any, int], Any] | None = None  # gives new settings as they apply from a step of this run
    chart: Chart | None = None  # of a chart's scene; without one, the last stays up


class Scene(NamedTuple):
    """Naming it is quick, so that a host can lay it out at once. Only `playback` waits for the run."""

    name: str  # of its script
    sliders: Sequence[str]
    playback: Callable[[Runs], Playback] = lambda runs: Playback()
    can_quiz: bool = False
    ways_out: Sequence[str] = ()  # settings that stay with the sliders when the run fails


@dataclass(frozen=True)
class Topic[S: Settings]:
    path: str
    lesson: Lesson[S]
    scene: Callable[[S], Scene]
    data: Callable[..., Columns]  # the numbers behind the picture, from the settings and a finisher
    actions: Mapping[str, Callable[..., S]] = field(default_factory=dict)  # what the player may ask for, by name
    # The experiments that can take long, each with what makes its argument from the settings.
    slow: Mapping[Experiment[Any], Callable[[S], Hashable]] = field(default_factory=dict)
    figures: Callable[[S], Mapping[str, Figure]] = lambda settings: {}  # by the key that a guide's step names

    @functools.cached_property
    def guide(self) -> Mapping[str, Step]:
        """Its steps, by id. The start page has none."""
        if not self.path:
            return {}
        return read_guide(guide_file(self.path).read_text(encoding="utf-8-sig"), self.path, self.lesson.presets)

    def read(self, query: Mapping[str, str]) -> Reading[S]:
        """A link to a guide's step means that step's settings, wherever it names no others."""
        if not (name := query.get("guide")):
            return read_link(self.opening_settings, query)
        if not (step := self.guide.get(name) or next(iter(self.guide.values()), None)):
            return read_link(self.opening_settings, {**query, "guide": ""})
        reading = read_link(step.moments[0].settings, {**query, "guide": step.id})
        if name not in (step.id, FIRST):
            reading.problems.append(Problem("The guide has no such step, so it opens at its first", name))
        if "at" in query or reading.settings != step.moments[0].settings:
            return reading
        _, playhead, plays, is_quiz = step.moments[0]
        staging = reading.staging.replace(is_quiz=is_quiz or reading.staging.is_quiz)
        return reading._replace(playhead=playhead, staging=staging, plays=plays)

    def staged_scene(self, settings: S, staging: Staging) -> Scene:
        """A guide's step may show one of the page's figures in place of its picture."""
        scene, step = self.scene(settings), self.guide.get(staging.guide) if staging.guide else None
        if not step or not (figure := self.figures(settings).get(step.figure)):
            return scene
        charted = _figure_scene(figure, scene.sliders)
        if not step.controls:
            return charted
        # Only the picture's own playback knows where its sliders can stop.
        return charted._replace(playback=lambda runs: charted.playback(runs)._replace(stops=scene.playback(runs).stops))

    @functools.cached_property
    def stored(self) -> FileNames:
        """The slow results that every class asks for, which are those of the presets, exercises and guide."""
        shipped = [each.settings for each in self.lesson.presets] + [each.settings for each in self.lesson.exercises]
        shipped += [each.settings for step in self.guide.values() for each in step.moments] if self.slow else []
        return {
            (experiment, argument(settings)): f"{self.path}-{experiment.__name__}-{settings.digest()}"
            for experiment, argument in self.slow.items()
            for settings in shipped
        }

    @property
    def opening_settings(self) -> S:
        return self.lesson.presets[0].settings


def unchanged[S: Settings](settings: S) -> S:
    """For an experiment that takes the settings themselves."""
    return settings


def chart_scene[R](
    sliders: Sequence[str],
    experiment: Experiment[R],
    argument: Hashable,
    chart_of: Callable[[R], Chart],
    stops: Mapping[str, Sequence[float]] | None = None,
) -> Scene:
    """A chart of an experiment's result, as it grows. A refusal is left to the page, which keeps its own controls."""

    def playback(runs: Runs) -> Playback:
        with contextlib.suppress(Refusal):
            if (result := runs.soon(experiment, argument)) is not None:
                return Playback(stops=stops or {}, chart=chart_of(result))
        return Playback(stops=stops or {})

    return Scene(CHART, sliders, playback)


def _figure_scene(figure: Figure, sliders: Sequence[str]) -> Scene:
    if isinstance(growing := figure.chart, Growing):
        draw = growing.draw
        return chart_scene(sliders, growing.experiment, growing.argument, lambda result: draw(result, ""))
    return Scene(CHART, sliders, lambda runs: Playback(chart=figure.chart(runs)))
