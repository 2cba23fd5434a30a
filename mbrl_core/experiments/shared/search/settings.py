"""The Tree search page's settings."""

from dataclasses import dataclass
from typing import Any

from mbrl_core.agents.planner import METHODS
from mbrl_core.experiments.shared.search.game_settings import GameSettings, spans_kind
from mbrl_core.experiments.shared.search.root_position import PositionSettings
from mbrl_core.planning.search.result import FINAL_MOVES
from mbrl_core.planning.search.rollout import POLICIES
from mbrl_core.planning.search.uct import EXPANSIONS
from mbrl_core.settings import SPEED, Choice, Flag, Integer, Number, Text, setting, view_setting

BUDGETS = (*(digit * 10**power for power in range(6) for digit in (1, 2, 3, 5, 7)), 10**6)
STEP_BY = Choice("by", "Step by", {"phase": "phase", "iteration": "iteration"})
NODE, WHY_NOT = Text("node", "Selected node", 2000), Text("why", "Why not this move?", 20)


@dataclass(frozen=True)
class SearchSettings(PositionSettings):
    """What decides one search."""

    c: float = setting(
        1.41,
        Number("c", "Exploration constant", 0, 5, 0.01, symbol="c", help="The weight of the bonus for few visits."),
    )
    simulations: int = setting(
        300, Integer("simulations", "Simulations", 1, 10**6, BUDGETS, help="How often the four phases repeat.")
    )
    expand: str = setting("one", Choice("expand", "Expansion adds", EXPANSIONS))
    final: str = setting("visits", Choice("final", "Final move", FINAL_MOVES))
    temperature: float = setting(1.0, Number("tau", "Temperature", 0.01, 3, 0.01, symbol="τ"))
    reuse: bool = setting(False, Flag("reuse", "Reuse the last turn's tree"))


@dataclass(frozen=True)
class SearchPageSettings(GameSettings, SearchSettings):
    SEARCH_FIELDS = (
        *("simulations", "c", "expand", "final", "temperature", "reuse", "rollout", "seed"),
        *("komi", "step_cost", "gamma", "model", "experience"),
    )

    played: tuple[tuple[Any, ...], ...] = setting(
        (), spans_kind(*map(SearchSettings.kinds().__getitem__, SEARCH_FIELDS))
    )
    truth: bool = setting(False, Flag("truth", "Show exact values"))
    versus: bool = setting(False, Flag("versus", "Two constants"))
    other_c: float = setting(3.0, Number("c2", "Second constant", 0, 5, 0.01, symbol="c"))
    method: str = setting("mcts", Choice("method", "A plans by", METHODS))
    rival_method: str = setting("rollout", Choice("method2", "B plans by", METHODS))
    rival_simulations: int = setting(300, Integer("simulations2", "B's simulations", 1, 10**6, BUDGETS))
    rival_rollout: str = setting("random", Choice("rollout2", "B's rollout policy", POLICIES))
    rival_c: float = setting(1.41, Number("cb", "B's exploration constant", 0, 5, 0.01, symbol="c"))
    games: int = setting(100, Integer("games", "Games", 2, 1000, (2, 10, 20, 40, 100, 200, 400, 1000)))
    vary: str = setting(
        "budget",
        Choice("vary", "Chart A's strength against", {"budget": "its budget", "c": "its exploration constant"}),
    )
    tab: str = view_setting(
        "understand", Choice("tab", "Tab", {"understand": "Understand", "play": "Play", "arena": "Arena"})
    )
    node: str = view_setting("", NODE)
    why_not: str = view_setting("", WHY_NOT)
    step_by: str = view_setting("phase", STEP_BY)
    speed: str = view_setting("1", SPEED)
