import csv
import datetime
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mbrl_core import read_table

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
        "0,1\n0.5,12.25\n1250.0,0.001\n-3.0,7.0",
        'x,y\n$0.50,12.25\n"$1,250.00",0.001\n-$3.00,7',
        "x;y\n0,50 €;12,25\n1.250,00 €;0,001\n(3,00 €);7",
        "| x | y |\n|--:|---|\n| 0.5 | 12.25 |\n| 1250 | 0.001 |\n| -3 | 7 |",
        'x,y,note\n0.5,12.25,"two\nlines"\n1250,0.001,5" long\n-3,7,6" long',
        "x,y\n0.5,12.25,an outlier\n1250,0.001\n-3,7",
        "x,y\n0.5,12.25\n1 250,0.001\n-3,7",
        "x;y\n0,5;12.25\n1250;0.001\n-3;7",
    ],
)
def test_every_usual_form_gives_the_clean_result(text):
    assert columns(text) == CLEAN


def test_headings_name_the_columns():
    assert read_table("A title\nspeed;distance\n1;2\n3;4").names == ["speed", "distance"]
    assert read_table("A title\n1\t2\n3\t4").names == ["column 1", "column 2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_files_are_read_as_excel_saves_them(encoding):
    table = read_table("Größe\tT (°C)\r\n1\t2,5\r\n3\t4\r\n".encode(encoding))
    assert (table.names, table.column(1).tolist()) == (["Größe", "T (°C)"], [2.5, 4])


BODY = "1,2.5\n3,4.5\n5,6.5\n"


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (f"x,y\ns,mm\n{BODY}", {2: "units"}),
        (f"Trial 3\nx,y\n[h],(furlongs)\n{BODY}", {1: "title", 3: "units"}),
        (f"x,y\n-,-\n{BODY}", {2: "units"}),
        (f"x,y\n,m/s\n{BODY}", {2: "units"}),
        (f"Results, March\nx,y\n{BODY}", {1: "title"}),
        (f"Operator,Ann\nRate,100\nx,y\n{BODY}", {1: "title", 2: "title"}),
        (f"Harvests,2019,2020\nx,y\n{BODY}", {1: "title"}),
        (f"2019,2020\n\nx,y\n{BODY}", {1: "title"}),
        ("Run 3 of 12\nx y\n1 2.5\n3 4.5\n5 6.5\n2 runs were lost", {1: "title", 6: "note"}),
        ("# 1 2\n# x y\n1 2.5\n# run 2 3\n3 4.5\n5 6.5", {1: "title", 4: "note"}),
        (f"x,y\n{BODY}\nMeasured by Ann, 2019, 2020, 2021\nSource: ours", {6: "note", 7: "note"}),
        (f"x,y\n{BODY}Total,13.5", {5: "note"}),
        (f"x,y\n{BODY}See 3;4;5", {5: "note"}),
        ("x,y\n1,2.5\nafter lunch\n3,4.5\nx,y\n5,6.5", {3: "note", 5: "note"}),
        ("who,x,y\nA,1,2.5\nB,3,4.5\nC,5,6.5\nTotal,9,13.5", {5: "note"}),
        ('"x" "y"\n"1" 1 2.5\n"2" 3 4.5\n"7" 5 6.5', {}),
        ('"x","y"\n"1",1,2.5\n"2",3,4.5\n"3",5,6.5', {}),
        ('"","x","y"\n"1",1,2.5\n"2",3,4.5\n"3",5,6.5', {}),
        ("x\ty\nMazda\t1\t2.5\nFiat\t3\t4.5\nVolvo\t5\t6.5", {}),
        ("   x    y\n0  1  2.5\n1  3  4.5\n2  5  6.5", {}),
    ],
)
def test_rows_round_the_data_are_accounted_for(text, left_out):
    table = read_table(text)
    assert table.names[-2:] == ["x", "y"]
    assert [table.column(-2).tolist(), table.column(-1).tolist()] == [[1, 3, 5], [2.5, 4.5, 6.5]]
    assert table.left_out == left_out


