"""Read a maze as people write it. docs/formats.md lists the forms."""

import csv
import itertools
import re
from collections import Counter

from mbrl_core import checks
from mbrl_core.formats.maze_lines import (
    NO_MAZE,
    SEPARATORS,
    SYMBOLS,
    Line,
    MazeLines,
    Row,
    read_number,
    refuse_if_large,
    sort_lines,
    without_prose,
    without_size,
)
from mbrl_core.formats.maze_lists import rows_of_list
from mbrl_core.worlds.tabular.maze import FLOOR, GOAL, LEGEND, START, WALL, Maze

CELL_PATTERN = r"[(\[]?\s*+(-?\d{1,9}+)[,;\s]++(-?\d{1,9}+)\s*+[)\]]?"  # (row, column)

_REWARD = re.compile(rf"reward\s*+(?:at\s*+)?{CELL_PATTERN}\s*+[=:]\s*+(\S++)(?:\s++#.*)?", re.IGNORECASE)
_MOVING_AI_TERRAIN = dict(zip(".GS@OTW", "...####", strict=True))
_MOVING_AI_HEADER = re.compile(r"type\s++\w++|(height|width)\s++(\d{1,9})", re.IGNORECASE)
_WALLS_ON_EDGES = re.compile(r"([+oO*])-++\1|([.:])--++\2|\|_|_\||\|--|--\||[\u2500-\u257f]")
_FLOAT = re.compile(r"-?\d++\.\d*+(?:e[-+]\d++)?", re.IGNORECASE)
_ZERO_OR_ONE = re.compile(r"(?:-?0|(1))(?:[.,]0*+)?(?:e[-+]0++)?", re.IGNORECASE)


def read_maze(text: str) -> Maze:
    """Read a maze from text. A ValueError names the line, the column and the cause."""
    return maze_of(sort_lines(text))


def maze_of(lines: MazeLines) -> Maze:
    maze = _moving_ai_maze(lines.others) or _listed_maze(lines.others) or _drawn_maze(without_prose(lines.others))
    return _with_rewards(maze, lines.rewards)


def _listed_maze(lines: list[Line]) -> Maze | None:
    rows = rows_of_list(lines)
    return _grid(rows, _legend(rows)) if rows else None


def _drawn_maze(lines: list[Line]) -> Maze:
    size, drawing = without_size(lines)
    rows, blanks_are_floor = _rows_of_drawing(drawing)
    legend = _legend(rows)
    maze = _grid(_padded(rows, legend) if blanks_are_floor else rows, legend)
    if size and size not in ([*maze.shape], [maze.width, maze.height], [maze.height]):
        raise ValueError(
            f"line {lines[0].number} gives the size {' by '.join(map(str, size))}, "
            f"but the maze below it is {maze.height} by {maze.width}"
        )
    return maze


def _rows_of_drawing(lines: list[Line]) -> tuple[list[Row], bool]:
    """The rows, and whether blanks are floor in them."""
    filled = [line for line in lines if line.text.strip()]
    for line in filled:
        if found := _WALLS_ON_EDGES.search(line.text):
            raise ValueError(
                f"{line.place(found.start())}: the walls are drawn on the cells' edges. "
                f"Here a wall fills a whole cell: {LEGEND}"
            )
    refuse_if_large(len(filled), 0)
    floor_is_drawn = any(SYMBOLS.get(mark) == FLOOR for line in filled for mark in set(line.text.upper()))

    for separator in SEPARATORS:
        if any(separator in line.text.strip(" " if not floor_is_drawn else None) for line in filled):
            return _rows_of_sheet(lines, separator, floor_is_drawn)
    spaced = [Row(line, line.text.split()) for line in filled]
    longer = {word for row in spaced for word in row.cells if len(word) > 1}
    is_column = all(len(row.cells) == 1 for row in spaced)
    if longer and not is_column and all(map(_FLOAT.fullmatch, longer)):
        return spaced, False
    if not longer:
        if floor_is_drawn or (is_column and len({len(line.text.rstrip()) for line in lines if line.text}) == 1):
            return spaced, False
        if _evenly_spaced(filled):
            raise ValueError(f"line {filled[0].number}: the spaces could be floor or only spacing. Write . for floor")
    if floor_is_drawn and not any(" " in line.text.strip() for line in filled):
        return [Row(line, _split_drawn(line.text.strip().strip('"'))) for line in filled], False
    _refuse_empty_lines(lines)
    refuse_if_large(len(lines), 0)
    return [Row(line, _split_drawn(line.text.rstrip())) for line in lines], True


