"""Read a maze as people write it. docs/formats.md lists the forms."""

import csv
import re
from typing import NamedTuple

from mbrl_core import checks
from mbrl_core.worlds.maze import FLOOR, LEGEND, MAX_SIDE, Maze

MAX_CHARACTERS = 8 * MAX_SIDE**2  # room for the largest maze with every cell quoted and separated

_SYMBOLS = dict(zip(".F0#X1SGHC", "...###SGHC", strict=True))
_MOVING_AI_TERRAIN = dict(zip(".GS@OTW", "...####", strict=True))
_MOVING_AI_HEADER = re.compile(r"(type\s+\w+|(height|width)\s+(\d{1,9})|map)", re.IGNORECASE)
_REWARD = re.compile(r"reward\s*\(?\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)?\s*=\s*(\S+)", re.IGNORECASE)
# Lines on the world round the drawing, which the pages read (experiments/maze_file.py). To a Maze they are notes.
_NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
SETTING_LINE = re.compile(rf"(slip|step cost) *= *({_NUMBER})", re.IGNORECASE)
EARLIER_CELL_LINE = re.compile(
    rf"until step (\d{{1,9}}): *\((\d{{1,9}}), *(\d{{1,9}})\) is (\S)(?: with reward ({_NUMBER}))?", re.IGNORECASE
)
_WALLS_ON_EDGES = re.compile(r"\+-{1,4}\+|\|_|_\||[─│┌┐└┘├┤┬┴┼]")
_QUOTED = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'")
_INNER_LIST = re.compile(r"\[([^\[\]]*)\]")
_SEPARATORS = ";,\t|"


class _Line(NamedTuple):
    number: int
    text: str


class _Row(NamedTuple):
    line: _Line
    cells: list[str]  # "" is a blank


def read_maze(text: str) -> Maze:
    """Read a maze from text. A ValueError names the line, the column and the cause."""
    checks.instance("text", text, str, "a string")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the text is too long for a maze of at most {MAX_SIDE}x{MAX_SIDE} cells")
    lines = [_Line(*line) for line in enumerate(text.lstrip("\ufeff").replace("\xa0", " ").splitlines(), 1)]
    for form in (SETTING_LINE, EARLIER_CELL_LINE):
        lines = [line for line in lines if not form.fullmatch(line.text.strip())]
    if any(line.text.strip().lower() == "map" for line in lines[2:8]):
        return _moving_ai_maze(lines)
    rewards = [line for line in lines if _REWARD.match(line.text.strip())]
    reward_numbers = {line.number for line in rewards}
    lines = [line for line in lines if line.number not in reward_numbers]
    rows = _rows_of_list(lines) or _rows_of_drawing(_without_prose(lines))
    return _with_rewards(_grid(rows, _SYMBOLS), rewards)


def _is_prose(text: str) -> bool:
    """A title or a note, rather than a row with a slip of the finger in it."""
    marks = [mark for mark in text.upper() if not mark.isspace() and mark not in _SEPARATORS + '"']
    foreign = [mark for mark in marks if mark not in _SYMBOLS]
    has_words = len({mark for mark in foreign if mark.isalpha()}) >= 2
    is_one_piece = len(text.split()) in (1, len(marks))  # no spaces, or one between every two marks
    is_drawn = is_one_piece and marks.count(".") + marks.count("#") >= 2
    return text.startswith("```") or (has_words and 2 * len(foreign) >= len(marks) and not is_drawn)


def _without_prose(lines: list[_Line]) -> list[_Line]:
    """Drop titles above the drawing and notes below it, and the empty rows that set them apart."""
    drawn = [i for i, line in enumerate(lines) if line.text.strip(' "' + _SEPARATORS) and not _is_prose(line.text)]
    if not drawn:
        raise ValueError(f"the text holds no maze; draw one with {LEGEND}")
    first, last = drawn[0], drawn[-1] + 1
    above = [] if any(_is_prose(line.text) for line in lines[:first]) else lines[:first]
    below = [] if any(_is_prose(line.text) for line in lines[last:]) else lines[last:]
    return (
        [line for line in above if line.text.strip()]
        + lines[first:last]
        + [line for line in below if line.text.strip()]
    )


