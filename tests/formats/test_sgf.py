import contextlib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.worlds.game import legal_moves, play, position_after


def test_sgf_set_up_stones_and_main_line():
    record = mb.read_sgf("\ufeff(;GM[1]SZ[5]KM[0.5]AB[aa][ba]AW[ee]C[héllo];W[cc](;B[];W[ce])(;B[dd]))")
    assert record == (mb.Go(5, 0.5), [0, 1], [24], 1, [12, 25, 22])
    assert mb.mcts(record.game, record.moves, 50, start=record.start).visits[[0, 1, 12, 22, 24]].sum() == 0


# The second byte of each letter is a backslash or a bracket.
AWKWARD = {
    "Shift_JIS": "能江ー表",
    "GBK": "乗乚乕",
    "Big5": "功也包",
    "ISO-2022-JP": "本歩木",
    "UTF-8": "能功",
    "latin-1": "éñ",
}


@pytest.mark.parametrize("charset", AWKWARD)
@given(data=st.data())
def test_names_and_comments_in_any_encoding_change_nothing(charset, data):
    words = st.lists(st.sampled_from([*AWKWARD[charset], " ", "a"]), max_size=4).map("".join)
    name, comment, last = (data.draw(words) for _ in range(3))
    bare = f"(;SZ[9]PB[{name}]KM[6.5];B[ee]C[{comment}](;W[aa]C[{last}])(;W[bb]C[{name}]))"
    named = bare.replace("KM", f"CA[{charset}]KM")
    forms = [named, bare, named.encode(charset), named.encode(), named.encode("utf-8-sig"), named.encode("utf-16")]
    if "2022" not in charset:
        forms += [bare.encode(charset), named.encode(charset).decode("latin-1")]
        forms += [bare.replace("KM", f"CA[{wrong}]KM").encode(charset) for wrong in ("UTF-8", "unknown", "")]
    for form in forms:
        assert mb.read_sgf(form) == (mb.Go(9, 6.5), [], [], 0, [40, 0]), form


@pytest.mark.parametrize(
    "text",
    [
        "(;SZ[9:9]KM[6.5];B[ee];W[aa])",
        "(;SZ[9]PB[ó]PW[é]KM[6.5];B[ee]C[ÖçŘřÔŹÝŹÁŠŮňŠ];W[aa])".encode("cp1250"),
        "(;GM[]SZ[ 9 ]KM[6,5]HA[]PL[]AB[]AW[]CA[];B[ee]AE[];W[aa];)",
        "(;GM[1];SZ[9]KM[6.50]HA[对子];B[ee];W[aa])",
        "(SZ[9]KM[6.5]HA[1];B[ee](W[aa])(W[bb]))",
        "(;sz[9]Km[6.5];b[EE];w[a\na])",
        "(;SiZe[9]KoMi[6.5];Black[ee];White[aa])",
        "(;SZ[9]KM[6.5]KM[6.5]PL[W];B[ee]W[aa])",
        "My game (2020)\r\n(\xa0;SZ[9]KM[6.5]\r\n\u3000;B[ee]\r\n;W[aa]))\r\nSent by [me]",
        "(;SZ[9]PB[Lee [3k]]KM[6.5];B[ee]C[Lee [3k]: hi];W[aa])",
        r"(;SZ[9]KM[6.5]C[\];B[bb];B[ee]C[\\];W[aa]C[try [黒\];B[cc\] here])",
    ],
)
def test_other_spellings_give_the_same_game(text):
    record = mb.read_sgf(text)
    assert (record, record.notes) == ((mb.Go(9, 6.5), [], [], 0, [40, 0]), ())


@pytest.mark.parametrize(
    ("text", "points", "opener", "moves", "note"),
    [
        ("HA[2]AB[gc][cg]", "G7 C3", 1, [], ""),
        ("HA[2];AB[gc];AB[cg];W[ee]", "G7 C3", 1, [40], ""),
        ("HA[2]AB[gc]AB[cg]PL[B]", "G7 C3", 0, [], ""),
        ("AB[gc][cg]", "G7 C3", 0, [], ""),
        ("AB[bb:aa]PL[2]", "A9 B9 A8 B8", 1, [], ""),
        ("HA[2]", "G7 C3", 1, [], "usual points: G7, C3"),
        ("HA[4];W[ee]", "C7 G7 C3 G3", 1, [40], "usual points"),
        ("HA[5]", "C7 G7 E5 C3 G3", 1, [], "usual points"),
        ("HA[6]", "C7 G7 C5 G5 C3 G3", 1, [], "usual points"),
        ("HA[9]", "C7 E7 G7 C5 E5 G5 C3 E3 G3", 1, [], "usual points"),
        ("HA[2];B[aa];B[bb]", "A9 B8", 1, [], "first 2 moves"),
        ("HA[3];B[aa];B[bb];B[cc];W[ee];B[dd]", "A9 B8 C7", 1, [40, 30], "first 3 moves"),
        ("HA[2];B[aa];W[];B[bb];W[ee]", "A9 B8", 1, [40], "first 3 moves"),
    ],
)
def test_handicaps(text, points, opener, moves, note):
    record = mb.read_sgf(f"(;SZ[9]{text})")
    assert (" ".join(map(record.game.notation, record.black)), record.opener, record.moves) == (points, opener, moves)
    assert [note in each for each in record.notes] == [True] * bool(note)


