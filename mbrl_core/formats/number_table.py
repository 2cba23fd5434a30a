"""Read columns of numbers and dates as spreadsheets save or paste them. docs/formats.md lists the forms.

Each row of the file is empty, is the heading, is a row of the table, or is listed as left out.
"""

import collections
import functools
import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.formats.decoding import decoded
from mbrl_core.formats.table_cells import CellError, days, decimal_mark, is_date, is_missing, is_text, is_value, numbers
from mbrl_core.formats.table_rows import ROWS_TO_JUDGE, Row, rows_of, separator_of

ROW_NAMES = "row names"  # the name given to the unnamed first column that R and pandas write

_MOST_NOTES = 20  # below a table; a longer run of odd rows is data with bad cells
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?", re.I)
_RULE = re.compile(r"[-:=+ ]{3,}")  # under the names, in Markdown and in printed tables
_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,8}[°%²³^].{0,8}|[$€£1-]|[kMGcmµμunp]?(s|m|g|l|L|N|J|W|V|A|K|Hz|Pa|Ω|mol|eV|Wh|bar)(/.{1,8})?"
    r"|(?i:(sec(onds?)?|min(utes?)?|h|hours?|days?|years?|deg(rees)?|rad|ppm|rpm|mph|in|ft|lbs?|usd|eur|db)(/.{1,8})?)"
)


