import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.experiments.shared.tabular.maze_file import with_maze_file, write_maze_file
from mbrl_core.experiments.shared.tabular.scenario import BRUSHES, WorldSettings
from mbrl_core.experiments.shared.tabular.world_catalogue import MAZES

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
        ("slip = 0.3 or so", "line 2: write it as"),
        ("slip = 0.3\nslip = 0.2", "line 3: an earlier line gives another slip"),
        ("until step 5: (0, 1) was #", "line 2: write it as"),
        ("until step 5: (0, 2) is . with reward x", "line 2: the reward must be a number"),
        ("until step 5: (0, 2) is #\nuntil step 5: (0, 2) is H", "line 3: an earlier line"),
    ],
)
def test_a_line_that_cannot_be_used_is_refused(line, words):
    with pytest.raises(ValueError, match=words):
        with_maze_file(ELSEWHERE, f"SS.G\n{line}")


@pytest.mark.parametrize(
    "lines", ["slip = 0,3\nstep cost = 0,1", "Slip: 30%\nstep_cost\t=\t.1  # small", 'slip = 0.3,,\n"step cost = 0,1";']
)
def test_settings_as_people_type_them(lines):
    settings = with_maze_file(ELSEWHERE, f"S.G\n{lines}")
    assert (settings.slip, settings.step_cost) == (0.3, 0.1)


def test_a_file_of_endless_changes_is_refused_at_the_first_too_many():
    lines = [f"until step {step}: (0, 1) is #" for step in range(1, 50_000)]
    with pytest.raises(ValueError, match="line 105: the world can change at 40 moments at most"):
        with_maze_file(ELSEWHERE, str(mb.generate_maze(64, 64)) + "\n".join(lines))


def test_strokes_apply_in_order_and_a_painted_start_moves():
    settings = WorldSettings(world="custom", maze=mb.read_maze("SS..G\nreward (0, 0) = 2"))
    for stroke in [(7, "start", 0, [3]), (0, "wall", 0, [1]), (0, "start", 0, [3, 2]), (7, "reward", 5, [1])]:
        settings = settings.painted(*stroke)
    assert settings.mazes() == {
        0: mb.Maze((".#S.G",), ((0, 0, 2.0),)),
        7: mb.Maze((".#.SG",), ((0, 0, 2.0), (0, 1, 5.0))),
    }


def test_a_maze_is_made_for_each_step_and_not_for_each_stroke(monkeypatch):
    edits = tuple((cell % 2, "start", 0, (cell,)) for cell in range(500))
    settings, made = WorldSettings(world="custom", maze=mb.generate_maze(64, 64), edits=edits), []
    monkeypatch.setattr(mb.Maze, "__post_init__", lambda maze: made.append(maze))
    assert list(settings.mazes().values()) == made