@pytest.mark.parametrize(
    ("text", "komi", "is_noted"),
    [
        ("KM[]", 0, False),
        ("KM[-5.5]", -5.5, False),
        ("KM[50]", 50, False),
        ("KM[375]", 7.5, True),
        ("KM[650]", 6.5, True),
        ("KM[3.75]", 7.5, True),
        ("AP[GNU Go:3.8]KM[50]AP[foxwq]", 0.5, True),
    ],
)
def test_komi_is_in_points(text, komi, is_noted):
    record = mb.read_sgf(f"(;SZ[9]{text})")
    assert (record.game.komi, len(record.notes)) == (komi, is_noted)


@pytest.mark.parametrize(
    ("text", "moves", "note"),
    [
        (";B[aa];W[];B[tt];W[bb]", [0, 6], "2 passes were left out"),
        (";B[aa];W[];B[ ];B[bb]", [0, 25, 6], "1 pass was left out"),
        (";B[aa];W[];B[];W[];B[bb]", [0, 25, 6], "2 passes were left out"),
        (";B[aa];W[];B[];W[pass]", [0, 25, 25], "1 pass was left out"),
        (";B[aa])(;SZ[19];B[bb]", [0], "more than one game"),
    ],
)
def test_what_is_left_out_is_noted(text, moves, note):
    record = mb.read_sgf(f"(;SZ[5]{text})")
    assert record.moves == moves
    assert note in record.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;SZ[19];B[aa])", "^the board is 19x19; sizes from 3x3 to 9x9"),
        ("(;B[aa])", "gives no size .* the board is 19x19"),
        ("(;SZ[9:7])", "9x7; only square"),
        ("(;SZ[big])", r"SZ\[big\]"),
        ("(;SZ[5];B[aa];W[bb];B[bb])", r"^move 3 \(B4\) is illegal: the point is occupied by a white stone"),
        ("(;SZ[5]HA[2];B[ba];B[ab];W[];B[];W[aa])", r"move 5 \(A5\) is illegal: it is suicide"),
        ("(;SZ[5]HA[2];B[aa];B[aa])", r"move 2 \(A5\) is illegal: the point is occupied"),
        ("(;SZ[5];B[aa];B[bb])", "move 2 is illegal: the same player"),
        ("(;SZ[5];B[aa];PL[B])", "Black a second turn"),
        ("(;SZ[5]PL[?])", "neither B nor W"),
        ("(;SZ[5];B[aa];W[hh])", r"move 2, \[hh\], is not a point on the 5x5 board"),
        ("(;SZ[5]AB[tt])", r"a set-up stone, \[tt\]"),
        ("(;SZ[5];B[aa]W[bb]B[cc])", "move 1 has several points"),
        ("(;SZ[5];B[aa];AW[bb])", "set up after move 1"),
        ("(;SZ[5]AB[aa]AW[aa])", "A5 is set up by both AB and AW"),
        ("(;SZ[3]AB[aa]AW[ab][ba])", "A3 is set up with no liberty"),
        ("(;SZ[9]HA[3];W[ee])", "third corner; list them with AB"),
        ("(;SZ[5]HA[2])", "no usual points"),
        ("(;SZ[9]HA[two];W[ee])", r"HA\[two\]"),
        ("(;SZ[9]HA[2];B[ee];W[cc])", "2 stones .* Black places 1"),
        ("(;GM[3]SZ[8])", "another game"),
        ("(;SZ[5]KM[lots])", "komi"),
        ("(;SZ[5]KM[200])", r"komi, KM\[200\]"),
        ("(;SZ[5]KM[0]KM[6.5])", r"both KM\[0\] and KM\[6.5\]"),
        ("(;SZ[5];B[aa];W[b", "cut short"),
        ("(;SZ[5]\n;B[aa]\n> ;W[bb])", r"on line 3, '> ;W\[bb\]\)' is not part"),
        ("(;SZ[5]\n;B[aa]);W[bb])", "line 2 closes the game, but more moves follow"),
        ("hello", "not an SGF file"),
    ],
)
def test_a_bad_sgf_is_told_why(text, message):
    with pytest.raises(ValueError, match=message):
        mb.read_sgf(text)


@given(st.integers(3, 9), st.integers(0, 2**32))
def test_a_played_game_is_read_back(size, seed):
    game, rng, moves, text = mb.Go(size, 0.5), random.Random(seed), [], ""
    position = game.start()
    while legal := legal_moves(game, position):
        row, column = divmod(move := rng.choice(legal), size)
        text += f"(;{'BW'[len(moves) % 2]}[{chr(97 + column) + chr(97 + row) if row < size else ''}]"
        moves.append(move)
        play(game, position, move)
    assert mb.read_sgf(f"(;SZ[{size}]KM[0.5]{text}{')' * len(moves)})") == (game, [], [], 0, moves)


@pytest.mark.parametrize("piece", [" ", "(", "(;[", "[", "]", "] ", "é[", "é\\]", "é\\]A[", "\\", "b ", "CA[", ";B[]"])
def test_a_long_file_is_read_in_linear_time(piece):
    for opening in ("(;SZ[9]", "(;SZ[9]C[x]) "):
        with contextlib.suppress(ValueError):
            assert mb.read_sgf(opening + piece * (200_000 // len(piece)) + ")").game.size == 9


@given(
    st.lists(
        st.sampled_from(
            [
                ";",
                "B[aa]",
                "W[ab]",
                "B[]",
                "AB[aa:bb]",
                "AW[zz]",
                "AE[aa]",
                "PL[W]",
                "HA[2]",
                "W[]",
                "PL[?]",
                "(",
                ")",
                "KM[1e999]",
                "[",
            ]
        )
    )
)
def test_any_sgf_gives_a_position_or_a_message(parts):
    try:
        record = mb.read_sgf(f"(;SZ[4]{''.join(parts)})")
    except ValueError:
        return
    assert len(position_after(record.game, record.moves, record.start))