@dataclass(frozen=True)
class NumberTable:
    names: list[str]
    rows: list[Row] = field(repr=False)
    left_out: dict[int, str] = field(default_factory=dict)  # by line: "title", "units" or "note"
    usual_mark: str = field(default=".", repr=False)  # for decimals, where no cell shows it

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def lines(self) -> list[int]:
        """Where each row is in the file, counting from 1."""
        return [row.line for row in self.rows]

    @functools.cached_property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers or dates."""
        return _numeric(self.rows[:ROWS_TO_JUDGE])

    @functools.cached_property
    def _mark(self) -> str:
        return decimal_mark(cell for row in self.rows for cell in row.cells)

    def _cells(self, number: int) -> list[str]:
        number = checks.whole_number("column", number, -len(self.names), len(self.names) - 1) % len(self.names)
        return [row.cell(number) for row in self.rows]

    def is_date(self, number: int) -> bool:
        judged = list(itertools.islice(itertools.filterfalse(is_missing, self._cells(number)), ROWS_TO_JUDGE))
        return 2 * sum(map(is_date, judged)) > len(judged)

    def column(self, number: int) -> NDArray[np.float64]:
        """A missing cell is NaN, and a date is days since 1970. Any other text in this column is a ValueError."""
        cells = self._cells(number)
        try:
            if self.is_date(number):
                return np.array(days(cells))
            mark = decimal_mark(cells) or self._mark
            return np.array(numbers(cells, mark or self.usual_mark, bool(mark)))
        except CellError as error:
            place = f"line {self.rows[error.row].line}, column {number % len(self.names) + 1}"
            raise ValueError(f"{place} ({self.names[number][:30]}): {error}") from None


def _numeric(rows: list[Row]) -> list[int]:
    values, texts = collections.Counter[int](), collections.Counter[int]()
    for row in rows:
        for at, cell in enumerate(row.cells):
            if not is_missing(cell):
                (values if is_value(cell) else texts)[at] += 1
    return sorted(at for at in values if values[at] >= texts[at])


class _Shape(NamedTuple):
    """What most rows of data look like, by which the other rows are told from them."""

    width: int
    numeric: frozenset[int]

    @classmethod
    def of(cls, rows: list[Row]) -> _Shape:
        full = list(itertools.islice((row for row in rows if row.has_values(2) and not row.is_comment), ROWS_TO_JUDGE))
        # Reversed, so that a title loses a tie.
        width = collections.Counter(len(row.cells) for row in reversed(full)).most_common(1)[0][0]
        return cls(width, frozenset(_numeric([row for row in full if len(row.cells) == width])))

    def texts(self, row: Row) -> int:
        """How many stand where numbers belong."""
        return sum(is_text(cell) for at, cell in enumerate(row.cells) if at in self.numeric)

    def is_data(self, row: Row) -> bool:
        return row.has_values(2) and not self.texts(row) and not row.is_comment

    def is_heading(self, row: Row) -> bool:
        return len(row.cells) == self.width and self.texts(row) == len(self.numeric)

    def is_words(self, row: Row) -> bool:
        if row.is_comment:
            return True
        return not row.has_values(1) and bool(self.texts(row) or (is_text(row.cells[0]) and not any(row.cells[1:])))

    def is_remark(self, row: Row) -> bool:
        """Above or below the data, a row is not part of it even if it holds numbers, when words lead it."""
        first = next(filter(None, row.cells))
        is_odd = len(row.cells) != self.width or (is_text(first) and not first[0].isdigit())
        return self.is_words(row) or (is_odd and bool(self.texts(row))) or bool(_TOTAL.fullmatch(first))


def _is_units(row: Row) -> bool:
    cells = list(filter(None, row.cells))
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _first_of_data(rows: list[Row], shape: _Shape) -> int:
    """A row with a bad or missing cell is data too."""
    top = rows[:ROWS_TO_JUDGE]
    data = [at for at, row in enumerate(top) if shape.is_data(row)]
    heading = next((at for at, row in enumerate(top) if shape.is_heading(row)), 0)
    below = [at for at in data if at > heading]
    if 0 < len(data) - len(below) < min(4, len(below)):
        data = below  # the few numbers above a heading are its title
    first = data[0] if data else next(at for at, row in enumerate(rows) if shape.is_data(row) or row.has_values(2))
    while first and not shape.is_remark(rows[first - 1]) and set(rows[first - 1].cells) != {"-"}:  # unitless
        first -= 1
    is_under_heading = first > 1 and shape.is_heading(rows[first - 2]) and rows[first - 1].has_values(1)
    return first - (is_under_heading and not _is_units(rows[first - 1]) and not rows[first - 1].is_comment)


def _has_numbers_for_names(rows: list[Row]) -> bool:
    """Whether the first row is a heading of years, or the 0, 1, 2 with which pandas heads unnamed columns."""
    (label, *cells), below = rows[0].cells, rows[1:ROWS_TO_JUDGE]

    def count_from(start: int, cells: list[str]) -> bool:
        return len(cells) > 1 and cells == [str(start + step) for step in range(len(cells))]

    if not is_value(label):
        is_year = bool(cells and re.fullmatch(r"(19|20)\d\d", cells[0]))
        return count_from(int(cells[0]), cells) if is_year else not label and (cells == ["0"] or count_from(0, cells))
    if not below or not count_from(0, rows[0].cells):
        return False
    if any(cell.lstrip("-").isdigit() for row in below for cell in row.cells):
        raise ValueError(
            f"line {rows[0].line} could be data, or the heading that pandas gives to unnamed columns; "
            "if it is data put a row of names above it, and if not put names in its place"
        )
    return True


def _heading_and_units(above: list[Row], shape: _Shape, separator: str) -> tuple[Row | None, Row | None]:
    def as_heading(row: Row) -> Row | None:
        if row.is_comment:  # as NumPy writes it
            row = row._replace(cells=[row.cells[0][1:].strip(), *row.cells[1:]][separator == " " :])
        if separator == " ":  # otherwise it has names with spaces in them, or is a title
            return row if len(row.cells) in (shape.width, shape.width - 1) and len(row.cells) > 1 else None
        return row if len(row.cells) > 1 and any(row.cells[1:]) else None

    *_, upper, lower = None, None, *(row for row in above if not _RULE.fullmatch("".join(row.cells)))
    if upper and lower and _is_units(lower) and lower.line == upper.line + 1:
        heading = as_heading(upper)
        if heading and sum(map(bool, heading.cells)) >= len(shape.numeric) - 1 and not heading.has_values(1):
            return heading, lower
    return lower and as_heading(lower), None


def _lacks_row_names(heading: Row, body: list[Row], separator: str) -> bool:
    """Whether the heading is one short because it has no cell above them, as R writes it and pandas prints it."""
    if any(len(row.cells) != len(heading.cells) + 1 for row in body) or not any(row.cells[-1] for row in body):
        return False
    firsts = [row.cells[0] for row in body]
    is_count = any(firsts == [str(start + at) for at in range(len(body))] for start in (0, 1))
    # Between commas, the extra cell is as likely to come from a decimal comma.
    return all(row.start[0] == '"' for row in body) or (separator != "," and (is_count or all(map(is_text, firsts))))


def _names(heading: Row | None, body: list[Row], shape: _Shape, separator: str) -> list[str]:
    """Also checks that no row has values that would land under the wrong name."""
    names = heading.cells if heading else []
    if heading and _lacks_row_names(heading, body, separator):
        names = ["", *names]
    most, least = len(names) or shape.width, max(shape.numeric, default=0) + 1 if separator == " " else 0
    for row in body:
        if len(row.cells) < least or any(map(is_value, row.cells[most:])):
            advice = {",": "; a cell with a comma, as a decimal mark too, needs quotation marks or ; between cells"}
            advice[" "] = "; between spaces, write NA for a missing cell and quote a cell with a space"
            raise ValueError(f"line {row.line} has {len(row.cells)} cells, not {most}{advice.get(separator, '')}")
    if names and not names[0] and all(row.cells[0] for row in body):
        names = [ROW_NAMES, *names[1:]]
    names = [" ".join(name.split()) for name in names] or [""] * most
    used = 1 + max(
        at for cells in [names, *(row.cells[:most] for row in body)] for at, cell in enumerate(cells) if cell
    )
    return [name or f"column {at + 1}" for at, name in enumerate(names[:used])]


def read_table(data: str | bytes, *, max_rows: int | None = None, max_columns: int | None = None) -> NumberTable:
    """Read a file's content, or pasted text. Past a limit that is given, it is refused without being read through."""
    text = decoded(data) if isinstance(data, bytes) else checks.instance("data", data, str, "text or bytes")
    if "\0" in text:
        raise ValueError("it is not a text file; from a spreadsheet, save it as CSV")
    for written, plain in {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " ", "\u2009": " ", "−": "-"}.items():
        text = text.replace(written, plain)
    separator, most = separator_of(text := text.rstrip("\x1a")), max_rows and max_rows + ROWS_TO_JUDGE
    rows = list(itertools.islice(rows_of(text, separator), most))
    if max_columns and max(len(row.cells) for row in rows) > max_columns:
        raise ValueError(f"there are more than {max_columns:,} columns")

    shape = _Shape.of(rows)
    first = _first_of_data(rows, shape)
    heading, units = _heading_and_units(rows[:first], shape, separator)
    if not heading and _has_numbers_for_names(rows[first:]):
        heading, first = rows[first], first + 1
    notes = len(list(itertools.takewhile(shape.is_remark, rows[:first:-1][:_MOST_NOTES]))) % _MOST_NOTES
    # Another heading in the middle starts another table. It stays, to be refused with its column.
    body = [
        row
        for row in rows[first : len(rows) - notes]
        if not shape.is_words(row) or (shape.is_heading(row) and not (heading and row.cells == heading.cells))
    ]
    if max_rows and (len(body) > max_rows or len(rows) == most):
        raise ValueError(f"there are more than {max_rows:,} rows")
    if not body:
        raise ValueError("there is no row of numbers under the names")

    kept = {row.line for row in [*body, heading] if row}
    left_out = {
        row.line: "units" if row is units else "title" if at < first else "note"
        for at, row in enumerate(rows)
        if row.line not in kept
    }
    return NumberTable(_names(heading, body, shape, separator), body, left_out, "," if separator == ";" else ".")
