"""The agent that every `learn_` function returns: a controller, with what it learned from and how that went."""

import os
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.agent_file import Facts, controller_from, controller_parts
from mbrl_core.agents.control.dataset import Dataset
from mbrl_core.formats.columns import Columns
from mbrl_core.formats.weights_file import Arrays, named, under, write_weights
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.results import CurveResult
from mbrl_core.runtime.chunks import completed
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.env_calls import Env

KIND = "a control agent, format 1"


class ControlAgent(Controller, CurveResult):
    """Call `reset()` at the start of each episode, and `act(observation)` at each step."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.data: Dataset | None = None  # the shipped agents come without theirs
        self.learning_curve: Columns = {}  # its first column is the x axis, and its second the y axis
        self.checkpoints: dict[int, ControlAgent] = {}  # the agent after each fit, by the real steps behind it

    def __repr__(self) -> str:
        return f"<ControlAgent {self._source}, planning {self.planning.horizon} steps ahead>"

    @property
    def _source(self) -> str:
        return f"from {len(self.data.rewards):,} steps" if self.data else "without its data"

    def checkpoint(self, seed: int) -> Self:
        """An agent that exploits what this one has learned so far, and has no data."""
        parts = self.model, self.observations, self.actions, self.planning
        return type(self)(*parts, seed, objective=Objective(self.objective.value))

    def table(self) -> Columns:
        """The learning curve."""
        return self.learning_curve

    def evaluate(self, env: Env, episodes: int = 5, seed: int = 0, max_steps: int | None = None) -> list[float]:
        """The returns of fresh episodes, which it does not learn from. One that outlasts `max_steps` is an error."""
        checks.instance("env", env, gymnasium.Env, "a Gymnasium environment")
        episodes, seed = checks.whole_number("episodes", episodes, 1, 100_000), checks.seed(seed)
        limit = 0 if max_steps is None else checks.whole_number("max_steps", max_steps, 1, 10**9)
        return completed(episode_returns(env, self, episodes, seed, max_steps=limit))

    @torch.no_grad()
    @one_thread()
    def predict(self, observation: Any, actions: Any) -> NDArray[np.float32]:
        """An open-loop prediction by each member of the model: (members, steps, numbers), after each of the actions."""
        assert self.model is not None
        belief = self.model.believe(None, None, self.checked(observation))
        states = self.model.imagine(belief, self.actions.checked(actions)[:, None], None).states
        return states[:, :, 0].transpose(0, 1).numpy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all but the checkpoints to one safetensors file, for `load_agent`."""
        if (path := checked_path(path)).is_dir() or not path.parent.is_dir():
            raise ValueError(f"path must name a file in a folder that exists, not {path}")
        write_weights(path, KIND, *self.parts())

    def parts(self) -> tuple[Facts, Arrays]:
        facts, arrays = controller_parts(self)
        facts |= {"warning": self.warning, "learning_curve": list(self.learning_curve)}
        arrays |= named("data", self.data or []) | named("learning_curve", map(np.array, self.learning_curve.values()))
        return facts, arrays

    @classmethod
    def from_parts(cls, facts: Facts, arrays: Arrays, own: dict[str, Any]) -> Self:
        agent = controller_from(cls, facts, arrays, own)
        agent.warning, agent.data = facts["warning"], Dataset(*data) if (data := under("data", arrays)) else None
        columns = (column.tolist() for column in under("learning_curve", arrays))
        agent.learning_curve = dict(zip(facts["learning_curve"], columns, strict=True))
        return agent


def checked_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be a file's name, not {type(path).__name__}")
    return Path(path)
