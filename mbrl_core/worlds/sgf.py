"""Read a Go position from an SGF file: its set-up stones and its main line."""

from typing import NamedTuple

from sgfmill import sgf

from mbrl_core import checks
from mbrl_core.worlds.game import FIRST, SECOND, Position, position_after
from mbrl_core.worlds.go import MAX_SIZE, MIN_SIZE, Go

MAX_BYTES = 1_000_000


class GoRecord(NamedTuple):
    game: Go
    black: list[int]
    white: list[int]
    opener: int
    moves: list[int]

    @property
    def start(self) -> Position:
        return self.game.start(self.black, self.white, self.opener)


def read_sgf(data: bytes | str) -> GoRecord:
    """A ValueError says what is wrong, and names an illegal move by its number."""
    data = data.encode() if isinstance(data, str) else checks.instance("data", data, bytes, "the text of an SGF file")
    if len(data) > MAX_BYTES:
        raise ValueError(f"the SGF file is longer than {MAX_BYTES:,} bytes")
    try:
        # Only coordinates and numbers are read, so the encoding of names and comments does not matter.
        file = sgf.Sgf_game.from_bytes(data, override_encoding="iso-8859-1")
    except ValueError as error:
        raise ValueError(f"this is not an SGF file that can be read: {error}") from None
    root, size = file.get_root(), file.get_size()
    if root.has_property("GM") and root.get_raw("GM").strip() != b"1":
        raise ValueError("the SGF file is of another game than Go")
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise ValueError(
            f"the board is {size}x{size}; sizes from {MIN_SIZE}x{MIN_SIZE} to {MAX_SIZE}x{MAX_SIZE} are supported"
        )
    try:
        game = Go(size, float(file.get_komi()))
    except ValueError:
        raise ValueError("the komi (KM) is not a number") from None
    record = _main_line(file, game)
    position_after(game, record.moves, record.start)
    return record


def _main_line(file: sgf.Sgf_game, game: Go) -> GoRecord:
    def cell(point: tuple[int, int] | None) -> int:
        return (
            game.size**2 if point is None else (game.size - 1 - point[0]) * game.size + point[1]
        )  # rows count upwards

    stones: dict[int, str] = {}
    opener = FIRST
    moves: list[int] = []
    for node in file.main_sequence_iter():
        try:
            setup, (colour, point) = node.get_setup_stones(), node.get_move()
            to_play = node.get("PL") if node.has_property("PL") else None
        except ValueError:
            raise ValueError(f"move {len(moves) + 1}, or a stone set up before it, is not on the board") from None
        if any(setup) and moves:
            raise ValueError(f"stones are set up after move {len(moves)}; that is only supported before the first")
        stones |= {cell(each): kind for kind, points in zip("bwe", setup, strict=True) for each in points}
        if not moves and (colour or to_play):
            opener = FIRST if (colour or to_play) == "b" else SECOND
        if colour and colour != "bw"[(opener + len(moves)) % 2]:
            raise ValueError(f"move {len(moves) + 1} is illegal: the same player moves twice")
        moves += [cell(point)] * bool(colour)
    black, white = (sorted(place for place, kind in stones.items() if kind == side) for side in "bw")
    return GoRecord(game, black, white, opener, moves)