def _split_drawn(text: str) -> list[str]:
    return [mark.strip() for mark in text]


def _evenly_spaced(lines: list[Line]) -> bool:
    return len({len(line.text.strip()) for line in lines}) == 1 and all("  " not in line.text.strip() for line in lines)


def _refuse_empty_lines(lines: list[Line]) -> None:
    for line in lines:
        if not line.text:
            raise ValueError(
                f"line {line.number} is empty: it could be open floor or a gap. Fill it with . or delete it"
            )


def _rows_of_sheet(lines: list[Line], separator: str, floor_is_drawn: bool) -> tuple[list[Row], bool]:
    kept = [line for line in lines if line.text.strip() or separator in line.text]
    refuse_if_large(len(kept), 0)
    rows = [
        Row(line, [cell.strip() for cell in next(csv.reader([line.text], delimiter=separator, skipinitialspace=True))])
        for line in kept
    ]
    used = [[column for column, cell in enumerate(row.cells) if cell] for row in rows]
    is_even = len({len(row.cells) for row, columns in zip(rows, used, strict=True) if columns}) == 1
    inner_blanks = any(row[-1] - row[0] >= len(row) for row in used if row)
    outer_blanks = len({(row[0], row[-1]) for row in used if row}) > 1 and is_even
    if floor_is_drawn and not inner_blanks and not outer_blanks:
        # Blank rows and columns round a drawn floor can only be the sheet's margin.
        left, right = min(row[0] for row in used if row), max(row[-1] for row in used if row)
        rows = [Row(row.line, row.cells[left : right + 1]) for row in rows if any(row.cells)]
        return [Row(row.line, _split_drawn(row.cells[0])) for row in rows] if left == right else rows, False
    if separator == "\t" and not is_even:  # an editor that trims the ends of lines leaves nothing of an open row
        _refuse_empty_lines(lines)
    return rows, True


def _padded(rows: list[Row], legend: dict[str, str]) -> list[Row]:
    """Where blanks are floor, a short row ends in floor, but a wholly blank edge could also be a margin."""
    width = max(len(row.cells) for row in rows)
    refuse_if_large(len(rows), width)
    _refuse_unknown(rows, legend)
    rows = [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]
    edges = {f"line {row.line.number}": row.cells for row in (rows[0], rows[-1])}
    edges |= {f"column {column + 1}": [row.cells[column] for row in rows] for column in (0, width - 1)}
    for name, cells in edges.items():
        if not any(cells):
            raise ValueError(
                f"{name} has only blank cells: it could be open floor or a margin. "
                "Write . for every floor cell, or delete it"
            )
    return rows


def _legend(rows: list[Row]) -> dict[str, str]:
    """What each cell means. Another style's symbols count only where ours for the same things are absent."""
    cells = Counter(itertools.chain.from_iterable(row.cells for row in rows))
    count: Counter[str] = Counter()
    for cell, times in cells.items():
        count[cell.upper()] += times
    symbols = {"": FLOOR} | SYMBOLS
    if count["A"] == count["B"] == 1 and not count[START] + count[GOAL]:
        symbols |= {"A": START, "B": GOAL}
    if count["E"] == 1 and count[START] and not count[GOAL]:
        symbols["E"] = GOAL
    if count["%"] and not count[WALL]:
        symbols["%"] = WALL
        if count["P"] and not count[START]:  # a Pac-Man layout, in which a dot is food and blanks are floor
            if count[GOAL] and count["."] and count[""]:
                raise ValueError("in a Pac-Man layout G is a ghost, which a maze cannot have. Delete it, or the dots")
            is_food = not count[GOAL] and (count[""] or count["."] == 1)
            symbols |= {"P": START, ".": GOAL if is_food else FLOOR}
    numbers = {cell: WALL if found[1] else FLOOR for cell in cells if (found := _ZERO_OR_ONE.fullmatch(cell))}
    return _in_either_case(symbols) | numbers


