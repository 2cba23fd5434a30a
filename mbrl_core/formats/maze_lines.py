"""Tell a maze's rows from the other lines of its text: statements such as a reward, titles, notes and a size.

Every pattern here must match in linear time, since a short link can unpack to a long text.
"""

import re
import string
from collections import Counter
from typing import NamedTuple

from mbrl_core import checks
from mbrl_core.worlds.tabular.maze import GOAL, LEGEND, MAX_SIDE, START, WALL

MAX_CHARACTERS = 8 * MAX_SIDE**2  # room for the largest maze with every cell quoted and separated
MAX_LINES = MAX_SIDE * (MAX_SIDE + 4)  # room for it as JSON with a cell on each line
SYMBOLS = dict(zip(".F0#X1█SGHC", "...####SGHC", strict=True))
SEPARATORS = ";,\t|"
NO_MAZE = f"the text holds no maze; draw one with {LEGEND}"

_PADDING = ' "' + SEPARATORS
# What a word processor puts in place of the typed characters.
_AS_TYPED = str.maketrans("\xa0“”‘’−–", " \"\"''--", "\ufeff\u200b") | {ord("…"): "..."}
# Only how each begins, so that a statement with a mistake in it is refused, and not passed over as a note.
_STATEMENT = re.compile(
    r"""[\s",;]*+(?:
        (?P<reward>reward\s*+(?:(?:at\s*+)?[(\[]\s*+-?\d++[,;\s]|\d++\s*+,\s*+\d++\s*+\)?\s*+=))
        | (?P<setting>(?:slip|step[ _]cost)\s*+[=:]\s*+[-+]?[.,]?\d)
        | (?P<change>until\s++step\s++\d++\s*+:?\s*+\()
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SIZE = re.compile(r"([1-9]\d{0,3})(?:[\s,;x×]++([1-9]\d{0,3}))?", re.IGNORECASE)
_TITLE_WORDS = re.compile(r"maze|level|map|grid|world|lake|small|simple|sep=", re.IGNORECASE)
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
_LONGEST_LINE = 32 * MAX_SIDE  # `numpy.savetxt` writes 25 characters a cell


class Line(NamedTuple):
    number: int
    text: str
    offset: int = 0  # where the text starts in its line, if it is only a part of one

    def place(self, index: int) -> str:
        """Of the character at this index, for a message."""
        before = self.text[:index].split("\n")
        return f"line {self.number + len(before) - 1}, column {len(before[-1]) + self.offset * (len(before) == 1) + 1}"


class Row(NamedTuple):
    line: Line
    cells: list[str]  # "" is a blank


class MazeLines(NamedTuple):
    """To a Maze, settings and changes are notes. The pages read them, in experiments/shared/tabular/maze_file.py."""

    rewards: list[Line]
    settings: list[Line]
    changes: list[Line]
    others: list[Line]


def sort_lines(text: str) -> MazeLines:
    checks.instance("text", text, str, "a string")
    if len(text) > MAX_CHARACTERS or len(texts := text.translate(_AS_TYPED).splitlines()) > MAX_LINES:
        raise ValueError(f"the text is too long for a maze of at most {MAX_SIDE}x{MAX_SIDE} cells")
    lines = MazeLines([], [], [], [])
    statements = {"reward": lines.rewards, "setting": lines.settings, "change": lines.changes}
    for number, line in enumerate(texts, 1):
        if line and (found := _STATEMENT.match(line)):
            statements[str(found.lastgroup)].append(Line(number, line.strip().strip(_PADDING)))
        elif line or texts[number - 2]:  # one empty line stands for a run of them
            lines.others.append(Line(number, line))
    return lines


def read_number(name: str, text: str) -> float:
    """With a decimal point or a decimal comma, or as a percentage."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{name} {text} could mean {text.replace(',', '')} or {text.replace(',', '.')}; write which")
    try:
        return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ValueError(f"{name} must be a number, not {text[:20]!r}") from None


