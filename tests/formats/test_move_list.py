import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.formats.move_list import MAX_CHARACTERS, read_moves

GO, NOUGHTS, FOUR = mb.Go(5), mb.TicTacToe(), mb.ConnectFour()


@pytest.mark.parametrize(
    ("game", "moves", "texts"),
    [
        (
            GO,
            [12, 16],
            ["1. C3 2. B2", "1 C3\n2 B2", "1,C3\r\n2,B2", "1. C3 B2", "C3 2. B2", "12 B2", "c3-b2", "12 16"],
        ),
        (GO, [12, 16], ["B C3 W B2", "1. Black: C3 2. White: B2", "play b C3\nplay w B2", "My best game\n\nC3, B2"]),
        (GO, [12, 16, 25], ["1. C3 B2 2. pass", "1. C3 B2 3. PASS", "12 16 pass", "#1 C3 #2 B2 #3 pass"]),
        (NOUGHTS, [4, 0, 8], ["408", "4-0-8", "4_0_8", "4:0:8", "(4, 0, 8)", "4 0 8.", "[4. 0. 8.]", "4.0, 0.0, 8.0"]),
        (NOUGHTS, [4, 0, 8], ["1. 4 2. 0 3. 8.", "1.4 2.0 3.8", "1) 4\n2) 0\n3) 8", "0: 4 1: 0 2: 8", "X4 O0 X8"]),
        (NOUGHTS, [4, 0, 8], ["centre, top left, bottom-right", "# game 1\nmoves = [4, 0, 8]", "1. 4 0\n2. 8"]),
        (
            FOUR,
            [3, 3],
            ["[np.int64(3), np.int64(3)]", "array([3, 3], dtype=int32)", "Move 1: column 3\nMove 2: column 3"],
        ),
        (FOUR, [3, 3, 2, 4], ["3 3\n2 4", "1. 3 3 2. 2 4"]),
        (GO, [12, 16, 8], [",C3\n2,B2\n3,D4", "1 B C3 2 W B2 3 B D4", "C3 16 8", "```text\nC3 B2 D4\n```"]),
        (FOUR, [], ["", "[]"]),
    ],
)
def test_the_ways_to_write_a_list(game, moves, texts):
    assert {text: read_moves(text, game, 0) for text in texts} == dict.fromkeys(texts, moves)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (GO, "1. C3 3. B2", "move 2 is numbered 3"),
        (GO, "1 C3 2 B2 4 D4", "move 3 is numbered 4"),
        (GO, "7. C3 8. B2", "move 1 is numbered 7"),
        (GO, "1. C3 2.", "no move follows the move number 2"),
        (GO, "B C3 B B2", "move 2 is given to B, but it is White's turn"),
        (GO, "C3 B2 B+3.5", r"move 3 \(b\) is no move"),
        (GO, "C3 F6", r"move 2 \(f6\) .* 5x5 board write a point from A1 to E5"),
        (mb.Go(9), "I5", "A1 to J9, with no I"),
        (GO, "(2, 2) (1, 3)", "rows and columns"),
        (NOUGHTS, "1,1 0,2", "rows and columns"),
        (NOUGHTS, "1 4\n2 0\n3 8", "may be a move or count the moves"),
        (NOUGHTS, "1. C3 2. B2", r"move 1 \(c3\) .* a cell from 0"),
        (NOUGHTS, "4 -1", r"move 2 \(-1\)"),
        (FOUR, "3 3 1-0", r"move 3 \(1-0\)"),
        (FOUR, "4457", r"move 4 \(7\) .* a column from 0 on the left to 6"),
        (FOUR, "1.0 2.0", "may be move 1, or a move number"),
        pytest.param(FOUR, "3 " * MAX_CHARACTERS, "longer than", id="too long"),
    ],
)
def test_a_doubtful_list_is_told_why(game, text, message):
    with pytest.raises(ValueError, match=message):
        read_moves(text, game, 0)


@given(st.data(), st.sampled_from([GO, NOUGHTS, FOUR]), st.sampled_from(["", "{}. ", "{}) ", "({}) ", "Move {}: "]))
def test_any_list_is_read_back(data, game, label):
    moves = data.draw(st.lists(st.integers(0, game.n_moves - 1), max_size=12))
    write = data.draw(st.sampled_from([str, getattr(game, "notation", str)]))
    separator = data.draw(st.sampled_from([" ", ", ", "\n", ";", "\t", "\r\n\r\n"]))
    text = separator.join(label.format(number) + write(move) for number, move in enumerate(moves, 1))
    assert read_moves(text, game, 0) == moves


@pytest.mark.parametrize("piece", [" ", "\n", "1", "1. ", "1-", "(", "1 2\n", "#", "1.0", "move ", "b "])
def test_a_long_list_is_read_in_linear_time(piece):
    with contextlib.suppress(ValueError):
        assert set(read_moves(piece * (MAX_CHARACTERS // len(piece) - 1) + "!", GO, 0)) <= {0, 1, 2}
