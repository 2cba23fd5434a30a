"""The Control page's settings."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Self

from mbrl_core.experiments.shared.control.views import VIEWS
from mbrl_core.planning.trajectory.attitude import ATTITUDE, KAPPA
from mbrl_core.planning.trajectory.options import PLANNERS, SHORT_PLANNING, Planning
from mbrl_core.settings import SEED, SPEED, Choice, Flag, Integer, Settings, setting, view_setting

_ATTITUDE = dataclasses.replace(ATTITUDE, label="Attitude")  # here "Value" would be taken for the terminal value
# In open loop one plan has to do, with no later search to improve on it. So it gets at least so many rounds, and a
# short plan gets more, up to so many rounds times steps. Otherwise the search would err more than the model does.
_OPEN_LOOP_ROUNDS, _OPEN_LOOP_STEPS = 8, 1200
# The first four rungs. With no terminal value, a planner has to look further and search longer.
PETS: dict[str, Any] = {"explore": False, "terminal_value": False, "horizon": 20, "rounds": 3}
MOST_AHEAD = 50  # steps, of a prediction from a log


@dataclass(frozen=True)
class ControlSettings(Settings):
    task: str = setting("pendulum", Choice("task", "Task", {key: view.title for key, view in VIEWS.items()}))
    real_steps: int = setting(
        200, Integer("steps", "Real steps", 25, 1000, (25, 50, 75, 100, 150, 200, 300, 400, 500, 600, 1000))
    )
    aggregate: bool = setting(True, Flag("aggregate", "Learn from the planner's own steps"))
    replan: bool = setting(True, Flag("replan", "Replan at every step"))
    ensemble: bool = setting(True, Flag("ensemble", "Plan with an ensemble"))
    explore: bool = setting(True, Flag("explore", "Explore by novelty"))
    terminal_value: bool = setting(True, Flag("value", "Add a terminal value"))
    members: int = setting(5, Integer("members", "Ensemble size", 2, 10, symbol="K"))
    attitude: str = setting("expected", _ATTITUDE)
    kappa: float = setting(1.0, KAPPA)
    hidden: int = setting(
        32,
        Integer(
            "hidden", "Network width", 1, 256, (2, 4, 6, 8, 16, 32, 64, 128, 256), help="Units in each of two layers."
        ),
    )
    dynamics: str = setting("learned", Choice("dynamics", "Dynamics", {"learned": "learned", "true": "true equations"}))
    reward: str = setting("given", Choice("reward", "Reward", {"given": "given", "learned": "learned"}))
    planner: str = setting(str(SHORT_PLANNING.planner), Choice("planner", "Planner", PLANNERS))
    horizon: int = setting(
        SHORT_PLANNING.horizon,
        Integer("horizon", "Horizon", 2, 50, symbol="H", help="How many steps each plan looks ahead."),
    )
    plans: int = setting(SHORT_PLANNING.plans, Integer("plans", "Plans a round", 16, 256, (16, 32, 64, 128, 256)))
    rounds: int = setting(SHORT_PLANNING.rounds, Integer("rounds", "Rounds", 1, 8))
    seed: int = setting(0, SEED)
    what_if: int = view_setting(-1, Integer("whatif", "What if", -1, 8))
    map: str = view_setting("novelty", Choice("map", "Map", {"novelty": "Novelty", "epistemic": "Disagreement"}))
    truth: bool = view_setting(False, Flag("truth", "True error"))
    sizes: bool = view_setting(False, Flag("sizes", "Compare model sizes"))
    step_by: str = view_setting("step", Choice("by", "Step by", {"round": "round", "step": "step"}))
    speed: str = view_setting("1", SPEED)
    tab: str = view_setting("learn", Choice("tab", "Tab", {"learn": "Learn and plan", "log": "Your own log"}))
    start: int = view_setting(
        0, Integer("start", "Start (%)", 0, 100, help="Where the prediction begins, in per cent of the held-out steps.")
    )
    ahead: int = view_setting(25, Integer("ahead", "Steps ahead", 1, MOST_AHEAD))

    def changed(self, **changes: Any) -> Self:
        task = changes.get("task", self.task)
        is_new = task != self.task and task in VIEWS
        return self.replace(**({"real_steps": VIEWS[task].real_steps, "what_if": -1} if is_new else {}) | changes)

    @classmethod
    def implied_by(cls, version: int) -> dict[str, Any]:
        return dict(PETS) if version == 1 else {}

    def improved_since(self, version: int) -> str:
        return "The model and the planner have improved, so the steps may differ. Rungs 5 and 6 are new." * (
            version == 1
        )

    @property
    def explores(self) -> bool:
        """Only an agent that plans while it learns can choose where to go."""
        return self.explore and self.aggregate and self.dynamics == "learned"

    @property
    def particles(self) -> int:
        """How many trajectories are imagined for each plan."""
        return self.members if self.ensemble and self.dynamics == "learned" else 1

    @property
    def planning(self) -> Planning:
        """In open loop `horizon` and `rounds` are unused: the task sets both, never to fewer rounds than are asked."""
        horizon = self.horizon if self.replan else VIEWS[self.task].longest_plan
        rounds = self.rounds if self.replan else max(_OPEN_LOOP_STEPS // horizon, _OPEN_LOOP_ROUNDS)
        return Planning(self.planner, horizon, self.plans, rounds, self.replan, self.attitude, self.kappa)
