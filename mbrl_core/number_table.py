"""Read columns of numbers as spreadsheets save or paste them. docs/formats.md lists the forms."""

import collections
import csv
import io
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 10_000, 200, 4_000_000
LARGEST = 1e100

_SEPARATORS = "\t;|, "  # in order of preference: the later ones also turn up inside cells
_ROWS_TO_JUDGE = 50
_WHOLE = r"[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+|[0-9]+"
_NUMBER = r"[-+]?(?:(?:" + _WHOLE + r")(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?%?"
_WITH_MARK = {
    ".": re.compile(_NUMBER.format(mark=".", group=",")),
    ",": re.compile(_NUMBER.format(mark=",", group=".")),
}


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def numbers(self) -> int:
        return sum(bool(_marks_that_fit(cell)) for cell in self.cells)


def _marks_that_fit(cell: str) -> str:
    return "".join(mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(cell))


class NumberTable(NamedTuple):
    names: list[str]
    rows: list[_Row]
    mark: str = "."  # the decimal one
    doubtful: str = ""  # a mark that could be read either way

    @classmethod
    def of(cls, names: Sequence[str], *columns: Sequence[float]) -> "NumberTable":
        return cls(
            list(names), [_Row(at, list(map(repr, row))) for at, row in enumerate(zip(*columns, strict=True), 1)]
        )

    def column(self, number: int) -> NDArray[np.float64]:
        """A bad cell matters only in a column that is used."""
        values = []
        for line, cells in self.rows:
            cell, mark = cells[number] if number < len(cells) else "", self.mark
            place = f"line {line}, column {number + 1} ({self.names[number][:30]})"
            if not _WITH_MARK[mark].fullmatch(cell):
                raise ValueError(f"{place}: {f'{cell[:30]} is not a number' if cell else 'the cell is empty'}")
            if self.doubtful and self.doubtful in cell:
                raise ValueError(f"{place}: the mark in {cell} could part decimals or thousands; show more decimals")
            value = float(re.sub(rf"[^-+0-9eE{mark}]", "", cell).replace(",", ".")) / (100 if cell.endswith("%") else 1)
            if not math.fabs(value) < LARGEST:
                raise ValueError(f"{place}: {cell[:30]} is too large")
            values.append(value)
        return np.array(values)

    @property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers."""
        judged = self.rows[:_ROWS_TO_JUDGE]
        counts = collections.Counter(at for row in judged for at, cell in enumerate(row.cells) if _marks_that_fit(cell))
        return sorted(at for at, count in counts.items() if 2 * count > len(judged))


def _split(text: str, separator: str, most: int) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows: list[_Row] = []
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells and not cells[0].startswith("```"):
                rows.append(_Row(reader.line_num, [cell.strip() for cell in cells]))
            if len(rows) == most:
                break
    except csv.Error:
        raise ValueError(f"line {reader.line_num} has a quotation mark that is never closed, or is not text") from None
    return rows


def _separator_of(text: str) -> str:
    """The first under which most rows hold two numbers."""
    for separator in _SEPARATORS:
        rows = _split(text, separator, _ROWS_TO_JUDGE)
        full = [row for row in rows if row.numbers > 1]
        # In "1,5 2,5" the commas leave a cell of two numbers.
        is_miscut = separator == "," and all(
            any(re.fullmatch(r"\d+ +-?\d+", cell) for cell in row.cells) for row in full
        )
        if full and not is_miscut and 2 * len(full) >= len(rows) - rows.index(full[0]):
            return separator
    raise ValueError("no two columns of numbers were found; part them with commas, semicolons, tabs or spaces")


def _decimal_mark(rows: list[_Row], separator: str) -> tuple[str, str]:
    """And the doubtful mark. A cell that only one can explain decides; else semicolons go with decimal commas."""
    cells = [cell for row in rows for cell in row.cells if "," in cell or "." in cell]
    votes = collections.Counter(map(_marks_that_fit, cells))
    if votes["."] or votes[","]:
        return "." if votes["."] >= votes[","] else ",", ""
    return (",", ".") if separator == ";" else (".", ",")


def _first_of_data(rows: list[_Row]) -> int:
    """A row with a bad cell is data too. Only one with no number where numbers belong is a heading or a title."""
    first = next(at for at, row in enumerate(rows) if row.numbers > 1)
    numeric, width = NumberTable([], rows[first:]).numeric, len(rows[first].cells)
    while first and len(above := rows[first - 1].cells) <= width:
        if not any(_marks_that_fit(above[at]) for at in numeric if at < len(above)):
            break
        first -= 1
    return first


def read_table(text: str) -> NumberTable:
    if len(checks.instance("text", text, str, "a string")) > MAX_CHARACTERS:
        raise ValueError(f"the text is longer than {MAX_CHARACTERS:,} characters")
    text = text.translate({0xFEFF: None, 0xA0: " ", 0x202F: " ", 0x2212: "-"})
    rows = _split(text, separator := _separator_of(text), MAX_ROWS + _ROWS_TO_JUDGE + 1)
    if max(len(row.cells) for row in rows) > MAX_COLUMNS:
        raise ValueError(f"there are more than {MAX_COLUMNS} columns")
    first = _first_of_data(rows)
    width = collections.Counter(len(row.cells) for row in rows[first:]).most_common(1)[0][0]
    # The names may have a row of units under them.
    above = [row.cells for row in rows[max(first - 2, 0) : first] if len(row.cells) > 1]
    heading, body = (
        above[0] if above and len(above[0]) == width > len(above[-1]) else above[-1] if above else [],
        rows[first:],
    )
    if separator == " " and len(heading) != width:
        heading = []  # names with spaces in them, or a title
    if not 2 <= len(body) <= MAX_ROWS:
        raise ValueError(f"there must be from 2 to {MAX_ROWS:,} rows of numbers")
    for row in body:
        if len(row.cells) > (most := len(heading) or width):
            raise ValueError(
                f"line {row.line} has {len(row.cells)} cells, not {most}; a decimal comma needs ; between cells"
            )
    names = [(heading[at:] or [""])[0] or f"column {at + 1}" for at in range(max(len(heading), width))]
    return NumberTable(names, body, *_decimal_mark(body, separator))
