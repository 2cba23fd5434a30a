import contextlib
import io
import json

import numpy as np
import pytest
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
    "list of lists with blanks": "[['S', ' ', '#', ' ', ''], ['', '', '#', ' ', '#'], ['#', ' ', ' ', ' ', 'G']]",
    "list without quotes": "[[S, ., #, ., .], [., ., #, ., #], [#, ., ., ., G]]",
    "list with comments": "m = [  # Bob's [1]\n 'S.#..',\n # '#####',\n '..#.#',  # 'G'\n '#...G']\nstart = [0, 0]",
    "list with a type": "m: list[list[str]] = [list('S.#..'), list('..#.#'), list('#...G')]",
    "rows printed one by one": "['S', 0, 1, 0, 0]\n[0, 0, 1, 0, 1]\n[1, 0, 0, 0, 'G']",
    "JSON": json.dumps({"maze": [list(row) for row in ROWS], "start": [0, 0]}, indent=2),
    "C": "char m[3][5] = {{'S','.','#','.','.'}, {'.','.','#','.','#'}, // two\n {'#','.','.','.','G'}};",
    "FrozenLake's desc": str(np.array(ROWS, "c")),
    "from a word processor": "[“S.#..”, “..#.#”, “#…G”]",
    "with lists in its notes": "Level [1] [0]\nS.#..\n..#.#\n#...G\npath = [[0, 0], [0, 1]]",
    "titled Map": "Week 4\n\nMap\nS.#..\n..#.#\n#...G",
    "with an underlined title": "Week 4\n======\nS.#..\n..#.#\n#...G",
    "sheet with column letters": "A,B,C,D,E\nS,,#,,\n,,#,,#\n#,,,,G",
    "sheet with column names": "col1,col2,col3,col4,col5\nS,,#,,\n,,#,,#\n#,,,,G",
    "sheet with its size": "3,5,,,\nS,,#,,\n,,#,,#\n#,,,,G",
    "indented with tabs": "\n\tS.#..\n\t..#.#\n\t#...G\n\t",
    "A and B": "A #\n  # #\n#   B",
    "S and E": "S.#..\n..#.#\n#...E",
    "% and P with a drawn floor": "P.%..\n..%.%\n%...G",
    "blocks": "S █\n  █ █\n█   G",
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
        ("o---o---o\n| S     |\no   o---o\n|     G |\no---o---o", "line 1, column 1: the walls are drawn on"),
        ("+-----+\n|S   G|\n+-----+", "the walls are drawn on"),
        (".--.--.\n|S   G|\n:--:--:", "the walls are drawn on"),
        ("╔══╗\n║SG║\n╚══╝", "the walls are drawn on"),
        ("S--#\n---G", "unknown symbol '-'"),
        (",,\nS,?,G", r"unknown symbol '\?'"),
        ("S\t\tG\n\t\t", "line 2 has only blank cells"),
        ("S #\n  G\n   ", "line 3 has only blank cells"),
        ("S\n#\t#\n\n\t#\tG", "line 3 is empty"),
        ("S\n \nG", "floor or only spacing"),
        ("10 10\n" + "0101010101\n" * 9, "line 1 gives the size 10 by 10, but the maze below it is 9 by 10"),
        ("Sowo\n...G", "line 1, column 2: unknown symbol 'o'"),
        ("S..#  the top row\n...G", "line 1, column 7: unknown symbol 't'"),
        ('maze = """S..#\n...G"""', "line 1, column 1: unknown symbol 'm'"),
        ("wall,wall,door\nS,,G", "unknown symbol 'wall'"),
        ("NaN,1,0\n0,0,1", "line 1, column 1: unknown symbol 'NaN'"),
        ("0 0 1\nn/a 1 0", "line 2, column 1: unknown symbol 'n'"),
        ("Start;;#\n;;G", "unknown symbol 'Start'"),
        ("[nan 1 0]\n[0 0 1]\n[0 0 0]", "unknown symbol 'nan'"),
        ("A.B.\n.B..", "unknown symbol 'A'"),
        ("SEE\nE#E", "unknown symbol 'E'"),
        ("%%%%%%\n%P .G%\n%%%%%%", "G is a ghost"),
        ("0. 0.5\n1. 0.", "line 1, column 4: unknown symbol '0.5'"),
        (str(np.zeros((40, 40))), r"printed with \.\.\. in place of cells"),
        ("[[0, 1],\n [1,\n  z]]", "line 3, column 3: unknown symbol 'z'"),
        ("[[0, 1], [1, 0], [1,", "never closed"),
        ("a = ['S.', '.G']\nb = ['S#', '.G']", "line 2, column 5: a second list of rows"),
        ("S.G\nreward (0, 1) = much", "line 2: the reward must be a number, not 'much'"),
        ("S.G\nreward (0, 1) = 1,000", "could mean 1000 or 1.000"),
        ("S.G\nreward (0, 1) 5", "line 2: write it as"),
        ("S.G\nreward (-1, 1) = 5", "line 2: the row must be"),
        ("S.G\nreward (0, 1) = 5\nreward (0, 1) = 2", "line 3: an earlier line gives"),
        (b"S.G", "text must be a string"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_maze_is_told_why(text, message):
    with pytest.raises(ValueError, match=message):
        mb.read_maze(text)


@given(st.text("SG.#01 ,;|\t\n\r\"'[]+-mapx=", max_size=40) | st.text(max_size=20))
def test_any_text_gives_a_maze_or_a_message(text):
    try:
        maze = mb.read_maze(text)
    except ValueError:
        return
    assert mb.read_maze(str(maze)) == maze


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("S\t\t\n#\t#\t\n\t\t\n\t#\tG", "S../##./.../.#G"),
        ("[['S',' ','#',' '],[' ','#',' ','G']]", "S.#./.#.G"),
        ("[['S', '.', 'G']]", "S.G"),
        ("A B\n# ##", "S.G./#.##"),
        ("%%%%%\n%. P%\n% %.%\n%%%%%", "#####/#G.S#/#.#G#/#####"),
        ("##S##\n#  G#\n#####\n     ", "##S##/#..G#/#####"),
        ("%%%%%\n%. P%\n%%%%%", "#####/#G.S#/#####"),
        ("S.G\nS = start, G = goal", "S.G"),
        ("10\n01", "#./.#"),
        ("1\n0", "#/."),
        ("1 1\n0 0", "##/.."),
        ("11 11\n1S  G", "##.##/#S..G"),
        ("0E+00;1,0\n-0.;1", ".#/.#"),
        ("0.\n1.", "../#."),
    ],
)
def test_each_row_is_read_as_it_stands(text, rows):
    assert "/".join(mb.read_maze(text).rows) == rows