def refuse_if_large(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        side = f"{height:,} rows" if height > width else f"{width:,} columns"
        raise ValueError(f"the maze has {side}; the limit is {MAX_SIDE}x{MAX_SIDE}")


def without_prose(lines: list[Line]) -> list[Line]:
    """Drop titles above the drawing and notes below it, and the empty rows that set them apart."""
    filled = {index for index, line in enumerate(lines) if line.text.strip().strip(_PADDING)}
    if len(filled) > 4 * MAX_SIDE:
        refuse_if_large(len(filled), 0)
    drawn = [index for index in filled if not _is_prose(lines[index].text)]
    if not drawn:
        raise ValueError(NO_MAZE)
    first, last = min(drawn), max(drawn)
    absent = {START, GOAL}.difference(*(lines[index].text.upper() for index in drawn))
    while first - 1 in filled and _could_be_row(lines[first - 1].text, lines[first].text, absent):
        first -= 1
    while last + 1 in filled and _could_be_row(lines[last + 1].text, lines[last].text, absent):
        last += 1
    above = lines[:first] if first == min(filled) else []
    below = lines[last + 1 :] if last == max(filled) else []
    drawing = lines[first : last + 1]
    if any(len(line.text) > _LONGEST_LINE for line in above + drawing + below):
        raise ValueError(f"a line is too long for a maze of at most {MAX_SIDE}x{MAX_SIDE} cells")
    return _blank_rows(above, drawing[0].text) + drawing + _blank_rows(below, drawing[-1].text)


def _blank_rows(lines: list[Line], row: str) -> list[Line]:
    """White space is a row only if it is as wide as the row beside it, and that is not a solid wall."""
    tabs = row.count("\t")
    cells = row.split("\t") if tabs else row
    is_open = len(cells) > 1 and any(SYMBOLS.get(cell.upper()) != WALL and cell != "%" for cell in cells)
    return [
        line
        for line in lines
        if line.text.strip() or (is_open and (line.text.count("\t") + 1 if tabs else len(line.text)) == len(cells))
    ]


def _is_markup(text: str) -> bool:
    """A code fence, a title's underline, or the letters that name a sheet's columns."""
    cells = re.split(f"[{_PADDING}]+", text.strip(_PADDING).upper(), maxsplit=25)[:25]
    is_heading = len(cells) > 2 and cells == list(string.ascii_uppercase[: len(cells)])
    return is_heading or text.startswith("```") or bool(re.fullmatch(r"={3,}+\s*+", text))


def _is_prose(text: str) -> bool:
    """A title or a note, rather than a row with a slip of the finger in it."""
    marks = Counter(mark for mark in text.upper() if not mark.isspace() and mark not in _PADDING)
    foreign = {mark: count for mark, count in marks.items() if mark not in SYMBOLS}
    letters = set(filter(str.isalpha, foreign))
    has_words = len(letters) >= 2 and letters != {"A", "B"}
    is_one_piece = len(text.split()) in (1, marks.total())  # no spaces, or one between every two marks
    is_drawn = is_one_piece and marks["."] + marks["#"] >= 2
    return _is_markup(text) or (has_words and 2 * sum(foreign.values()) >= marks.total() and not is_drawn)


def _could_be_row(text: str, row: str, absent: set[str]) -> bool:
    """Whether a line of mostly unknown letters, which touches this row of the drawing, may be a row too.

    `absent` has the start's or the goal's symbol, if the drawing lacks it.
    """
    text = text[:_LONGEST_LINE]
    if _is_markup(text):
        return False
    if _is_mostly_cells(text, row):
        return True
    text, row = text.strip(), row.strip()
    if _holds_row(text, len(row)) or _holds_row(text[::-1], len(row)):
        return True
    cells = re.findall(rf"[^\s{_PADDING}]+", text)
    marks = "".join(cells)
    if len(marks) == len(cells):
        return marks.upper() != "MAZE"
    if _has_words(text, absent):
        return False
    has_repeated_cell = " " not in text and len(set(cells)) < len(cells)  # the names in a heading all differ
    has_repeated_letter = len(set(marks)) < len(marks) and not _VOWEL.search(marks)  # unlike "MDP"
    return len(text) == len(row) or has_repeated_cell or has_repeated_letter


def _is_mostly_cells(text: str, row: str) -> bool:
    """Whether it is parted as the row is, and only a few of its cells are words, such as NaN."""
    separator = next((mark for mark in SEPARATORS if mark in row), None)
    cells = [cell.strip(_PADDING).upper() for cell in text.split(separator)]
    is_parted_alike = len(cells) == len(row.split(separator)) > (1 if separator else 2)
    return is_parted_alike and 2 * sum(cell in SYMBOLS for cell in cells) >= sum(map(bool, cells))


def _has_words(text: str, absent: set[str]) -> bool:
    """A lone word counts only if it is capitalised, and its capital is not the start or goal that the maze lacks."""
    runs = re.findall(r"[^\W\d_]{2,}", text)
    if _TITLE_WORDS.search(text) or not all(map(str.isascii, runs)):
        return True
    words = [run for run in runs if len(run) > 2 and _VOWEL.search(run)]
    return any(" " in text or (word.istitle() and word[0] not in absent) for word in words)


def _holds_row(text: str, width: int) -> bool:
    """Whether it starts with a whole row, as one with a remark beside it does."""
    row, rest = text[:width], text[width:]
    is_whole = width > 2 and len(row.strip(_PADDING)) > width // 2 and not rest[:1].isalnum()
    return is_whole and set(row.upper()) <= {*SYMBOLS, *_PADDING}


def without_size(lines: list[Line]) -> tuple[list[int], list[Line]]:
    """The one or two numbers above a drawing, as programming exercises have them, and the lines after those."""
    for count in (2, 1):
        text = " ".join(line.text.strip(_PADDING) for line in lines[:count])
        rest = [line for line in lines[count:] if line.text.strip(_PADDING)]
        if rest and (found := _SIZE.fullmatch(text)):
            size = [int(number) for number in found.groups() if number]
            marks = set().union(*(line.text for line in rest))
            # Zeros and ones may also be cells: those of a narrow maze, or walls where blanks are floor.
            is_narrow = len(size) == count and len(str(size[0])) == len(rest[-1].text.strip(_PADDING))
            fits = len(rest) in size and max(len(line.text.rstrip()) for line in rest) in size
            are_walls = set(text) <= set("1 ") and "1" in marks and "0" not in marks and not fits
            if max(size) > 1 and not (set(text) <= set("01 ") and (is_narrow or are_walls)):
                return size, lines[lines.index(rest[0]) :]
    return [], lines
