"""A whole game against the search, or the search by itself."""

import functools
from collections.abc import Generator
from typing import Any

from mbrl_core.chunks import Chunks
from mbrl_core.experiments.search_run import Outcome, searching
from mbrl_core.experiments.search_settings import SearchPageSettings, SearchSettings
from mbrl_core.experiments.searches import RolloutSearch, Search
from mbrl_core.tape import Playhead, Recording

_HUMAN_PLAYER = {"first": 0, "second": 1, "neither": None}


@functools.lru_cache(maxsize=1024)
def _remembered(search: Search) -> list[Outcome]:
    """Holds a search's outcome once there is one, so that each new move does not repeat the game's earlier searches."""
    return []


class GameRecording(Recording):
    """Step t is the position after t choices, with the search that was made in it, if one was."""

    def __init__(self, search: Search, frames: list[dict[str, Any]], is_watched: bool) -> None:
        self.facts = search.here.game_facts() | search.facts() | {"frames": frames, "simulations": search.simulations}
        self.tables = {}
        self.length, self._is_watched = len(frames) - 1, is_watched

    def opening(self) -> Playhead:
        return Playhead(0 if self._is_watched else self.length)


def _outcome(search: Search, done: float) -> Generator[tuple[float, None], None, Outcome]:
    if not (kept := _remembered(search)):
        kept.append((yield from searching(search, 1, done, 0)))
        yield done, None
    return kept[0]


def record_turns(search: Search, viewer_plays: str) -> Chunks[GameRecording]:
    """The moves so far stand. After them the search plays on until the game ends or the viewer is to move."""
    given = search.here
    human = None if given.picture and viewer_plays == "second" else _HUMAN_PLAYER[viewer_plays]
    prefixes, frames = [given.moves[:turn] for turn in given.turns] + [given.moves], []
    while prefixes:
        here = search.after(prefixes.pop(0)).here
        frames.append(here.position_facts() | {"isHumans": int(here.world.player(here.position)) == human})
        if here.legal and not frames[-1]["isHumans"]:
            outcome = yield from _outcome(search.after(here.moves), len(here.moves) / here.world.max_length)
            frames[-1]["result"] = outcome.facts()
            prefixes = prefixes or [[*here.moves, outcome.action]]
    yield 1.0, GameRecording(search, frames, human is None)


def record_game(settings: SearchPageSettings) -> Chunks[GameRecording]:
    return record_turns(RolloutSearch(settings.as_only(SearchSettings)), settings.human)