@pytest.mark.parametrize("size", ["{0} {1}", "{1} {0}", "{0}x{1}", "{0},{1}", "{0}\n{1}", "{0}", "My maze\n{0} {1}\n"])
@pytest.mark.parametrize("shape", [(10, 10), (11, 11), (10, 11), (3, 7)])
@pytest.mark.parametrize("between", ["", " ", ","])
def test_a_size_above_the_maze_is_no_row(size, shape, between):
    drawing = "\n".join(map(between.join, np.eye(*shape, dtype=int).astype(str)))
    assert mb.read_maze(f"{size.format(*shape)}\n{drawing}") == mb.read_maze(drawing)


@pytest.mark.parametrize("row", ["WTWT", "abcd", "PQ.R", "ww t", "W T W T", "WWT"])
def test_an_edge_row_of_unknown_letters_is_no_title(row):
    for number, text in [(1, f"{row}\nS..#\n...G"), (3, f"S..#\n...G\n{row}")]:
        with pytest.raises(ValueError, match=f"line {number}, column 1: unknown symbol '{row[0]}'.*set it apart"):
            mb.read_maze(text)


@pytest.mark.parametrize("title", ["Maze", "MAZE", "Easy", "Small", "Week 4", "the end", "迷路迷路", "abcd\n", "sep=;"])
def test_a_title_may_be_as_wide_as_the_maze(title):
    row = "S" + "." * (len(title.strip()) - 2) + "G"
    assert mb.read_maze(f"{title}\n{row}").rows == (row,)


@pytest.mark.parametrize(
    "line",
    [
        "reward (0,1) = -0,5",
        "reward 0,1=-.5",
        "Reward [0; 1]: −5e-1  # mud",
        '"reward (0, 1) = -0,500",,',
        "reward (0, 1) = -0.5\nreward (0, 1) = -0.5\nReward 1 at the goal",
    ],
)
def test_a_reward_as_people_type_it(line):
    assert mb.read_maze(f"S.G\n{line}").rewards == ((0, 1, -0.5),)


def grids(cells):
    rows = st.integers(2, 30).map(lambda width: st.lists(st.sampled_from(cells), min_size=width, max_size=width))
    return rows.flatmap(lambda row: st.lists(row, min_size=2, max_size=5))


@given(grids([0.0, 1.0]))
def test_an_array_reads_the_same_however_it_was_printed(grid):
    array, saved = np.array(grid), io.StringIO()
    np.savetxt(saved, array)
    texts = [str(array), repr(array.astype("f4")), str(grid), str(list(map(list, array))), saved.getvalue()]
    texts += ["\n".join(between.join(map(str, row)) for row in grid) for between in " ,\t"]
    assert {mb.read_maze(text).rows for text in texts} == {tuple("".join(".#"[int(x)] for x in row) for row in grid)}


@given(grids(["", "", "", "#", "H"]))
def test_blank_cells_are_floor_in_every_form(grid):
    grid[0][0], grid[-1][-1] = "S", "G"
    texts = [str(grid), json.dumps([[cell or " " for cell in row] for row in grid], indent=1)]
    texts += ["\n".join(map(between.join, grid)) for between in ",;\t"]
    assert {mb.read_maze(text).rows for text in texts} == {tuple("".join(x or "." for x in row) for row in grid)}


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        *((start, " ") for start in ("reward", "reward (0,", "reward (0, 1) = 1", "slip", "until step 1", "{")),
        *((start, "1") for start in ("reward ", "reward (0, 1) = ", "slip = ", "0.", "[[")),
        *(("", piece) for piece in ("\n", "[", "[]", "-", "o-", "Aa", ",", "# ")),
        *(("[\n", piece) for piece in ("'", "a.", "dtype=")),
    ],
)
def test_a_text_that_would_hang_in_quadratic_time_is_answered(start, piece):
    for text in ("S.G\n{}?", "{}?"):
        with contextlib.suppress(ValueError):
            assert mb.read_maze(text.format(start + piece * (300_000 // len(piece)))).rows == ("S.G",)
