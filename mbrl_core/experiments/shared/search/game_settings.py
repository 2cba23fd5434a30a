"""A game on a Play tab, as settings: its moves, and what each was played with. The past stays, and the future forks."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from mbrl_core import checks
from mbrl_core.experiments.shared.search.root_position import MOVES
from mbrl_core.settings import Choice, Group, Integer, Kind, Many, Packed, SettingError, Settings, setting

HUMAN = Choice("you", "You play", {"first": "first", "second": "second", "neither": "nobody: watch"})
_LATER = Many("later", "The rest of the game", MOVES.item, MOVES.most)


class Span(NamedTuple):
    """The moves `line[start:end]` were played on the Play tab with these settings."""

    start: int
    end: int
    human: str
    search: tuple[Any, ...]  # the values of the class's SEARCH_FIELDS


def spans_kind(*search_kinds: Kind) -> Kind:
    """For a subclass's `played`. The order of the kinds is part of the link format."""
    bounds = [Integer(key, key.title(), 0, MOVES.most) for key in ("start", "end")]
    span, label = Group("played", "Span", (*bounds, HUMAN, *search_kinds)), "Who played the moves"
    return Packed("played", label, Many("played", label, span, MOVES.most))


@dataclass(frozen=True)
class GameSettings(Settings):
    """`moves` lead to the position that the other tabs study, and the game goes on from there with `later`.

    A move in no span was set up, by a preset, a link or a click on another tab, and is credited to nobody.
    """

    SEARCH_FIELDS: ClassVar[tuple[str, ...]] = ()  # all that decides a search and can change during a game

    moves: tuple[int, ...] = setting((), MOVES)
    human: str = setting("first", HUMAN)
    later: tuple[int, ...] = setting((), _LATER)
    played: tuple[tuple[Any, ...], ...] = setting((), spans_kind())

    @property
    def line(self) -> tuple[int, ...]:
        """All the game's moves."""
        return self.moves + self.later

    @property
    def spans(self) -> list[Span]:
        return [Span(start, end, human, tuple(search)) for start, end, human, *search in self.played]

    @property
    def search_values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self.SEARCH_FIELDS)

    def span_at(self, index: int) -> Span | None:
        return next((span for span in self.spans if span.start <= index < span.end), None)

    def check_together(self) -> None:
        super().check_together()
        bounds = [bound for span in self.played for bound in span[:2]] + [len(self.line)]
        if bounds != sorted(bounds) or any(start == end for start, end, *_ in self.played):
            raise SettingError("played", f"played must be spans of the game's {len(self.line)} moves, in order")
        if self.later:
            try:
                self.replace(moves=self.line, later=(), played=())
            except SettingError as error:
                raise SettingError("later" if error.name == "moves" else error.name, str(error)) from None

    def replace(self, **changes: Any) -> Self:
        """A step along the game's own line keeps the rest of it. Any other position forks it."""
        if "played" in changes or not changes.keys() & {"moves", "later"}:
            return super().replace(**changes)
        moves = tuple(changes.get("moves", self.moves))
        is_same_game = all(value == getattr(self, name) for name, value in changes.items() if name != "moves")
        is_on_line = self.later and is_same_game and self.line[: len(moves)] == moves
        later = tuple(changes.get("later", self.line[len(moves) :] if is_on_line else ()))
        pairs = zip(self.line, moves + later, strict=False)
        shared = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))
        played = [(start, min(end, shared), *rest) for start, end, *rest in self.played if start < shared]
        return super().replace(**changes | {"later": later, "played": played})

    def rewound(self, count: int) -> Self:
        """The game's first so many moves."""
        return self.replace(moves=self.line[: self._checked(count)], later=())

    def extended(self, moves: Sequence[int]) -> Self:
        """The game with these moves added, as played with the present settings."""
        if not moves:
            return self
        played, start, playing = list(self.played), len(self.line), (self.human, *self.search_values)
        if played and played[-1][1:] == (start, *playing):
            start = played.pop()[0]
        played.append((start, len(self.line) + len(moves), *playing))
        return self.replace(later=(*self.later, *moves), played=played)

    def with_move(self, count: int, move: int) -> Self:
        """The viewer plays this after the first so many moves."""
        game = self.rewound(count).extended([move])
        return game.replace(moves=game.line, later=())

    def with_search(self, values: tuple[Any, ...]) -> Self:
        return self.replace(**dict(zip(self.SEARCH_FIELDS, values, strict=True)))

    def opened_at(self, count: int) -> Self:
        """The very search that was made after so many moves, on the first tab. The game stays whole."""
        if not (span := self.span_at(self._checked(count))):
            raise ValueError("no search was made at that move")
        return self.with_search(span.search).replace(moves=self.line[:count], later=self.line[count:], tab="understand")

    def changed(self, **changes: Any) -> Self:
        """Opening an earlier search only borrowed its settings, so going back to the game restores the latest."""
        new, opened = super().changed(**changes), self.span_at(len(self.moves))
        if changes == {"tab": "play"} != {"tab": vars(self)["tab"]} and opened and opened.search == self.search_values:
            with contextlib.suppress(SettingError):  # the latest network may have gone
                return new.with_search(self.spans[-1].search)
        return new

    def _checked(self, count: int) -> int:
        return checks.whole_number("the number of moves", count, 0, len(self.line))
