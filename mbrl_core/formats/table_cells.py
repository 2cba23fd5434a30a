"""What the cells of a table say: numbers and dates as people write them, or that a value is missing."""

import collections
import contextlib
import datetime
import functools
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

LARGEST = 1e100

_MISSING = re.compile(r"|n/?a|n\.a\.|-?nan|nat|null|none|missing|<na>|\\n|[-–—?.]{1,3}|#n/a|#[a-z/0]{3,6}[!?]", re.I)
_TRUTH = {"true": 1.0, "false": 0.0}

_CURRENCY = "[$€£¥₹]"
_WHOLE = r"[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+|[0-9]+"
_DIGITS = r"(?:(?:" + _WHOLE + r")(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
_AMOUNT = rf"(?:{_CURRENCY} ?)?{_DIGITS}(?: ?(?:%|{_CURRENCY}))?"
_NUMBER = rf"(?:(?:{_CURRENCY} ?)?[-+–])?{_AMOUNT}|\({_AMOUNT}\)"  # accounts put a negative amount in brackets
_WITH_MARK = {mark: re.compile(_NUMBER.format(mark=mark, group=group)) for mark, group in (".,", ",.")}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|\.)?", r"(?:\d{4}|\d\d)"
_DAY_AND_MONTH = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2{_YEAR}")  # in either order
_MONTH_AND_SHORT_YEAR = re.compile(rf"{_MONTH}-\d\d", re.I)
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rf"(?:{_DAY_AND_MONTH.pattern}|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}"
    rf"|(?:{_DAY}[-/ ]?{_MONTH}|{_MONTH}[-/ ]{_DAY}(?=\D)),?[-/ ]?{_YEAR}"
    rf"|{_MONTH}[- ]\d{{4}}|{_MONTH_AND_SHORT_YEAR.pattern}|\d{{4}}[- ]{_MONTH}(?:[- ]\d\d?)?)"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?",
    re.I | re.ASCII,
)
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)


class CellError(ValueError):
    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_value(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _WITH_MARK.values()) or is_date(cell)


def is_text(cell: str) -> bool:
    return not is_value(cell) and not is_missing(cell)


def _marks_that_fit(cell: str) -> str:
    return "".join(mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(cell))


def decimal_mark(cells: Iterable[str]) -> str:
    """The one that most cells need, or "" if each of them can be read with either."""
    votes = collections.Counter(_marks_that_fit(cell) for cell in cells if "," in cell or "." in cell)
    return "," if votes[","] > votes["."] else "." if votes["."] else ""


def _number(row: int, cell: str, mark: str) -> float:
    if not _WITH_MARK[mark].fullmatch(cell):
        if is_missing(cell) or cell.lower() in _TRUTH:
            return _TRUTH.get(cell.lower(), math.nan)
        other = f"has another decimal mark than the rest, which use {'a point' if mark == '.' else 'a comma'}"
        raise CellError(row, f"{cell[:30]} {other if _marks_that_fit(cell) else 'is not a number'}")
    value = float(re.sub(rf"[^-+0-9eE{mark}]", "", cell.replace("–", "-").replace("(", "-")).replace(",", "."))
    if not abs(value) < LARGEST:
        raise CellError(row, f"{cell[:30]} is too large")
    return value / 100 if "%" in cell else value


def numbers(cells: Sequence[str], mark: str, is_mark_known: bool) -> list[float]:
    """A cell such as 1,350 has a thousands mark only if the rest of the table bears that out."""
    values = [_number(row, cell, mark) for row, cell in enumerate(cells)]
    if len(signs := set(re.findall(_CURRENCY, "".join(cells)))) > 1:
        row = next(row for row, cell in enumerate(cells) if max(signs) in cell)
        raise CellError(row, f"{cells[row][:30]} is in another currency than the cells with {min(signs)}")
    group = "," if mark == "." else "."
    doubtful = {row for row, cell in enumerate(cells) if group in cell and len(_marks_that_fit(cell)) > 1}
    if doubtful:
        rest = [row for row, value in enumerate(values) if row not in doubtful and not math.isnan(value)]
        row, decimals = min(doubtful, key=lambda row: abs(values[row])), sum(mark in cells[row] for row in rest)
        # Past about the square root of 1,000, reading it as a decimal puts it nearer to the rest.
        is_far = bool(rest) and abs(values[row]) > 30 * max(abs(values[row]) for row in rest)
        if not is_mark_known or (is_far and decimals >= min(2, len(rest))):
            raise CellError(
                row,
                f"the mark in {cells[row]} could part decimals or thousands; "
                f"write {values[row]:g} or {f'{values[row] / 1000:.4f}'.replace('.', mark)}",
            )
    return values


@functools.cache
def _date_parser() -> Any:
    from dateutil import parser  # type: ignore[import-untyped]

    class ExcelYears(parser.parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            """By default the century depends on today's date, so a file's meaning would change."""
            return year if century_specified or year > 99 else year + (2000 if year < 30 else 1900)

    return parser.parser(ExcelYears())


def _is_day_first(cells: Sequence[str]) -> bool:
    found = {row: match for row, cell in enumerate(cells) if (match := _DAY_AND_MONTH.search(cell[:24]))}
    found = {row: match for row, match in found.items() if not cells[row][: match.start()][-1:].isdigit()}
    day_first = [row for row, match in found.items() if int(match[1]) > 12]
    month_first = [row for row, match in found.items() if int(match[3]) > 12]
    if day_first and month_first:
        earlier, later = sorted([day_first[0], month_first[0]])
        raise CellError(later, f"{cells[later][:30]} and {cells[earlier][:30]} have day and month in opposite orders")
    if day_first or month_first:
        return bool(day_first)
    for row, match in found.items():
        if match[2] != "." and int(match[1]) != int(match[3]):  # with points, the day is always first
            raise CellError(row, f"{cells[row][:30]} could have the day or the month first; write dates as 2020-12-31")
    return True


def _moment(cell: str, is_day_first: bool) -> datetime.datetime:
    with contextlib.suppress(ValueError):
        return datetime.datetime.fromisoformat(cell)  # a hundred times quicker
    moment: datetime.datetime = _date_parser().parse(
        f"1-{cell}" if _MONTH_AND_SHORT_YEAR.fullmatch(cell) else cell,
        default=_EPOCH,
        dayfirst=is_day_first and not re.search(r"\d{4}[-/.]", cell[:16]),
    )
    return moment


def days(cells: Sequence[str]) -> list[float]:
    """Since the start of 1970. A time with a zone is taken to UTC."""
    is_day_first, values = _is_day_first(cells), [math.nan] * len(cells)
    for row, cell in enumerate(cells):
        with contextlib.suppress(ValueError, OverflowError):
            if is_date(cell):
                moment = _moment(cell, is_day_first)
                values[row] = (moment.replace(tzinfo=moment.tzinfo or datetime.UTC) - _EPOCH) / datetime.timedelta(1)
        if math.isnan(values[row]) and not is_missing(cell):
            raise CellError(row, f"{cell[:30]} is not a date")
    return values