def _in_either_case(symbols: dict[str, str]) -> dict[str, str]:
    return symbols | {symbol.lower(): meaning for symbol, meaning in symbols.items()}


def _moving_ai_maze(lines: list[Line]) -> Maze | None:
    """The benchmark format of Sturtevant (2012). It has no start or goal: S and G are kinds of terrain."""
    top = [line.text.strip().lower() for line in lines[:12]]
    body = top.index("map") + 1 if "map" in top else 0
    header = {line.number: found for line in lines[:body] if (found := _MOVING_AI_HEADER.fullmatch(line.text.strip()))}
    if not header:
        return None
    filled = [line for line in lines[body:] if line.text.strip()]
    refuse_if_large(len(filled), 0)
    maze = _grid([Row(line, list(line.text.strip())) for line in filled], _in_either_case(_MOVING_AI_TERRAIN))
    for number, found in header.items():
        if found[1] and int(found[2]) != (actual := maze.height if found[1][0] in "hH" else maze.width):
            raise ValueError(f"line {number}: the header says {' '.join(found.groups())}, but the map's is {actual}")
    return maze


def _refuse_unknown(rows: list[Row], legend: dict[str, str]) -> None:
    for index, (line, cells) in enumerate(rows):
        if not legend.keys() >= set(cells):
            cell = next(cell for cell in cells if cell not in legend)
            could_be_prose = index in (0, len(rows) - 1) and sum(map(str.isalpha, set(cells) - legend.keys())) > 1
            raise ValueError(
                f"{line.place(max(line.text.find(cell), 0))}: unknown symbol {cell[:20]!r}. The legend is {LEGEND}"
                + ". If this line is a title or a note, set it apart with an empty line" * could_be_prose
            )


def _grid(rows: list[Row], legend: dict[str, str]) -> Maze:
    if not any(row.cells for row in rows):
        raise ValueError(NO_MAZE)
    width = len(rows[0].cells)
    refuse_if_large(len(rows), width)
    _refuse_unknown(rows, legend)
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(
                f"line {line.number}, column {min(len(cells), width) + 1}: this row has {len(cells)} cells, "
                f"but line {rows[0].line.number} has {width}"
            )
    return Maze(tuple("".join(map(legend.__getitem__, cells)) for _, cells in rows))


def checked_cell(maze: Maze, row: str, column: str) -> tuple[int, int]:
    """From the two groups of CELL_PATTERN."""
    return (
        checks.whole_number("the row", int(row), 0, maze.height - 1),
        checks.whole_number("the column", int(column), 0, maze.width - 1),
    )


def _with_rewards(maze: Maze, lines: list[Line]) -> Maze:
    rewards: dict[tuple[int, int], float] = {}
    for line in lines:
        try:
            if not (found := _REWARD.fullmatch(line.text)):
                raise ValueError("write it as: reward (row, column) = 0.5")
            cell = checked_cell(maze, found[1], found[2])
            reward = checks.number("the reward", read_number("the reward", found[3]), -1e6, 1e6)
            if rewards.setdefault(cell, reward) != reward:
                raise ValueError(f"an earlier line gives {cell} the reward {rewards[cell]:g}; keep one of the two")
        except ValueError as error:
            raise ValueError(f"line {line.number}: {error}") from None
    return Maze(maze.rows, tuple((*cell, reward) for cell, reward in sorted(rewards.items())))