@pytest.mark.parametrize(
    ("text", "names", "last"),
    [
        (",0,1\n0,5,6\n1,7,8", ["row names", "0", "1"], [6, 8]),
        ("land,2019,2020\nUK,5,6\nUS,7,8", ["land", "2019", "2020"], [6, 8]),
        ("dose,10,25\n1,5,6\n2,7,8", ["dose", "10", "25"], [6, 8]),
        ("x,y\n0,1\n1,2", ["x", "y"], [1, 2]),
        ("t,a,b\ns,mm,mm\n1,2,3", ["t", "a", "b"], [3]),
        ("s,r,done\n1,2,False\n3,4,TRUE", ["s", "r", "done"], [0, 1]),
        ('x,y\n1,950.5\n2,999.2\n3,"1,002"', ["x", "y"], [950.5, 999.2, 1002]),
    ],
)
def test_names_are_told_from_data(text, names, last):
    table = read_table(text)
    assert (table.names, table.column(-1).tolist()) == (names, last)


@pytest.mark.parametrize("missing", ["", "NA", "?", "NaN", "n/a", "#N/A", "#DIV/0!", "null", "-", "."])
def test_a_missing_cell_is_nan_and_its_row_stays(missing):
    table = read_table(f"x,y\n1,{missing}\n2,{missing}\n3,4\n5,{missing}\n{missing},6")
    np.testing.assert_array_equal(table.column(0), [1, 2, 3, 5, np.nan])
    np.testing.assert_array_equal(table.column(1), [np.nan, np.nan, 4, np.nan, 6])
    assert (table.lines, table.left_out) == ([2, 3, 4, 5, 6], {})


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        ("1 Jan 2020|2 Feb 2020", "2020-01-01 2020-02-02"),
        ("01/02/2020|13/02/2020", "2020-02-01 2020-02-13"),
        ("1/2/20|1/13/60", "2020-01-02 1960-01-13"),
        ("01.02.2020|03.04.2020", "2020-02-01 2020-04-03"),
        ("2020/1/2|2020.03.04", "2020-01-02 2020-03-04"),
        ("2020-01|3/2020|Jan-60|May 1999", "2020-01 2020-03 1960-01 1999-05"),
        ('"January 2nd, 2020"|03-Feb-21|04MAR2020', "2020-01-02 2021-02-03 2020-03-04"),
        ("2020-01-01T12:00:00+02:00|1/13/2020 6:30 PM", "2020-01-01T10:00 2020-01-13T18:30"),
    ],
)
def test_dates_are_days_since_1970(cells, dates):
    table = read_table("".join(f"{cell},3\n" for cell in cells.split("|")))
    seconds = np.array(dates.split(), "datetime64[s]").astype(float)
    assert table.column(0) * 86_400 == pytest.approx(seconds, abs=1e-3, rel=0)
    assert (table.is_date(0), table.is_date(1), set(table.column(1))) == (True, False, {3})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,2\n\n3,abc\n5,6", r"line 4, column 2 \(y\): abc is not a number"),
        ("x,y\nabc,2\n3,4\n5,6", r"line 2, column 1 \(x\): abc is not a number"),
        ("x,y\n1,2\n3,4\n5,6\n7,oops", "line 5, column 2"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6", "line 5, column 1"),
        ("0,1\n1,2\n2,4", "line 1 could be data, or the heading that pandas gives"),
        ("x\ty\n1\t1,250\n2\t3,500", "decimals or thousands"),
        ("x;y\n1;1.250\n2;3.500", "decimals or thousands"),
        ("x\ty\n1\t1.25\n2\t1,350\n3\t1.45", "line 3.*1,350 could part decimals or thousands; write 1350 or 1.3500"),
        ("x;y\n1;1,25\n2;1.950\n3;2\n4;1,45", "line 3.*decimals or thousands"),
        ("x\ty\n1\t1.25\n2\t1,35\n3\t1.45", "line 3.*another decimal mark"),
        ("x,y\n1,$2\n2,€3", "another currency"),
        ("x,y\n0,5,1,5\n2,5,3,5", "line 2 has 4 cells, not 2"),
        ("x,y\n1,2,5\n2,3,5", "line 2 has 3 cells, not 2"),
        ("a b c\n1 2 3\n4 6\n7 8 9", "line 3 has 2 cells, not 3"),
        ("1 200,5\n2 300,5", "at its commas or at its spaces"),
        ('x,y,note\n1,2,"\n3,4,a\n5,6,"\n7,8,b', "line 2 opens a quotation mark"),
        ('x,note,y\n1,a,2\n3,"b,4\n5,c",6\n7,d,8', "line 3 opens a quotation mark"),
        ('note,x,y\n"a,1,2\nb,3,4', "line 2 opens a quotation mark"),
        ("01/02/2020,1\n03/04/2020,2", "day or the month first"),
        ("13/02/2020,1\n02/14/2020,2", "opposite orders"),
        ("2020-02-28,1\n2020-02-30,2\n2020-03-01,3", "line 2.*2020-02-30 is not a date"),
        ("Week 1 2020,3\nWeek 2 2020,4", "Week 2 2020 is neither a number nor a date"),
        ("x,y\n1,2\n3,1e400", "too large"),
        (b"PK\3\4\0\0", "not a text file"),
        (None, "text or bytes"),
        ("1\n2\n3", "no two columns"),
        ("x,y\n1,\n2,", "only one column"),
        ("x,y", "only a row of names"),
        ("", "empty"),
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


@given(st.lists(st.sampled_from([*'0123,,..;\t "\n\nxe-/#$', "NA", "Jan", "2020", "mm"]), max_size=40).map("".join))
def test_any_text_gives_numbers_or_a_message(text):
    try:
        assert len({len(column) for column in columns(text)}) <= 1
    except ValueError as error:
        assert type(error) is ValueError  # noqa: PT017


@given(
    rows=st.lists(
        st.tuples(
            st.dates(datetime.date(1700, 1, 1)), st.none() | st.floats(-1e9, 1e9), st.text('ab ,;"\n', max_size=6)
        ),
        max_size=6,
    ),
    separator=st.sampled_from(",;\t"),
    style=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_dates_gaps_and_notes_come_back_from_a_spreadsheet(rows, separator, style):
    rows, text = [*rows, (datetime.date(2020, 1, 1), 0.5, "")], io.StringIO()
    cells = [(day.strftime(style), value, note) for day, value, note in rows]
    csv.writer(text, delimiter=separator).writerows([["A title"], ["day", "value", "note"], *cells, ["A note"]])
    table = read_table(text.getvalue())
    assert (table.names, list(table.left_out.values())) == (["day", "value", "note"], ["title", "note"])
    assert table.column(0).tolist() == [(day - datetime.date(1970, 1, 1)).days for day, *_ in rows]
    np.testing.assert_array_equal(table.column(1), np.array([value for _, value, _ in rows], float))


def test_only_the_caller_limits_the_size():
    assert read_table("1,2\n" * 30_000).column(1).sum() == 60_000
    with pytest.raises(ValueError, match="more than 100 rows"):
        read_table("1,2\n" * 101, max_rows=100)
    with pytest.raises(ValueError, match="more than 2 columns"):
        read_table("1,2,3", max_columns=2)


@pytest.mark.parametrize("filler", [" ", "1", "1 ", ",111", "-", "(", "°", "$ ", "jan "])
def test_long_cells_take_linear_time(filler):
    """Quadratic time would hang."""
    long = (filler * 120_000)[:120_000]
    table = read_table(f"x;y;z\n{long}a;1{long}b;c\n1;2;1{long}x\n3;4;5\n6;7;8" + "\n" * 20_000)
    assert table.column(0).tolist() == [1, 3, 6]
