"""A search of the library with a MuZero network, made again with a tape."""

from dataclasses import dataclass
from typing import Any

from mbrl_core.experiments.muzero.probe import Probed
from mbrl_core.experiments.muzero.search import record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.muzero.topic import TOPIC
from mbrl_core.experiments.shared.networks.settings import NO_MENUS
from mbrl_core.experiments.shared.search.repeated_search import RepeatedSearch, watched_repeat
from mbrl_core.player.watched import Watched
from mbrl_core.results import Call
from mbrl_core.worlds.game import is_built_in


@dataclass(frozen=True)
class _RepeatedMuZero(RepeatedSearch):
    @property
    def probed(self) -> Probed:
        return Probed(self.here.rules, self.call["network"], self.call["network"])

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"menus": NO_MENUS}


def watched_muzero(call: Call) -> Watched:
    if not is_built_in(call["game"]):
        raise ValueError(
            "MuZero's tree is drawn by decoding boards from its hidden states, and a game of your own has no board to "
            "decode. Read the tree with the result's graph(), or watch an arena match with this network."
        )
    return watched_repeat(_RepeatedMuZero.of(call), TOPIC, MuZeroSettings(), "hidden_tree", record_tree)
