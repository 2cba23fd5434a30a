"""Hypothesis strategies for the pages' settings."""

from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.experiments.shared.tabular.scenario import MazeText
from mbrl_core.experiments.topics import topic_of
from mbrl_core.settings import Choice, Flag, Group, Integer, Many, Number, Packed, SettingError, Text


def values_of(kind):
    match kind:
        case Integer():
            return st.integers(kind.low, kind.high)
        case Number():
            return st.floats(kind.low, kind.high)
        case Choice():
            return st.sampled_from(list(kind.options))
        case Flag():
            return st.booleans()
        case Text():
            return st.text(max_size=8)
        case Many():
            return st.lists(values_of(kind.item), max_size=3).map(tuple)
        case Packed():
            return values_of(kind.inner)
        case MazeText():
            return st.builds(mb.generate_maze, st.integers(2, 9), st.integers(2, 9))
        case Group():
            return st.tuples(*map(values_of, kind.parts))


@st.composite
def settings_of(draw, page):
    settings = type(topic_of(page).opening_settings)()
    for name, kind in settings.kinds().items():
        try:
            settings = settings.changed(**{name: draw(values_of(kind))})
        except SettingError:
            continue
    return settings
