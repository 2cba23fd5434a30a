"""The Imagination page's settings."""

from dataclasses import dataclass
from typing import Any, Self

from mbrl_core.agents.imagination.options import IMAGINED_STEPS, METHODS, ROLLOUT_LENGTH
from mbrl_core.experiments.shared.control.views import VIEWS, View
from mbrl_core.settings import SEED, SPEED, Choice, Flag, Integer, Settings, setting, view_setting

PIXELS = "pixels"
_MOST_BRANCHES, _FILMED_BRANCHES, _SHOWN_POSES = 30, 16, 450  # each film and each pose adds to a window's size
_TASKS = {"pendulum": "", PIXELS: "Pendulum, from pixels"} | {key: view.title for key, view in VIEWS.items()}
_MORE_REAL_STEPS = {"mountain-car": 1000}  # the usual 500 do not always meet the goal
_LENGTH_HELP = "How many steps each branch is imagined for."
_IMAGINED_HELP = "The budget for learning inside the model. Every 1,000 imagined steps make one batch."


@dataclass(frozen=True)
class ImaginationSettings(Settings):
    task: str = setting("pendulum", Choice("task", "Task", _TASKS))
    method: str = setting("dreamer", Choice("method", "Method", METHODS))
    rollout_length: int = setting(
        ROLLOUT_LENGTH, Integer("length", "Rollout length", 1, 100, (1, 3, 10, 25, 50), symbol="H", help=_LENGTH_HELP)
    )
    imagined_steps: int = setting(
        IMAGINED_STEPS,
        Integer("imagined", "Imagined steps for each real one", 1, 5000, (100, 300, 800, 1600), help=_IMAGINED_HELP),
    )
    real_steps: int = setting(200, Integer("steps", "Real steps", 25, 1000, (25, 50, 75, 100, 200, 400, 500, 1000)))
    explore: bool = setting(True, Flag("explore", "Explore by novelty"))
    members: int = setting(5, Integer("members", "Ensemble size", 1, 10))
    hidden: int = setting(32, Integer("hidden", "Model width", 1, 128, (2, 4, 8, 16, 32, 64, 128)))
    seed: int = setting(0, SEED)
    branch: int = view_setting(0, Integer("branch", "Branch", 0, _MOST_BRANCHES - 1))
    truth: bool = view_setting(False, Flag("truth", "Compare with the real world"))
    step_by: str = view_setting("step", Choice("by", "Step by", {"phase": "phase", "step": "step"}))
    speed: str = view_setting("1", SPEED)

    def changed(self, **changes: Any) -> Self:
        """A new task brings its own number of real steps."""
        new = self.replace(**changes)
        real_steps = _MORE_REAL_STEPS.get(new.task, new.view.real_steps)
        return new if new.task == self.task else new.replace(**{"real_steps": real_steps} | changes)

    @property
    def shown_branches(self) -> int:
        """Of each batch."""
        most = _FILMED_BRANCHES if self.task == PIXELS else _MOST_BRANCHES
        return min(most, max(_SHOWN_POSES // self.rollout_length, 8))

    @property
    def view(self) -> View:
        """Frames are drawn on the pendulum's phase portrait."""
        return VIEWS["pendulum" if self.task == PIXELS else self.task]
