"""Read a Go position from an SGF file: its set-up stones and its main line."""

import math
import re
from typing import NamedTuple

from sgfmill import sgf_properties

from mbrl_core import checks
from mbrl_core.formats.sgf_nodes import Node, read_main_line
from mbrl_core.worlds.game import FIRST, SECOND, Position, illegal_move, legal_moves, play
from mbrl_core.worlds.games.go import MAX_SIZE, MIN_SIZE, Go

MAX_BYTES = 1_000_000
MAX_KOMI = MAX_SIZE**2

_PLAYERS = {"b": FIRST, "black": FIRST, "1": FIRST, "w": SECOND, "white": SECOND, "2": SECOND}
_PLAYER_NAMES = ("Black", "White")
# Chinese records count komi in stones, each worth two points, and the Fox server writes either kind in hundredths.
_KOMI_IN_POINTS = {written: komi for komi in (5.5, 6.5, 7, 7.5) for written in (50 * komi, 100 * komi)}
_KOMI_IN_POINTS |= {2.75: 5.5, 3.25: 6.5, 3.75: 7.5}


class _Record(NamedTuple):
    game: Go
    black: list[int]
    white: list[int]
    opener: int
    moves: list[int]


class GoRecord(_Record):
    notes: tuple[str, ...] = ()  # a sentence for each thing that was left out, or not taken as the file writes it

    @property
    def start(self) -> Position:
        return self.game.start(self.black, self.white, self.opener)


class _Turn(NamedTuple):
    number: int  # as the file counts its moves
    player: int
    move: int


def read_sgf(data: bytes | str) -> GoRecord:
    """A ValueError says what is wrong, and names an illegal move by its number, its point and the rule."""
    if not isinstance(data, str):
        checks.instance("data", data, bytes, "the text of an SGF file")
    if len(data) > MAX_BYTES:
        raise ValueError(f"the SGF file is longer than {MAX_BYTES:,} bytes")
    nodes, has_more_games = read_main_line(data)
    notes = ["The file holds more than one game, and the first was read."] if has_more_games else []
    if _property(nodes, "GM") not in ("", "1"):
        raise ValueError("the SGF file is of another game than Go")
    game = Go(_size(nodes), _komi(nodes, notes))
    black, white, turns, to_play = _stones_and_turns(nodes, game)
    handicap = _property(nodes, "HA")
    if not black and not white:
        black, turns = _handicap_stones(handicap, turns, game, notes)
    turns = _without_resumptions(turns, game, notes)
    if to_play is None:
        to_play = SECOND if black and not white and _count(handicap) else FIRST
    record = GoRecord(game, black, white, turns[0].player if turns else to_play, [turn.move for turn in turns])
    record.notes = tuple(notes)
    _check_moves(game, record.start, turns)
    return record


def _property(nodes: list[Node], name: str) -> str:
    """One that describes the whole game, in whichever node it stands. An empty one is the same as none."""
    values = sorted({value for node in nodes for value in node.get(name, ()) if value})
    if len(values) > 1:
        raise ValueError(f"the file gives both {name}[{values[0]:.20}] and {name}[{values[1]:.20}]; remove one")
    return values[0] if values else ""


def _count(text: str) -> int:
    return int(text) if re.fullmatch(r"\d{1,3}", text) else 0


def _size(nodes: list[Node]) -> int:
    written = _property(nodes, "SZ")
    if not (sides := re.fullmatch(r"(\d{1,3})(?:[:x](\d{1,3}))?", written or "19")):
        raise ValueError(f"the board's size, SZ[{written:.20}], is not a whole number")
    columns, rows = int(sides[1]), int(sides[2] or sides[1])
    if columns != rows:
        raise ValueError(f"the board is {columns}x{rows}; only square boards are supported")
    if not MIN_SIZE <= rows <= MAX_SIZE:
        raise ValueError(
            f"{'' if written else 'the file gives no size (SZ), which means that '}the board is {rows}x{rows}; "
            f"sizes from {MIN_SIZE}x{MIN_SIZE} to {MAX_SIZE}x{MAX_SIZE} are supported"
        )
    return rows


def _komi(nodes: list[Node], notes: list[str]) -> float:
    written = _property(nodes, "KM")
    try:
        number = float(written.replace(",", ".").replace("\N{MINUS SIGN}", "-") or 0)
    except ValueError:
        number = math.nan
    is_from_fox = any("foxwq" in program for node in nodes for program in node.get("AP", ()))
    komi = 0.5 if is_from_fox and number == 50 else float(_KOMI_IN_POINTS.get(number, number))
    if not abs(komi) <= MAX_KOMI:
        raise ValueError(f"the komi, KM[{written:.20}], is not a number of points from {-MAX_KOMI} to {MAX_KOMI}")
    if komi != number:
        notes.append(f"KM[{number:g}] is how some servers write a komi of {komi:g} points, and was read as that.")
    return komi


def _cell(point: str, game: Go, role: str) -> int:
    try:
        row, column = sgf_properties.interpret_go_point(point.encode(), game.size) or (-1, -1)
    except ValueError:
        row = column = -1
    if row < 0:
        raise ValueError(f"{role}, [{point:.20}], is not a point on the {game.size}x{game.size} board")
    return int((game.size - 1 - row) * game.size + column)  # sgfmill's rows count upwards


