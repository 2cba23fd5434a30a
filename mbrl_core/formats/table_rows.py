"""Split a table's text into rows of cells, by whichever separator it uses."""

import collections
import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mbrl_core.formats.table_cells import is_text, is_value

ROWS_TO_JUDGE = 300
_CELLS_TO_JUDGE = 300
_LINES_TO_JUDGE = 20_000  # with empty ones and comments
_SEPARATORS = "\t;|, "  # in order of preference: the later ones also turn up inside cells


class Row(NamedTuple):
    line: int
    cells: list[str]
    start: str  # the line's first two characters, as written

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def has_values(self, least: int) -> bool:
        return len(list(itertools.islice(filter(is_value, self.cells[:_CELLS_TO_JUDGE]), least))) == least

    @property
    def is_comment(self) -> bool:
        return self.start == "# "


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    """A quoted cell may have line breaks, but one that holds a row's worth of cells began with a stray mark."""
    parts = cell.replace("\n", separator).split(separator)
    return "\n" in cell and cell.count(separator) >= width - 1 and any(is_value(part.strip()) for part in parts)


def rows_of(text: str, separator: str, is_checked: bool = True) -> Iterator[Row]:
    """Without empty rows and Markdown's fences."""
    lines, end = io.StringIO(text, newline=None).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    stray = "line {} opens a quotation mark that is not closed on that line, so rows would be lost; remove it"
    try:
        for cells in reader:
            line, end = end + 1, reader.line_num
            if is_checked and end > line and any(_swallows_rows(cell, separator, len(cells)) for cell in cells):
                raise ValueError(stray.format(line))
            cells = [cell.strip() for cell in cells if separator != " " or cell]
            if any(cells) and not cells[0].startswith("```"):
                yield Row(line, cells, lines[line - 1][:2])
    except csv.Error:
        if is_checked:
            is_long = reader.line_num == end + 1
            raise ValueError(f"line {end + 1} has too long a cell" if is_long else stray.format(end + 1)) from None


def _is_parted_by_spaces(rows: list[Row], full: list[Row]) -> bool:
    """Of rows that were split at commas. In "1,5 2,5" that leaves a cell of two numbers."""
    if not all(any(re.fullmatch(r"\d+ +-?\d+", cell) for cell in row.cells) for row in full):
        return False
    heading = rows[: rows.index(full[0])][-1:]
    if not heading and all(is_value(cell) for row in full for cell in row.cells):
        raise ValueError(f"line {full[0].line} could be parted at its commas or at its spaces; add a row of names")
    return not heading or len(heading[0].cells) != len(full[0].cells)


def _why_no_columns(tried: dict[str, list[Row]]) -> str:
    if len(rows := tried[","]) < 2 and not any(re.search(r"\d", cell) for row in rows for cell in row.cells):
        return "there is only a row of names" if rows else "the text is empty, or has only comments"
    for rows in tried.values():
        split = [row for row in rows if len(row.cells) > 1]
        if 2 * len(split) > len(rows) and (texts := list(filter(is_text, (row := split[len(split) // 2]).cells))):
            return f"on line {row.line}, {texts[0][:30]} is neither a number nor a date"
    if any(row.has_values(1) and len(row.cells) > 1 for row in tried[","]):
        return "only one column has any"
    return "part them with commas, semicolons, tabs or spaces"


def separator_of(text: str) -> str:
    """The first under which rows hold two values, unless another gives twice as many such rows."""
    text = "".join(itertools.islice(io.StringIO(text, newline=None), _LINES_TO_JUDGE))
    tried, scores = {}, collections.Counter[str]()
    for separator in _SEPARATORS:
        rows = (row for row in rows_of(text, separator, is_checked=False) if not row.is_comment)
        tried[separator] = judged = list(itertools.islice(rows, ROWS_TO_JUDGE))
        full = [row for row in judged if row.has_values(2)]
        if not full or (separator == "," and _is_parted_by_spaces(judged, full)):
            continue
        # In "Week 1 2020,3" the spaces belong to a label, and the comma is no decimal mark.
        if separator == " " and all(
            "".join(row.cells).count(",") == 1 and any(map(is_text, row.cells)) for row in full
        ):
            continue
        scores[separator] = sum(
            row.has_values(1) and sum(not is_text(cell) for cell in row.cells[:_CELLS_TO_JUDGE]) > 1 for row in judged
        )
        if scores[separator] == max(scores.values()) >= len(judged) - 1 > 0:
            break
    if not scores:
        for separator in _SEPARATORS:  # this raises if a stray quotation mark is the cause
            list(itertools.islice(rows_of(text, separator), ROWS_TO_JUDGE))
        raise ValueError(f"no two columns of numbers were found; {_why_no_columns(tried)}")
    return next(separator for separator, score in scores.items() if 2 * score >= max(scores.values()))
