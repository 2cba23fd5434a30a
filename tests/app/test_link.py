from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.experiments.alphazero_settings import AlphaZeroSettings
from mbrl_core.experiments.compare_run import CompareSettings
from mbrl_core.experiments.control_settings import ControlSettings
from mbrl_core.experiments.dyna_run import DynaSettings
from mbrl_core.experiments.ensemble_fit import EnsembleSettings
from mbrl_core.experiments.latent_settings import LatentSettings
from mbrl_core.experiments.model_run import ModelSettings
from mbrl_core.experiments.rollout_run import RolloutSettings
from mbrl_core.experiments.scenario import MazeText
from mbrl_core.experiments.search_settings import SearchPageSettings
from mbrl_core.settings import Choice, Flag, Group, Integer, Many, Number, Packed, SettingError, Text
from mbrl_core.tape import Playhead
from pages.ui.link import read_link, write_link
from pages.ui.visit import Visit

ALL_SETTINGS = [
    DynaSettings,
    ModelSettings,
    CompareSettings,
    RolloutSettings,
    SearchPageSettings,
    AlphaZeroSettings,
    EnsembleSettings,
    ControlSettings,
    LatentSettings,
]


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


def read(settings_type, query):
    return read_link(settings_type(), dict(parse_qsl(query, keep_blank_values=True)))


@pytest.mark.parametrize("settings_type", ALL_SETTINGS)
@given(data=st.data())
def test_valid_settings_survive_the_link(settings_type, data):
    settings = settings_type()
    for name, kind in settings_type.kinds().items():
        try:
            settings = settings.changed(**{name: data.draw(values_of(kind))})
        except SettingError:
            continue
    reading = read(settings_type, urlencode(write_link(settings)))
    assert (vars(reading.settings), reading.problems) == (vars(settings), [])


@pytest.mark.parametrize("settings_type", ALL_SETTINGS)
@given(data=st.data())
def test_any_link_gives_settings_that_can_be_linked_to(settings_type, data):
    keys = st.sampled_from([*write_link(settings_type()), "at"]) | st.text(max_size=3)
    query = data.draw(st.dictionaries(keys, st.text("0123456789.-_~e*", max_size=8) | st.text(max_size=5)))
    settings = read_link(settings_type(), query).settings
    assert read_link(settings_type(), write_link(settings)) == (settings, None, [])


@pytest.mark.parametrize("bad", ["n=201", "n=five", "n=", "n=1.5", "n=" + "9" * 5000, "n=nan"], ids=lambda bad: bad[:8])
def test_a_bad_value_is_named_and_the_others_stay(bad):
    settings, playhead, [problem] = read(DynaSettings, f"v=1&{bad}&alpha=0.5&at=12.3&utm_source=mail")
    assert (settings, playhead) == (DynaSettings(alpha=0.5), Playhead(12, 3))
    assert problem.summary.startswith("Planning steps")
    assert problem.detail.startswith("n must be a whole number from 0 to 200")


def test_values_that_do_not_fit_together():
    settings, _, [problem] = read(SearchPageSettings, "game=connect-four&moves=3_8&c=2")
    assert settings == SearchPageSettings(game="connect-four", c=2)
    assert "move 2" in problem.detail


def test_a_large_painted_maze_fits_in_a_link():
    settings = DynaSettings(world="custom", maze=mb.generate_maze(64, 64))
    for row in range(20):
        settings = settings.painted(100 * row, "hole", 0, list(range(64 * row + 1, 64 * row + 40)))
    query = urlencode(write_link(settings), safe="*")
    assert len(query) < 4000
    assert read(DynaSettings, query) == (settings, None, [])
    [problem] = read(DynaSettings, urlencode({"maze": write_link(settings)["maze"][:-40]})).problems
    assert problem.detail.startswith("maze is")


def test_an_unknown_version_gives_the_default_view():
    settings, playhead, [problem] = read(DynaSettings, "v=99&n=7&at=5")
    assert (settings, playhead, problem.detail) == (DynaSettings(), None, "v=99")


@pytest.mark.parametrize(
    "request_",
    [
        None,
        {"id": 1},
        {"changes": {"n": "-5", "nonsense": [1]}},
        {"actions": [["halve", "x"], ["halve"], ["unknown"], 7]},
        {"step": "soon", "part": None, "wanted": 0, "plays": True},
    ],
)
def test_a_garbled_request_changes_nothing(request_):
    visit = Visit.from_link(read(DynaSettings, "n=8&at=3"))
    sound = {"id": "a", "changes": {}, "actions": [], "resting": True, "seek": visit.seek}
    visit.hear(request_ and sound | request_, {"halve": lambda settings, by: settings.replace(alpha=by / 2)})
    assert (visit.settings, visit.playhead) == (DynaSettings(planning_steps=8), Playhead(3))