def _set_up(node: Node, game: Go) -> dict[int, str]:
    """The property that sets each cell. A value is one point, or the opposite corners of a rectangle."""
    cells: dict[int, str] = {}
    for name in ("AB", "AW", "AE"):
        for value in filter(None, dict.fromkeys(node.get(name, ()))):
            corners = [divmod(_cell(point, game, "a set-up stone"), game.size) for point in value.split(":", 1)]
            rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
            for cell in (row * game.size + column for row in rows for column in columns):
                if cells.setdefault(cell, name) != name:
                    raise ValueError(f"{game.notation(cell)} is set up by both {cells[cell]} and {name}")
    return cells


def _stones_and_turns(nodes: list[Node], game: Go) -> tuple[list[int], list[int], list[_Turn], int | None]:
    """Black's set-up stones, White's, the moves, and the player whom PL names to move next."""
    stones: dict[int, str] = {}
    turns: list[_Turn] = []
    to_play = None
    for node in nodes:
        if (added := _set_up(node, game)) and turns:
            raise ValueError(f"stones are set up after move {len(turns)}; that is only supported before the first")
        stones |= added
        if named := _property([node], "PL"):
            if named not in _PLAYERS:
                raise ValueError(f"the player to move, PL[{named:.20}], is neither B nor W")
            to_play = _PLAYERS[named]
        for name in (name for name in node if name in ("B", "W")):
            number, (point, *more) = len(turns) + 1, node[name]
            if more:
                raise ValueError(f"move {number} has several points; each move needs a semicolon before it")
            move = game.size**2 if point in ("", "tt", "pass") else _cell(point, game, f"move {number}")
            turns.append(_Turn(number, _PLAYERS[name.lower()], move))
            to_play = None
    if turns and to_play == turns[-1].player:
        raise ValueError(f"PL gives {_PLAYER_NAMES[to_play]} a second turn in a row, after move {len(turns)}")
    black, white = (sorted(cell for cell, name in stones.items() if name == side) for side in ("AB", "AW"))
    return black, white, turns, to_play


def _handicap_stones(written: str, turns: list[_Turn], game: Go, notes: list[str]) -> tuple[list[int], list[_Turn]]:
    """For a file that sets up no stones: those of its handicap, and the moves that follow them."""
    count, opens_with_black = _count(written), bool(turns) and turns[0].player == FIRST
    if written and not written.isdecimal() and not opens_with_black:
        raise ValueError(f"the handicap, HA[{written:.20}], is not a whole number, and the file sets up no stones")
    if count < 2:
        return [], turns
    if not opens_with_black:
        stones = _fixed_handicap(count, game.size)
        points = ", ".join(map(game.notation, stones))
        notes.append(f"The file does not place its {count} handicap stones, so they are on the usual points: {points}.")
        return stones, turns
    # Black plays the stones as moves, and in some files White passes between them.
    placed: list[int] = []
    for turn in turns:
        if (turn.player == FIRST) == (turn.move == game.size**2):
            break
        if turn.move in placed:
            raise ValueError(illegal_move(game, game.start(placed), turn.move, turn.number))
        placed += [turn.move] if turn.player == FIRST else []
        if len(placed) == count:
            notes.append(f"The first {turn.number} moves place the handicap, and were read as set-up stones.")
            return sorted(placed), turns[turn.number :]
    raise ValueError(f"the handicap is {count} stones (HA), but Black places {len(placed)}; correct or remove HA")


def _fixed_handicap(count: int, size: int) -> list[int]:
    """The star points of the Go Text Protocol's fixed handicap."""
    if size < 7 or count == 3 or count > (9 if size == 9 else 4):
        reason = "programs differ on the third corner" if count == 3 and size >= 7 else "they have no usual points"
        raise ValueError(
            f"the file does not place its {count} handicap stones, and on {size}x{size} {reason}; list them with AB"
        )
    near, middle, far = 2, size // 2, size - 3
    pairs = [(near, far), (far, near), (near, near), (far, far), (middle, near), (middle, far)]
    pairs += [(near, middle), (far, middle)]
    points = pairs[: count - count % 2] + [(middle, middle)] * (count % 2)
    return sorted(row * size + column for row, column in points)


def _without_resumptions(turns: list[_Turn], game: Go, notes: list[str]) -> list[_Turn]:
    """Two passes end a game here, so those after which either player plays on are left out. No stone changes."""
    kept: list[_Turn] = []
    for turn in turns:
        if [earlier.move for earlier in kept[-2:]] == [game.size**2] * 2:
            if turn.move == game.size**2:
                continue
            del kept[-2 if turn.player == kept[-2].player else -1 :]
        if kept and turn.player == kept[-1].player:
            raise ValueError(
                f"move {turn.number} is illegal: the same player, {_PLAYER_NAMES[turn.player]}, moves twice in a row"
            )
        kept.append(turn)
    if left_out := len(turns) - len(kept):
        passes = "1 pass was" if left_out == 1 else f"{left_out} passes were"
        notes.append(f"The file goes on after two passes, which end a game here, so {passes} left out.")
    return kept


def _check_moves(game: Go, position: Position, turns: list[_Turn]) -> None:
    for turn in turns:
        if turn.move not in legal_moves(game, position):
            raise ValueError(illegal_move(game, position, turn.move, turn.number))
        play(game, position, turn.move)
