"""A page's search by a self-play network, and a game against it."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from mbrl_core.agents.self_play.checkpoints import Checkpoints
from mbrl_core.experiments.shared.networks.settings import NetworkPageSettings, NetworkSettings
from mbrl_core.experiments.shared.search.game_run import GameRecording, Opponent, record_turns
from mbrl_core.experiments.shared.search.root_position import RootPosition, root_position_of
from mbrl_core.planning.search.result import SearchResult, result_of
from mbrl_core.planning.search.tree import NODE, TreeBatch
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.settings import SettingError

UNDRAWN = "This network plays a game of your own, which the page cannot draw. The Train tab has its log."
_NETWORK_COST = 2000  # one call takes about as long as so many rollout moves


@dataclass(frozen=True)
class NetworkSearch[S: NetworkSettings]:
    """The part of a `Search` that does not depend on what the network is used for."""

    s: S
    checkpoints: Checkpoints  # part of the key, since a run's file changes as training goes on

    @functools.cached_property
    def here(self) -> RootPosition:
        position = self.s.position
        assert position
        return root_position_of(position)

    @property
    def generation(self) -> int:
        return self.checkpoints.kept_by(self.s.generation)

    @property
    def simulations(self) -> int:
        return self.s.simulations

    @property
    def cost(self) -> int:
        return _NETWORK_COST

    @property
    def tree_bytes(self) -> int:
        return self.simulations * self.here.rules.n_moves * NODE.itemsize

    def result(self, trees: TreeBatch) -> SearchResult:
        return result_of(trees)

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, s=self.s.replace(**changes))

    def after(self, moves: list[int]) -> Self:
        return self.but(moves=moves)


class NetworkGame(NamedTuple):
    settings: NetworkPageSettings
    opponents: tuple[tuple[tuple[Any, ...], Opponent], ...]  # each with its search values

    @classmethod
    def of[S: NetworkPageSettings](cls, s: S, opponent_of: Callable[[S], Opponent]) -> NetworkGame:
        opponents = []
        for values in dict.fromkeys([s.search_values, *(span.search for span in s.spans)]):
            with contextlib.suppress(SettingError):  # an earlier move's network has gone, and the move still stands
                if (then := s.with_search(values)).position == s.position:
                    opponents.append((values, opponent_of(then)))
        return cls(s, tuple(opponents))


def record_network_game(game: NetworkGame) -> Chunks[GameRecording]:
    return record_turns(game.settings, dict(game.opponents))