def _rows_of_list(lines: list[_Line]) -> list[_Row]:
    """A Python or JSON list of strings or of lists, or a printed NumPy array. No rows if it is neither."""
    text = "\n".join(line.text for line in lines)
    lists = [found for found in _INNER_LIST.finditer(text) if _QUOTED.search(found[1]) or not _is_prose(found[1])]
    if len(lists) == 1:
        pieces = [
            (found.start(), _split_drawn(found[1] or found[2] or ""))
            for found in _QUOTED.finditer(text, *lists[0].span())
        ]
    else:
        pieces = [(found.start(), re.findall(r"[^\s,\"']+", found[1])) for found in lists]
    _refuse_if_large(len(pieces), 0)
    return [_Row(lines[text.count("\n", 0, offset)], cells) for offset, cells in pieces]


def _split_drawn(text: str) -> list[str]:
    return [mark.strip() for mark in text]


def _rows_of_drawing(lines: list[_Line]) -> list[_Row]:
    for line in lines:
        if found := _WALLS_ON_EDGES.search(line.text):
            raise ValueError(
                f"line {line.number}, column {found.start() + 1}: the walls are drawn on the cells' edges. "
                f"Here a wall fills a whole cell: {LEGEND}"
            )
    filled = [line for line in lines if line.text.strip()]
    _refuse_if_large(len(filled), 0)
    if any(len(line.text) > 8 * MAX_SIDE for line in filled):
        raise ValueError(f"a line is too long for a maze of at most {MAX_SIDE}x{MAX_SIDE} cells")
    floor_is_drawn = any(_SYMBOLS.get(mark) == FLOOR for line in filled for mark in set(line.text.upper()))

    for separator in _SEPARATORS:
        if any(separator in line.text.strip(" " if not floor_is_drawn else None) for line in filled):
            return _rows_of_sheet(filled, separator, floor_is_drawn)
    words = [line.text.split() for line in filled]
    if all(len(word) == 1 for row in words for word in row):
        if floor_is_drawn or max(map(len, words)) == 1 == len({len(line.text.rstrip()) for line in filled}):
            return [_Row(line, row) for line, row in zip(filled, words, strict=True)]
        if _evenly_spaced(filled):
            raise ValueError(f"line {filled[0].number}: the spaces could be floor or only spacing. Write . for floor")
    if floor_is_drawn and not any(" " in line.text.strip() for line in filled):
        return [_Row(line, _split_drawn(line.text.strip().strip('"'))) for line in filled]
    return _rows_with_blank_floor(lines)


def _evenly_spaced(lines: list[_Line]) -> bool:
    return len({len(line.text.strip()) for line in lines}) == 1 and all("  " not in line.text.strip() for line in lines)


def _rows_with_blank_floor(lines: list[_Line]) -> list[_Row]:
    for line in lines:
        if not line.text:
            raise ValueError(
                f"line {line.number} is empty: it could be open floor or a gap. Fill it with . or delete it"
            )
    return _padded([_Row(line, _split_drawn(line.text.rstrip())) for line in lines])


def _rows_of_sheet(lines: list[_Line], separator: str, floor_is_drawn: bool) -> list[_Row]:
    rows = [
        _Row(line, [cell.strip() for cell in next(csv.reader([line.text], delimiter=separator, skipinitialspace=True))])
        for line in lines
    ]
    used = [[column for column, cell in enumerate(row.cells) if cell] for row in rows]
    inner_blanks = any(row[-1] - row[0] >= len(row) for row in used if row)
    outer_blanks = len({(row[0], row[-1]) for row in used if row}) > 1 and len({len(row.cells) for row in rows}) == 1
    if floor_is_drawn and not inner_blanks and not outer_blanks:
        # Blank rows and columns round a drawn floor can only be the sheet's margin.
        left, right = min(row[0] for row in used if row), max(row[-1] for row in used if row)
        rows = [_Row(row.line, row.cells[left : right + 1]) for row in rows if any(row.cells)]
        return [_Row(row.line, list(row.cells[0])) for row in rows] if left == right else rows
    return _padded(rows)


