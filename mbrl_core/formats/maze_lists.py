"""A maze's rows from code: a Python, JSON or C list of strings or of lists, or a printed NumPy array.

Neither `json` nor `ast` reads a printed array, or finds a list among the lines round it.
"""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mbrl_core.formats.maze_lines import Line, Row, refuse_if_large
from mbrl_core.worlds.tabular.maze import MAX_SIDE

_CALL = r"[\w.]*+\(|dtype=[^\s)\]]*+"  # such as np.int64(1), of which only the argument counts
_ITEM = re.compile(rf"""{_CALL}|(?:[bru](?=["']))?(?P<item>"[^"\n]*+"|'[^'\n]*+'|[^\s,\[\]()"']++)""")
# A list on one line is one token, so that a bare # in it is a wall and not a comment.
_TOKEN = re.compile(rf"\[[^\[\]\n]*+\]|[\[\]]|(?:#|//).*|{_ITEM.pattern}")
_COMMENT_OR_OPENING = re.compile(r"^[ \t]*+(?:#|//).*|\[", re.MULTILINE)
_DRAWN_ROW = re.compile(r"^(?![#\s]*?$|[1-9]\d*+ [1-9]\d*+$)[.F0#X1SGHC ,;\t]++$", re.IGNORECASE | re.MULTILINE)
_DEEPEST = 8


class _List(NamedTuple):
    start: int
    end: int
    items: list[_List | str]  # a string keeps its quotes

    @property
    def is_nested(self) -> bool:
        return any(isinstance(item, _List) for item in self.items)

    @property
    def strings(self) -> list[str]:
        return [item[1:-1] for item in self.items if isinstance(item, str) and item[0] in "\"'"]


class _Code:
    def __init__(self, lines: list[Line]) -> None:
        self.lines, self.text = lines, "\n".join(line.text for line in lines)
        if re.search(r"\{\s*+\{", self.text):
            self.text = self.text.replace("{", "[").replace("}", "]")
        self.starts = [0, *itertools.accumulate(len(line.text) + 1 for line in lines)]
        self.n_lists = 0
        self.unclosed: int | None = None

    def part(self, start: int, end: int) -> Line:
        index = bisect.bisect_right(self.starts, start) - 1
        return Line(self.lines[index].number, self.text[start:end], start - self.starts[index])

    def refusal(self, start: int, cause: str) -> ValueError:
        return ValueError(f"{self.part(start, start).place(0)}: {cause}")

    def outer_lists(self) -> Iterator[_List]:
        end = 0
        while found := _COMMENT_OR_OPENING.search(self.text, end):
            end = found.end()
            if found[0] == "[":
                tokens = _TOKEN.finditer(self.text, found.start())
                outer = self._list(next(tokens), tokens, 1)
                if self.unclosed is not None:
                    return
                yield outer
                end = outer.end

    def _list(self, opening: re.Match[str], tokens: Iterator[re.Match[str]], depth: int) -> _List:
        self.n_lists += 1
        if depth > _DEEPEST or self.n_lists > 4 * MAX_SIDE:
            raise self.refusal(opening.start(), f"there are too many lists for a maze of at most {MAX_SIDE} rows")
        if opening[0] != "[":
            return _List(*opening.span(), list(filter(None, _ITEM.findall(opening[0]))))
        items: list[_List | str] = []
        for token in tokens:
            if token["item"]:
                items.append(token["item"])
            elif token[0] == "]":
                return _List(opening.start(), token.end(), items)
            elif token[0][0] == "[":
                items.append(self._list(token, tokens, depth + 1))
        self.unclosed = opening.start()
        return _List(opening.start(), len(self.text), items)

    def rows(self, maze: _List) -> Iterator[Row]:
        refuse_if_large(len(maze.items), 0)
        end = maze.start
        for item in maze.items:
            if isinstance(item, str):
                start = self.text.find(item, end)
                item = _List(start, start + len(item), [item])
            end = item.end
            if "..." in item.items:
                raise self.refusal(item.start, "the array was printed with ... in place of cells; print its .tolist()")
            cells = [cell.strip("\"'") if isinstance(cell, str) else "[" for cell in item.items]
            is_drawn = len(cells) == 1 == len(item.strings)
            yield Row(self.part(item.start, end), [cell.strip() for cell in (cells[0] if is_drawn else cells)])


def rows_of_list(lines: list[Line]) -> list[Row]:
    """No rows if the maze is not written as a list. Other lists, such as `start = [0, 0]`, are notes."""
    if not any("[" in line.text or "{" in line.text for line in lines):
        return []
    code = _Code(lines)
    lists = list(code.outer_lists())
    bounds = [0, *(bound for each in lists for bound in (each.start, each.end)), len(code.text)]
    if _DRAWN_ROW.search("[]".join(code.text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))):
        return []
    if code.unclosed is not None:
        raise code.refusal(code.unclosed, "this [ is never closed, so the maze may be cut short")
    lists = [each for each in lists if each.items and not _is_remark(each)]
    mazes = [each for each in lists if each.is_nested] or [
        each for each in lists if len(each.strings) > (len(lists) > 1) and (len(lists) == 1 or len(each.strings[0]) > 1)
    ]
    if len(mazes) > 1:
        raise code.refusal(mazes[1].start, "a second list of rows starts here; keep only one maze")
    if not mazes:  # each row may be printed as a list of its own
        return list(code.rows(_List(0, 0, [*lists]))) if len(lists) > 1 else []
    [maze] = mazes
    while len(maze.items) == 1 and isinstance(inner := maze.items[0], _List) and inner.is_nested:
        maze = inner
    return list(code.rows(maze))


def _is_remark(found: _List) -> bool:
    """Such as [first draft] in a title, or the type list[list[int]]."""
    words = [item for item in found.items if isinstance(item, str)]
    return all(map(str.isalpha, words)) and any(len(word) > 1 and word.strip("FXSGHC") for word in words)
