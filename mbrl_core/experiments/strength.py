"""How does a planner's strength depend on its budget, or on its exploration constant?"""

import dataclasses
from typing import NamedTuple

from mbrl_core.agents.planner import Planner
from mbrl_core.chunks import Chunks
from mbrl_core.experiments.arena import Match, playing
from mbrl_core.experiments.search_settings import SearchPageSettings
from mbrl_core.settings import Refusal

CONSTANTS = (0.0, 0.2, 0.5, 1.0, 1.41, 2.0, 3.0, 5.0)
OPENING_MOVES = 2
_MAX_ROLLOUT_MOVES, _MAX_MOVES_AT_ONCE = 10**10, 10**7


class Strength(NamedTuple):
    match: Match  # at A's own settings
    vary: str
    others: dict[float, Match]  # at each budget or constant, its own among them


def strength(s: SearchPageSettings) -> Chunks[Strength]:
    if s.game == "table":
        raise Refusal("The arena needs a game of two players. Choose one under More settings.")
    game, _ = s.world_and_start()
    a = Planner(s.method, s.simulations, s.c, s.rollout, s.final, s.temperature, s.reuse)
    b = Planner(s.rival_method, s.rival_simulations, s.rival_c, s.rival_rollout)
    work_a_move = max(a.simulations, b.simulations) * game.max_length
    if work_a_move > _MAX_MOVES_AT_ONCE or s.games * game.max_length * work_a_move > _MAX_ROLLOUT_MOVES:
        raise Refusal("That match would take many minutes. Lower the simulations or the number of games.")
    field, own = ("simulations", s.simulations) if s.vary == "budget" else ("c", s.c)
    values = (
        [max(round(s.simulations * factor), 1) for factor in (0.03, 0.1, 0.3, 3)] if s.vary == "budget" else CONSTANTS
    )
    todo = list(dict.fromkeys([own, *values]))
    matches: dict[float, Match] = {}
    for at, value in enumerate(todo):
        for share, match in playing(game, dataclasses.replace(a, **{field: value}), b, s.games, s.seed, OPENING_MOVES):  # type: ignore[arg-type]
            matches |= {value: match} if match and (share == 1 or not at) else {}
            yield (
                (at + share) / len(todo),
                Strength(matches[own], s.vary, dict(sorted(matches.items()))) if matches else None,
            )
