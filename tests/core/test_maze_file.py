import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.experiments.maze_file import with_maze_file, write_maze_file
from mbrl_core.experiments.scenario import BRUSHES, WorldSettings
from mbrl_core.experiments.world_catalogue import MAZES

ELSEWHERE = WorldSettings(world="custom", maze=mb.read_maze("S.G"), slip=0.5, step_cost=0.5).painted(3, "wall", 0, [1])


def world_of(settings):
    """A change that changes nothing is no part of a world."""
    stages = list(settings.mazes().items())
    changes = [stage for stage, before in zip(stages[1:], stages, strict=False) if stage[1] != before[1]]
    return settings.slip, settings.step_cost, stages[0], changes


def assert_comes_back(settings):
    text = write_maze_file(settings)
    again = with_maze_file(ELSEWHERE, text)
    assert world_of(again) == world_of(settings)
    assert write_maze_file(again) == text
    assert mb.read_maze(text) == list(settings.mazes().values())[-1]


@pytest.mark.parametrize("world", MAZES)
def test_each_listed_maze_comes_back_as_the_same_world(world):
    assert_comes_back(WorldSettings().changed(world=world))


STROKES = st.tuples(
    st.integers(0, 4), st.sampled_from(list(BRUSHES)), st.floats(-1000, 1000), st.lists(st.integers(0, 5), max_size=3)
)


@given(st.lists(STROKES, max_size=8), st.floats(0, 0.9), st.floats(0, 1))
def test_a_painted_maze_comes_back_with_each_change_at_its_step(strokes, slip, step_cost):
    maze = mb.read_maze("S.S\n#.G\nreward (0, 1) = 2")
    settings = WorldSettings(world="custom", maze=maze, slip=slip, step_cost=step_cost)
    for stroke in strokes:
        settings = settings.painted(*stroke)
    assert_comes_back(settings)


def test_the_lines_under_the_drawing():
    assert write_maze_file(ELSEWHERE) == "S#G\nslip = 0.5\nstep cost = 0.5\nuntil step 3: (0, 1) is .\n"
    assert write_maze_file(WorldSettings()) == str(mb.DYNA_MAZE)


def test_uploading_the_maze_that_is_loaded_drops_what_was_painted_since():
    assert with_maze_file(ELSEWHERE, "S.G") == WorldSettings(world="custom", maze=ELSEWHERE.maze)


def test_a_note_that_only_looks_like_a_setting_stays_a_note():
    assert with_maze_file(ELSEWHERE, "S.G\n\nslip = rather likely") == with_maze_file(ELSEWHERE, "S.G")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("slip = 2", "line 2: slip"),
        ("Step cost = -1", "line 2: cost"),
        ("until step 0: (0, 1) is #", "line 2: the step"),
        ("until step 5: (1, 1) is #", "line 2: the row"),
        ("until step 5: (0, 1) is ?", "line 2: the cell"),
        ("until step 5: (0, 0) is .", "one of several starts"),
    ],
)
def test_a_line_that_cannot_be_used_is_refused(line, words):
    with pytest.raises(ValueError, match=words):
        with_maze_file(ELSEWHERE, f"SS.G\n{line}")
