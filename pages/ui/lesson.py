"""What a page teaches with. pages/lessons/ has one of these for each page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from mbrl_core.chunks import Experiment
from mbrl_core.tape import Playhead
from pages.ui.link import S


@dataclass(frozen=True)
class Preset(Generic[S]):
    name: str
    watch: str  # its question, and what to look at
    settings: S
    playhead: Playhead | None = None  # by default, the run's own opening moment
    plays: bool = True


class Card(NamedTuple):
    """One stop of the tour. It is left out while its control is not on show."""

    target: str  # a CSS selector, in the page or the player
    title: str
    words: str


PICTURE, TRANSPORT, STORY, BOX, PANEL = ".stage", ".transport", ".story", ".algorithm", ".card.grows"
CHART, PRESETS, TABS = ".js-plotly-plot", ".st-key-preset", ".st-key-tabs [role=tablist]"
TRY_NEXT = Card(
    ".st-key-actions",
    "Now predict",
    "Exercises asks three questions that the run itself answers. Share gives a link to this exact moment.",
)


def control(key: str) -> str:
    """The player's slider, menu or button for the setting with this key."""
    return f'[data-key="{key}"]'


class Verdict(NamedTuple):
    option: int
    evidence: str  # with the run's own numbers


@dataclass(frozen=True)
class Exercise(Generic[S]):
    """No answer is written down. `judge` reads it off the experiment's result, or gives None if it cannot yet."""

    question: str
    options: Sequence[str]
    settings: S
    experiment: Experiment[Any]
    judge: Callable[[Any], Verdict | None]
    playhead: Playhead | None = None
    argument: Callable[[S], Hashable] = lambda settings: settings  # what the experiment takes


@dataclass(frozen=True)
class Lesson(Generic[S]):
    presets: Sequence[Preset[S]]  # the first is the default view
    tour: Sequence[Card]
    exercises: Sequence[Exercise[S]]
    notes: str  # Markdown
    sources: Sequence[str]
    quiz: Preset[S] | None = None  # a good moment for hiding each next step until the student has entered it
