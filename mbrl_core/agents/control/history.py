"""What an agent keeps of its own training: every real step, each episode's return, and itself after each fit."""

from typing import Any

import numpy as np

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.dataset import Dataset
from mbrl_core.formats.columns import Columns, columns_of
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.terminal_value import TerminalValue


class History:
    """A `Recorder`."""

    def __init__(self, seed: int) -> None:
        self.checkpoints: dict[int, ControlAgent] = {}
        self._seed, self._steps = seed, list[Transitions]()
        self._actions: list[Any] = []  # as the environment was given them
        self._explored: list[bool] = []
        self._is_over = False

    def note_step(self, transition: Transitions, controller: Controller, is_over: bool) -> None:
        assert controller.action is not None
        self._steps.append(transition)
        self._actions.append(controller.actions.for_env(controller.action))
        self._explored.append(controller.model is None or controller.objective.is_exploring)
        self._is_over = is_over

    def note_sweep(self, value: TerminalValue) -> None:
        """Only the last sweep's value is kept, with its model."""

    def note_model(self, controller: Controller) -> None:
        assert isinstance(controller, ControlAgent)
        self.checkpoints[len(self._steps)] = controller.checkpoint(self._seed)

    def data(self) -> Dataset:
        steps = Transitions.stacked(self._steps)
        return Dataset(
            steps.observation, np.array(self._actions), steps.next_observation, steps.reward, steps.terminated
        )

    def curve(self) -> Columns:
        """A row for each episode. Learning may stop in the middle of the last."""
        firsts = np.flatnonzero([step.is_first for step in self._steps])
        ends = np.append(firsts[1:], len(self._steps))
        return columns_of(
            real_steps=ends,
            episode_return=np.add.reduceat([step.reward for step in self._steps], firsts),
            episode_length=ends - firsts,
            exploring_steps=np.add.reduceat(self._explored, firsts, dtype=int),
            is_finished=(ends < ends[-1]) | self._is_over,
        )
