import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb

ROWS = ("S.#..", "..#.#", "#...G")
FORMS = {
    "clean": "S.#..\n..#.#\n#...G\n",
    "notepad": "\ufeffS.#..\r\n..#.#\r\n#...G\r\n\r\n",
    "indented": "\n    S.#..\n    ..#.#  \n\n    #...G\n",
    "titled, lower case": "Homework 2: my maze\n\ns.#..\n..#.#\n#...g",
    "with a note below": "S.#..\n..#.#\n#...G\n\nDrawn on the train home\n",
    "fenced": "```text\nS.#..\n..#.#\n#...G\n```",
    "spaced": "S . # . .\n. . # . #\n# . . . G\n",
    "spaces for floor": "S #\n  # #\n#   G\n",
    "spreadsheet": "S;;#;;\n;;#;;#\n#;;;;G\n",
    "spreadsheet with a title": "Level one,,,,\n,,,,\nS,,#,,\n,,#,,#\n#,,,,G\n",
    "pasted from a sheet": "S\t\t#\t\t\n\t\t#\t\t#\n#\t\t\t\tG\n",
    "quoted, with margins": ',,,,,\n,"S",".","#",".","."\n,".",".","#",".","#"\n,"#",".",".",".","G"\n,,,,,\n',
    "list of strings": "desc = [\n    'S.#..',\n    \"..#.#\",  # the middle\n    '#...G',\n]\n",
    "list on one line": '["SF#FF", "FF#F#", "#FFFG"]',
    "rows of a list": '"S.#..",\n"..#.#",\n"#...G"\n',
    "list of lists": "[['S', 0, 1, 0, 0], [0, 0, 1, 0, 1],\n [1, 0, 0, 0, 'G']]",
    "zeros and ones": "S 0 1 0 0\n0 0 1 0 1\n1 0 0 0 G",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_maze(form):
    assert mb.read_maze(FORMS[form]).rows == ROWS


@pytest.mark.parametrize("header", ["type octile\nheight 2\nwidth 4\nmap\n", "height 2\nwidth 4\nmap\n"])
def test_moving_ai_letters_are_terrain(header):
    maze = mb.read_maze(header + ".S@G\nTO..\n")
    assert maze.rows == ("..#.", "##..")
    with pytest.raises(ValueError, match=r"no start \(S\) and no goal \(G\)"):
        maze.mdp()


def test_a_blank_row_inside_a_sheet_is_floor():
    assert mb.read_maze("S;;\n;;\n;#;G").rows == ("S..", "...", ".#G")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n.?.\n..G", r"line 2, column 2: unknown symbol '\?'.*S start"),
        ("S.z..\n....G", "line 1, column 3: unknown symbol 'z'"),
        ("A title\nS..\n....\n..G", "line 3, column 4: this row has 4 cells, but line 2 has 3"),
        ("+--+--+\n|S    |\n+--+--+", "line 1, column 1: the walls are drawn on the cells' edges"),
        (";;\nS;;G", "line 1 has only blank cells"),
        ("P..E\nS..G", "line 1, column 1: unknown symbol 'P'"),
        ("S,.,.\n.,G", "line 2, column 3: this row has 2 cells"),
        ("S #\n# G", "floor or only spacing"),
        ("S;;\n;G;", "column 3 has only blank cells"),
        ("S #\n\n  G", "line 2 is empty"),
        ("height 3\nwidth 2\nmap\n..\n..", "line 1: the header says height 3"),
        ("S.G\nreward (0, 7) = 1", "line 2: the column must be"),
        ("S.G\nreward (0, 1) = nan", "line 2: the reward must be"),
        ("", "holds no maze"),
        ("." * 1025, "1,025 columns; the limit is 1024x1024"),
        (".\n" * 1025, "1,025 rows; the limit is 1024x1024"),
        (b"S.G", "text must be a string"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_maze_is_told_why(text, message):
    with pytest.raises(ValueError, match=message):
        mb.read_maze(text)


@st.composite
def mazes(draw):
    width = draw(st.integers(1, 6))
    rows = draw(st.lists(st.text(".#SGHC", min_size=width, max_size=width), min_size=1, max_size=6))
    cells = st.tuples(st.integers(0, len(rows) - 1), st.integers(0, width - 1))
    rewards = draw(st.dictionaries(cells, st.floats(-100, 100), max_size=3))
    return mb.Maze(tuple(rows), tuple((*cell, reward) for cell, reward in sorted(rewards.items())))


@given(mazes())
def test_a_maze_reads_back_from_its_text(maze):
    assert mb.read_maze(str(maze)) == maze


@given(st.text("SG.#01 ,;|\t\n\r\"'[]+-mapx=", max_size=40) | st.text(max_size=20))
def test_any_text_gives_a_maze_or_a_message(text):
    try:
        maze = mb.read_maze(text)
    except ValueError:
        return
    assert mb.read_maze(str(maze)) == maze


@given(mazes().filter(lambda maze: not maze.missing()), st.floats(0, 1))
def test_probabilities_sum_to_one(maze, slip):
    mdp = maze.mdp(slip)
    for state in range(mdp.n_states):
        for action in range(4):
            outcomes = mdp.outcomes(state, action)
            assert sum(outcome.probability for outcome in outcomes) == pytest.approx(1)
            assert len({outcome[1:] for outcome in outcomes}) == len(outcomes)


def test_what_each_cell_does():
    mdp = mb.read_maze(".H.\n#SG\n.C.").mdp()
    assert [mdp.outcomes(4, action) for action in range(4)] == [
        [(1, 1, 0, True)],
        [(1, 5, 1, True)],
        [(1, 4, -100, False)],
        [(1, 4, 0, False)],
    ]


def test_painting_and_enlarging():
    maze = mb.read_maze("S.\n#G").painted([1], "", -2.0)
    assert str(maze) == "S.\n#G\nreward (0, 1) = -2.0\n"
    assert maze.mdp().outcomes(0, 1) == [(1, 1, -2, False)]
    assert maze.painted([1, 2], "H") == mb.read_maze("SH\nHG")
    assert maze.enlarged(2).rows == ("S...", "....", "##GG", "##GG")
    assert len(maze.enlarged(2).rewards) == 4


@given(st.integers(2, 14), st.integers(2, 14), st.floats(0, 1), st.integers(0, 99))
def test_a_generated_maze_can_be_solved(height, width, loops, seed):
    maze = mb.generate_maze(height, width, loops, seed)
    assert maze.shape == (height, width)
    assert mb.value_iteration(maze.mdp()).start_value > 0


def test_the_largest_maze_is_read_and_solved():
    rows = ["S" + "." * 1023, *["." * 1024] * 1022, "." * 1023 + "G"]
    mdp = mb.read_maze("\n".join(rows)).mdp()
    assert sum(column.nbytes for column in mdp[2:]) < 30 * 4 * 1024**2
    assert mb.value_iteration(mdp, 0.99).start_value == pytest.approx(0.99**2045, rel=1e-9, abs=0)


def test_slipping_goes_sideways():
    outcomes = mb.read_maze("S.G").mdp(slip=0.2, step_cost=0.5).outcomes(1, 1)
    assert outcomes == [(0.8, 2, 0.5, True), (0.2, 1, -0.5, False)]


@pytest.mark.parametrize("name", [name for name in gym.registry if name.startswith("mbrl/")])
def test_registered_environments_keep_gymnasiums_contract(name):
    env = gym.make(name).unwrapped
    check_env(env)
    assert env.observation_space.contains(env.reset(seed=0)[0])


def test_the_environment_follows_the_maze():
    env = gym.make("mbrl/Maze-v0", maze="S.G", render_mode="ansi")
    assert env.reset(seed=0)[0] == 0
    assert env.step(1)[:4] == (1, 0, False, False)
    assert env.render() == "S@G"
    assert env.step(1)[:4] == (2, 1, True, False)