def _padded(rows: list[_Row]) -> list[_Row]:
    """Where blanks are floor, a short row ends in floor, but a wholly blank edge could also be a margin."""
    width = max(len(row.cells) for row in rows)
    _refuse_if_large(len(rows), width)
    rows = [_Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]
    edges = {f"line {row.line.number}": row.cells for row in (rows[0], rows[-1])}
    edges |= {f"column {column + 1}": [row.cells[column] for row in rows] for column in (0, width - 1)}
    for name, cells in edges.items():
        if not any(cells):
            raise ValueError(
                f"{name} has only blank cells: it could be open floor or a margin. "
                "Write . for every floor cell, or delete it"
            )
    return rows


def _moving_ai_maze(lines: list[_Line]) -> Maze:
    """The benchmark format of Sturtevant (2012). It has no start or goal: S and G are kinds of terrain."""
    filled = [line for line in lines if line.text.strip()]
    body = next(index for index, line in enumerate(filled) if line.text.strip().lower() == "map") + 1
    maze = _grid([_Row(line, list(line.text.strip())) for line in filled[body:]], _MOVING_AI_TERRAIN)
    for line in filled[:body]:
        found = _MOVING_AI_HEADER.fullmatch(line.text.strip())
        if found and found[2] and int(found[3]) != (actual := getattr(maze, found[2].lower())):
            raise ValueError(f"line {line.number}: the header says {found[0]}, but the map's is {actual}")
    return maze


def _refuse_if_large(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        side = f"{height:,} rows" if height > width else f"{width:,} columns"
        raise ValueError(f"the maze has {side}; the limit is {MAX_SIDE}x{MAX_SIDE}")


def _grid(rows: list[_Row], symbols: dict[str, str]) -> Maze:
    if not rows or not rows[0].cells:
        raise ValueError(f"the text holds no maze; draw one with {LEGEND}")
    width = len(rows[0].cells)
    _refuse_if_large(len(rows), width)
    known = {"": FLOOR} | symbols | {symbol.lower(): meaning for symbol, meaning in symbols.items()}
    for line, cells in rows:
        if not known.keys() >= set(cells):
            cell = next(cell for cell in cells if cell not in known)
            raise ValueError(
                f"line {line.number}, column {max(line.text.find(cell), 0) + 1}: unknown symbol {cell[:20]!r}. "
                f"The legend is {LEGEND}"
            )
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(
                f"line {line.number}, column {min(len(cells), width) + 1}: this row has {len(cells)} cells, "
                f"but line {rows[0].line.number} has {width}"
            )
    return Maze(tuple("".join(map(known.__getitem__, cells)) for _, cells in rows))


def _with_rewards(maze: Maze, lines: list[_Line]) -> Maze:
    rewards = {}
    for line in lines:
        try:
            found = _REWARD.fullmatch(line.text.strip())
            if not found:
                raise ValueError("write it as: reward (row, column) = 0.5")
            row = checks.whole_number("the row", int(found[1]), 0, maze.height - 1)
            column = checks.whole_number("the column", int(found[2]), 0, maze.width - 1)
            rewards[row, column] = checks.number("the reward", float(found[3]), -1e6, 1e6)
        except ValueError as error:
            raise ValueError(f"line {line.number}: {error}") from None
    return Maze(maze.rows, tuple((*cell, reward) for cell, reward in sorted(rewards.items())))
