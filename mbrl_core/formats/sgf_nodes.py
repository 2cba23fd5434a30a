"""The main line of an SGF file as nodes of properties, whatever its encoding. Names and comments are not kept whole."""

import re
from typing import NamedTuple

from sgfmill import sgf_grammar

Node = dict[str, list[str]]  # each property's values, in lower case and without blanks

_CHARSET = re.compile(rb"CA\s*\[\s*([\w-]{1,40})\s*\]")
_MOVE = re.compile(rb"[;\]]\s*[BW]\s*\[")
# What programs and people get wrong, and its repair. In Shift JIS, GBK and Big5 the second byte of a letter may be a
# backslash or a bracket, which the first two allow for, since such a file often names no encoding or is pasted garbled.
_REPAIRS = (
    # A backslash after a garbled letter escapes nothing if the next property, or the end, follows the bracket.
    (r"(?<=[\x80-\u2122\ufffd])\\(?=\][\s;()]*(?:[A-Z]+\[[^\]]*(?<![\0-\x7f]\\)\]|\Z))", ""),
    # A bracket ends no value if another closes before any opens, as in PB[Lee [3k]].
    (r"\](?!\s*[;)])(?=(?:[^\[\]]|(?<=[^\0-\x7f])\[)*\])", " "),
    # The semicolon is missing from the first node of the game or of a variation.
    (r"\((?=\s*(?:[A-Z]{2}|[BW])\[)", "(;"),
    # Web pages indent with blanks that SGF does not know.
    (r"[^\S\n]|\ufeff", " "),
)
# sgfmill would drop the small letters of a name, as old versions of the format ask, and so lose these.
_NAMES_IN_ANY_CASE = re.compile(r"\b(?:gm|sz|km|ha|pl|a[bwe]|[bw])(?=\s*\[)", re.IGNORECASE)


class MainLine(NamedTuple):
    nodes: list[Node]
    has_more_games: bool


def looks_like_sgf(text: str) -> bool:
    return bool(re.search(r"\(\s*;|\b[A-Z]{2}\[|\b[BW]\[[a-z]{0,2}\]", text))


def read_main_line(data: bytes | str) -> MainLine:
    text = data if isinstance(data, str) else _text(data)
    for fault, repair in _REPAIRS:
        text = re.sub(fault, repair, text)
    source = _NAMES_IN_ANY_CASE.sub(lambda name: name[0].upper(), text).encode(errors="replace")
    end = sgf_grammar.tokenise(source)[1]
    try:
        tree = sgf_grammar.parse_sgf_game(source)
    except ValueError as error:
        raise ValueError(f"this is not an SGF file that can be read: {_fault(source, end, str(error))}") from None
    after, *more_games = re.split(rb"\(\s*;", source[end:], maxsplit=1)
    if _MOVE.search(after):
        raise ValueError(f"a parenthesis on line {_line(source, end)} closes the game, but more moves follow it")
    nodes = [
        {name: ["".join(value.decode().lower().split()) for value in values] for name, values in node.items()}
        for node in sgf_grammar.main_sequence_iter(tree)
    ]
    return MainLine(nodes, bool(more_games))


def _text(data: bytes) -> str:
    """Latin-1 is the format's default, and keeps every bracket, where a wrongly guessed encoding swallows some."""
    from bs4 import UnicodeDammit  # here, as it would slow `import mbrl_core`

    named = [name.decode() for name in _CHARSET.findall(data)[:1]]
    # An editor that saves a file as UTF-8 leaves its CA as it was. Only ISO 2022 can be mistaken for UTF-8.
    encodings = named if "2022" in "".join(named) else ["utf-8", *named]
    return UnicodeDammit(data, user_encodings=[*encodings, "latin-1"]).unicode_markup or ""


def _line(source: bytes, offset: int) -> int:
    return source.count(b"\n", 0, offset) + 1


def _fault(source: bytes, end: int, complaint: str) -> str:
    """sgfmill stops at `end`, and reports an unexpected end whether or not the file goes on."""
    if not end:
        return "it lacks the (; with which a game begins"
    if "unexpected end" not in complaint:
        return complaint
    rest = source[end:].lstrip()
    if not rest or (rest.startswith(b"[") and b"]" not in rest):
        return "it ends before the game's closing parenthesis, so it may have been cut short"
    excerpt = rest.decode().partition("\n")[0][:20]
    return f"on line {_line(source, len(source) - len(rest))}, {excerpt!r} is not part of any property"
