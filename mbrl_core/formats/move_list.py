"""Read a list of moves as people type it: by number or by name, with or without move numbers and players."""

import re
import unicodedata
from typing import NamedTuple

from mbrl_core.worlds.game import BoardGame
from mbrl_core.worlds.games.go import Go
from mbrl_core.worlds.games.tic_tac_toe import CELL_NAMES, TicTacToe

MAX_CHARACTERS = 100_000

_WORD = re.compile(r"((?:top|bottom)[ -](?:left|right)|-?[^\W_]+(?:-[^\W_]+)*)([.):]?)")
_FILLERS = ("move", "moves", "play", "column", "cell", "array")


class _Word(NamedTuple):
    text: str
    mark: str  # the punctuation that may make it a move number, as in "1." or "1)"


class _Terms(NamedTuple):
    names: dict[str, int]
    players: dict[str, int]
    hint: str


def read_moves(text: str, game: BoardGame, opener: int) -> list[int]:
    """A ValueError names a word that is no move, or says how the list is ambiguous. Legality is not checked."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the list of moves is longer than {MAX_CHARACTERS:,} characters")
    terms = _terms(game)
    text = _plain(text, terms)
    words = [_Word(*found) for found in _WORD.findall(text) if found[0] not in _FILLERS]
    if game.n_moves <= 10 and not isinstance(game, Go) and len(words) == 1 and words[0].text.isdecimal():
        words = [_Word(digit, "") for digit in words[0].text]  # these moves are single digits, so "3342" is four
    _refuse_pairs(text, game)
    moves: list[int] = []
    numbering: list[tuple[str, int]] = []  # each move number, and how many moves come before it
    places = _places_of_move_numbers(words, terms)
    for place, (word, _) in enumerate(words):
        if place in places:
            numbering.append((word, len(moves)))
        elif word in terms.players:
            _check_player(words[place : place + 2], terms, (opener + len(moves)) % 2, len(moves) + 1)
        elif word in terms.names:
            moves.append(terms.names[word])
        elif word.isdecimal() and len(word) < 10 and int(word) < game.n_moves:
            moves.append(int(word))
        else:
            raise ValueError(f"move {len(moves) + 1} ({word[:12]}) is no move of this game; {terms.hint}")
    _check_numbering(numbering, len(moves))
    return moves


def _terms(game: BoardGame) -> _Terms:
    if isinstance(game, Go):
        names = {game.notation(move).lower(): move for move in range(game.n_moves)}
        last = game.notation(game.size - 1)
        hint = f"on this {game.size}x{game.size} board write a point from A1 to {last}{', with no I' * ('J' in last)}"
        return _Terms(names, {"b": 0, "black": 0, "w": 1, "white": 1}, f"{hint}, or pass")
    if isinstance(game, TicTacToe):
        names = {name.replace(" ", gap): cell for cell, name in enumerate(CELL_NAMES) for gap in " -"}
        return _Terms(names | {"center": 4}, {"x": 0, "o": 1}, "write a cell from 0 at the top left to 8")
    return _Terms({}, {}, f"write a column from 0 on the left to {game.n_moves - 1}")


def _plain(text: str, terms: _Terms) -> str:
    """In lower case, without comments, Markdown fences, a title, or what Python prints round a number."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\N{MINUS SIGN}", "-")
    lines = [line for line in text.splitlines() if line.strip() and not re.match(r"\s*(#\s*[^\W\d]|```\w*$)", line)]
    title = [word for word, _ in _WORD.findall(lines[0])] if len(lines) > 1 else []
    if len(title) > 1 and all(word.isalpha() and word not in terms.names for word in title):
        del lines[0]
    text = re.sub(r"np\.int\d\d\((\d+)\)|, dtype=\w+", r"\1", "\n".join(lines))
    text = re.sub(r"(?:#|\bmove )(\d+)\b[.):]?", r" \1: ", text)
    text = re.sub(r"\b([xo])(?=\d)", r"\1 ", text) if "x" in terms.players else text
    if re.fullmatch(r"\s*\w+(-\w+)+\s*", text) and text.strip() not in terms.names:
        return text.replace("-", " ")  # among other separators, "1-0" is a result and not two moves
    decimals = re.findall(r"[\w.]+", text)
    if decimals and all(re.fullmatch(r"\d+\.0+", word) for word in decimals):
        if _counts_up([word.partition(".")[0] for word in decimals], 1):
            raise ValueError(f"{decimals[0]} may be move 1, or a move number and move 0; write 1 or 1. 0")
        return re.sub(r"\.0+", "", text)
    return text


