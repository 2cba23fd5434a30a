"""The AlphaGo Zero page's settings."""

from dataclasses import dataclass
from typing import Any, Self

from mbrl_core.experiments.shared.networks.settings import (
    GAMES_A_GENERATION,
    RUN_IN_LIST,
    NetworkPageSettings,
    NetworkSettings,
)
from mbrl_core.experiments.shared.search.game_settings import spans_kind
from mbrl_core.settings import Choice, Flag, Integer, Number, setting, view_setting

PRIORS_LEFT = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
_TABS = {
    "understand": "Search",
    "network": "The network",
    "parts": "What each part adds",
    "train": "Train",
    "play": "Play",
}
PUCT_FIELDS = ("simulations", "c", "policy", "value_weight", "noise", "seed")
_SIMULATIONS_A_MOVE = Integer("thought", "Simulations a move", 1, 128, (1, 2, 4, 8, 16, 32, 48, 64, 128))


@dataclass(frozen=True)
class PuctSettings(NetworkSettings):
    """With each of the search's parts on a switch."""

    TRAINING_FIELDS = ("games", "thought")

    policy: bool = setting(True, Flag("policy", "Policy head", help="Without it, every legal move has the same prior."))
    value_weight: float = setting(
        1.0,
        Number(
            "trust", "Value head's share", 0, 1, 0.05, symbol="λ", help="A rollout makes up the rest of a leaf's value."
        ),
    )
    noise: bool = setting(
        False, Flag("noise", "Root noise", help="As in self-play: a quarter of the root's prior is random.")
    )
    hide: bool = setting(False, Flag("hide", "Wrong prior"))
    left: float = setting(
        0.003,
        Number(
            "left",
            "Best moves' prior",
            0,
            0.5,
            0.0001,
            PRIORS_LEFT,
            symbol="P",
            help="The share of the prior that is left to the best moves.",
        ),
    )


@dataclass(frozen=True)
class AlphaZeroSettings(PuctSettings, NetworkPageSettings):
    SEARCH_FIELDS = (*PUCT_FIELDS, "network", "generation", "games", "thought", "run")

    played: tuple[tuple[Any, ...], ...] = setting(
        (),
        spans_kind(
            *map(PuctSettings.kinds().__getitem__, (*PUCT_FIELDS, "network", "generation")),
            *(GAMES_A_GENERATION, _SIMULATIONS_A_MOVE, RUN_IN_LIST),
        ),
    )
    games: int = setting(512, GAMES_A_GENERATION)
    thought: int = setting(48, _SIMULATIONS_A_MOVE)
    tab: str = view_setting("understand", Choice("tab", "Tab", _TABS))

    def opened_at(self, count: int) -> Self:
        """A game is never played with a wrong prior."""
        return super().opened_at(count).replace(hide=False)
