"""What a static page can show: a view is a run at a moment, staged in some way, with the stops of its controls."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from mbrl_core.experiments.home.field_map import METHODS
from mbrl_core.experiments.home.lecture import LECTURE
from mbrl_core.experiments.saved import Saved
from mbrl_core.formats.link import UNSTAGED, Staging
from mbrl_core.player.answer import Showing
from mbrl_core.player.claims import text_of
from mbrl_core.player.topic import Topic, is_chart
from mbrl_core.settings import Settings
from mbrl_core.tape import Playhead


class View(NamedTuple):
    name: str  # by which the page's buttons ask for it
    settings: Settings
    playhead: Playhead | None = None  # by default, the run's own opening moment
    plays: bool = False
    staging: Staging = UNSTAGED
    label: str = ""  # of its button, if it stands among the presets
    words: str = ""  # Markdown of our own, on what to watch
    has_stops: bool = True
    invites: Sequence[str] = ()  # other settings than its sliders' that its words ask the reader to change


def _drawn_settings(settings: Settings, scene: str) -> list[str]:
    """The keys of the settings that a scene draws by itself, so that they need no other run. Python draws a chart."""
    fields = [each for each in dataclasses.fields(settings) if not each.compare and each.name not in ("tab", "pair")]
    return [] if is_chart(scene) else [each.metadata["kind"].key for each in fields]


def staged(showing: Showing, staging: Staging) -> dict[str, Any]:
    """The part of the player's answers that is the same at every stop."""
    answer = showing.answer(staging, None, 0, False)
    return {
        "scene": showing.scene.name,
        "link": answer["link"],
        "drawn": _drawn_settings(showing.settings, showing.scene.name),
        "answer": {key: answer[key] for key in ("sliders", "look", "panels")},
    }


def _linked_views(topic: Topic[Any]) -> Iterator[View]:
    """Those that the start page's map and lecture lead to."""
    links = {each.link: f"**{each.name}.** {text_of(each.idea)}" for each in METHODS}
    for number, (link, words) in enumerate(({each.link: text_of(each.task) for each in LECTURE} | links).items()):
        path, _, query = link.partition("?")
        settings, playhead, _, staging, _ = topic.read(dict(parse_qsl(query * (path == topic.path), True)))
        if path == topic.path and not staging.guide:
            yield View(f"link-{number}", settings, playhead, not playhead, staging, words=words, has_stops=False)


def views_of(topic: Topic[Any], added: Mapping[str, Saved], is_draft: bool) -> Sequence[View]:
    """The first is the bare page's. `added` has a lecturer's saved experiments, by their names.

    A draft has only that and the guide, with no stops.
    """
    lesson = topic.lesson
    views = [
        View(
            f"preset-{number}",
            each.settings,
            each.playhead,
            each.plays,
            label=each.name,
            words=text_of(each.watch),
            invites=each.invites,
        )
        for number, each in enumerate(lesson.presets)
    ]
    views += [
        View(f"saved-{number}", each.settings, each.playhead, not each.playhead, label=name)
        for number, (name, each) in enumerate(added.items())
        if each.page == topic.path
    ]
    views += [
        View(f"step-{step.id}-{number}", each.settings, each.playhead, each.plays, step.staging(number))
        for step in topic.guide.values()
        for number, each in enumerate(step.moments)
    ]
    if is_draft:
        return [each._replace(has_stops=False) for each in views if each is views[0] or each.staging.guide]
    views += [
        View(f"exercise-{number}", each.settings, each.playhead, not each.playhead, has_stops=False)
        for number, each in enumerate(lesson.exercises)
    ]
    if quiz := lesson.quiz:
        views.append(
            View("quiz", quiz.settings, quiz.playhead, staging=Staging(is_quiz=True), words=text_of(quiz.watch))
        )
    return [*views, *_linked_views(topic)]