def _counts_up(numbers: list[str], first: int) -> bool:
    return numbers == [str(first + place) for place in range(len(numbers))]


def _refuse_pairs(text: str, game: BoardGame) -> None:
    """Numbers that stand two to a line, or two to a bracket, may be something other than two moves."""
    groups = [re.findall(r"[\w.:]+", part) for part in re.split(r"[\n)\]]|(?<=\d,\d) ", text)]
    pairs = [group for group in groups if group]
    if len(pairs) < 2 or not all(len(pair) == 2 and "".join(pair).isdecimal() for pair in pairs):
        return
    if re.search(r"(?m)^[ (]*\d+\)", text):
        return
    if any(_counts_up([number for number, _ in pairs], first) for first in (0, 1)):
        raise ValueError(
            "the first number of each pair may be a move or count the moves; "
            "put a full stop after a move number, or write the moves alone on one line"
        )
    rows, columns = game.shape
    if game.n_moves > columns and all(len(word) == 1 and int(word) <= rows for pair in pairs for word in pair):
        raise ValueError(f"the pairs of numbers look like rows and columns; {_terms(game).hint}")


def _places_of_move_numbers(words: list[_Word], terms: _Terms) -> set[int]:
    numbers = [place for place, word in enumerate(words) if word.text.isdecimal()]
    names_points = any(word.text in terms.names and word.text != "pass" for word in words)
    labels = [
        words[place].text for place in numbers if place + 1 < len(words) and not words[place + 1].text.isdecimal()
    ]
    if names_points and (len(labels) > 1 or labels in (["0"], ["1"], ["2"])):
        return set(numbers)  # "1 C3 2 B2" needs no punctuation
    marks = [word.mark for word in words if word.text not in terms.players]
    if len(marks) > 1 and len({*marks[:-1], marks[1]}) == 1 and len(numbers) == len(marks):
        return set()  # one mark throughout is a separator, as in "4:0:8" or NumPy's "[4. 0. 8.]"
    places: set[int] = set()
    for place in numbers:
        may_end_list = place == len(words) - 1 and not (places and words[place].mark == words[min(places)].mark)
        if words[place].mark and place - 1 not in places and not may_end_list:
            places.add(place)
    return places


def _check_player(words: list[_Word], terms: _Terms, due: int, number: int) -> None:
    player, *following = (word.text for word in words)
    # In Go "B 2" may be the point B2.
    if not following or following[0] in terms.players or (player == "b" and following[0].isdecimal()):
        raise ValueError(f"move {number} ({player}) is no move of this game; {terms.hint}")
    if terms.players[player] != due:
        name = max((name for name, each in terms.players.items() if each == due), key=len)
        raise ValueError(f"move {number} is given to {player.title()}, but it is {name.title()}'s turn")


def _check_numbering(numbering: list[tuple[str, int]], n_moves: int) -> None:
    """The numbers count either moves or, as in chess, pairs of moves. A gap means that a move is missing."""
    if not numbering:
        return
    first = 0 if numbering[0][0] == "0" and not numbering[0][1] else 1
    stride = 2 if numbering[1:2] and numbering[1] == (str(first + 1), 2) else 1
    for written, before in numbering:
        if before % stride or written.lstrip("0") != str(first + before // stride).lstrip("0"):
            raise ValueError(f"move {before + 1} is numbered {written[:12]}, so a move is missing or out of order")
        if before == n_moves:
            raise ValueError(f"no move follows the move number {written}")
