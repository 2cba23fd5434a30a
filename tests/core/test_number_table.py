import pytest
from hypothesis import given
from hypothesis import strategies as st

from mbrl_core.number_table import read_table

CLEAN = [[0.5, 1250.0, -3.0], [12.25, 0.001, 7.0]]


def columns(text):
    table = read_table(text)
    return [table.column(number).tolist() for number in table.numeric[:2]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.5,12.25\n1250,0.001\n-3,7",
        "0.5,12.25\n1250,1e-3\n-3,+7\n",
        "\ufeffMy results, 2 runs\r\n\r\nx;y\r\n0,5;12,25\r\n;\r\n1250;0,001\r\n-3;7\r\n",
        "Trial 3\t\nx\ty\n0,5\t12,25\n1.250\t0,001\n\n−3\t7",
        'name,x,y\n"Lee, A",.5,12.25\nB,"1,250",0.1%\nC,-3,7',
        'x,y\n"0,5","12,25"\n"1 250","0,001"\n-3,7',
        "x   y\n  0.5   12.25\n 1250   0.001\n  -3   7",
        "0,5 12,25\n1250,0 0,001\n-3,0 7,0",
        "sep=;\nx;y;note\n0.5;12.25;first, by hand\n1250;0.001\n-3;7;",
        "x, y\r0.5, 12.25\r1250, 0.001\r-3, 7",
        "```\nx,y,note\nkm,m\n0.5,12.25,a\n1250,0.001,b\n-3,7,c\n```",
        ",,\n,x,y\n,0.5,12.25\n,1250,0.001\n,-3,7",
    ],
)
def test_every_usual_form_gives_the_clean_result(text):
    assert columns(text) == CLEAN


def test_headings_name_the_columns():
    assert read_table("A title\nspeed;distance\n1;2\n3;4").names == ["speed", "distance"]
    assert read_table("A title\n1\t2\n3\t4").names == ["column 1", "column 2"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,2\n\n3,abc\n5,6", r"line 4, column 2 \(y\): abc is not a number"),
        ("x,y\n1,NaN\n3,4\n5,6", r"line 2, column 2 \(y\): NaN is not"),
        ("x,y\n1,2\n3,\n5,6", r"line 3, column 2 \(y\): the cell is empty"),
        ("x,y\n1,2\n3,4\n#N/A,5\n6,7", "line 4, column 1"),
        ("x,y\n1,2\n3,4\n5,6\nTotal,12", "line 5, column 1"),
        ("x\ty\n1\t1,250\n2\t3,500", "decimals or thousands"),
        ("x;y\n1;1.250\n2;3.500", "decimals or thousands"),
        ("x,y\n0,5,1,5\n2,5,3,5", "line 2 has 4 cells, not 2"),
        ("x,y\n1,2\n3,1e400", "too large"),
        ("x,y\n1,2", "from 2 to 10,000 rows"),
        pytest.param("1,2\n" * 10_001, "from 2 to 10,000 rows", id="too long"),
        ("1\n2\n3", "no two columns"),
        ("", "no two columns"),
    ],
)
def test_what_is_wrong_is_named(text, words):
    with pytest.raises(ValueError, match=words):
        columns(text)


@given(
    rows=st.lists(st.tuples(*[st.floats(-1e30, 1e30)] * 2), min_size=2, max_size=8),
    form=st.sampled_from([",.", ";,", ";.", "\t.", " ."]),
)
def test_any_numbers_come_back(rows, form):
    text = "\n".join(form[0].join(repr(value).replace(".", form[1]) for value in row) for row in rows)
    assert columns(text) == [list(column) for column in zip(*rows, strict=True)]


@given(st.text('0123456789,.;\t "\nxe-', max_size=60))
def test_any_text_gives_numbers_or_a_message(text):
    try:
        assert len({len(column) for column in columns(text)}) <= 1
    except ValueError as error:
        assert type(error) is ValueError  # noqa: PT017
