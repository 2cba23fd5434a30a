"""A search of the library with a network, made again with a tape."""

from dataclasses import dataclass
from typing import Any

from mbrl_core.agents.self_play.game_batch import features_of
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.topic import TOPIC
from mbrl_core.experiments.shared.networks.settings import NO_MENUS
from mbrl_core.experiments.shared.search.repeated_search import RepeatedSearch, watched_repeat
from mbrl_core.player.watched import Watched
from mbrl_core.results import Call


@dataclass(frozen=True)
class _RepeatedPuct(RepeatedSearch):
    def facts(self) -> dict[str, Any]:
        value = self.call["network"].evaluate(features_of(self.here.rules, self.here.position[None]))[0, -1]
        facts = super().facts()
        return facts | {"menus": NO_MENUS, "puct": facts["puct"] | {"value": float(value)}}


def watched_puct(call: Call) -> Watched:
    return watched_repeat(_RepeatedPuct.of(call), TOPIC, AlphaZeroSettings(), "puct")
