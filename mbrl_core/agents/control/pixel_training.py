"""Train on the pixel pendulum, and keep checkpoints. docs/formats.md describes the file."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.agent_file import value_arrays, value_from
from mbrl_core.agents.control.learn_from_pixels import LATENTS, REAL_STEPS, UPDATES, pixel_run
from mbrl_core.formats.weights_file import named, read_weights, under, write_weights
from mbrl_core.models.dynamics.latent import LatentModel, Shape
from mbrl_core.models.dynamics.latent_training import Losses
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.options import default_planning
from mbrl_core.planning.trajectory.terminal_value import TerminalValue
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.pixel_pendulum import pixel_env

KIND = "latent models, format 1"
_EARLY_CHECKPOINTS = (20, 100, 500)  # kept besides the last, for the plain frames only
_FIRST_LIVE = 5  # updates
_LOSS_SPAN = 20  # updates, averaged into one point


@dataclass(frozen=True, eq=False)
class Checkpoints:
    """The models kept from one training run, and its losses."""

    variant: str
    models: dict[int, LatentModel]  # by the updates behind each
    losses: NDArray[np.float32]  # a row for each point: the update, and then the Losses
    real_steps: int
    seconds: float  # of processor time
    value: TerminalValue | None = None  # over the last model's states

    def agent(self, updates: int | None = None, seed: int = 0) -> ControlAgent:
        """A model that has no terminal value makes up for it with a longer horizon."""
        env, updates = pixel_env(self.variant), updates or max(self.models)
        value = self.value if updates == max(self.models) else None
        planning, actions = default_planning(value is not None), Actions(env.action_space)
        return ControlAgent(
            self.models[updates], env.observation_space, actions, planning, seed, objective=Objective(value)
        )


def pixel_training(
    variant: str,
    seed: int,
    real_steps: int = REAL_STEPS,
    updates: int = UPDATES,
    latents: int = LATENTS,
    every: int = 0,
) -> Chunks[Checkpoints]:
    """Train an agent, which only the last result holds whole.

    With `every`, train a model alone, on random steps, and keep only the latest checkpoint so many updates apart.
    The first is then the untrained model, so that a viewer has something to see while the frames are collected.
    """
    env, plans = pixel_env(variant), not every
    run = pixel_run(env, real_steps, seed, latents, updates, aggregate=plans, explore=plans, terminal_value=plans)
    began, models, checkpoints = time.process_time(), dict[int, LatentModel](), None
    wanted = {
        *((_FIRST_LIVE, *range(0, updates, every)) if every else _EARLY_CHECKPOINTS * (variant == "plain")),
        updates,
    }
    if every:
        no_losses = np.zeros((0, 1 + len(Losses._fields)), np.float32)
        yield Progress(0.0, checkpoints := Checkpoints(variant, {0: run.learner.frozen()}, no_losses, real_steps, 0.0))
    for count, _ in enumerate(run.work):
        if (done := len(run.learner.losses)) in wanted - {0, *models}:
            models = ({} if every else models) | {done: run.learner.frozen()}
            span = min(_LOSS_SPAN, done)
            spans = np.column_stack([np.arange(1, done + 1), run.learner.losses])[: done - done % span]
            losses = spans.reshape(-1, span, spans.shape[1]).mean(axis=1).astype(np.float32)
            checkpoints = Checkpoints(variant, models, losses, real_steps, time.process_time() - began)
        if done or count % 500 == 0:
            yield Progress(done / updates, checkpoints)
    if checkpoints and (value := run.agent.objective.value):
        yield Progress(1.0, replace(checkpoints, value=value, seconds=time.process_time() - began))


def write_checkpoints(path: Path, checkpoints: Checkpoints) -> None:
    shape, arrays = checkpoints.models[max(checkpoints.models)].shape, dict[str, Any](losses=checkpoints.losses)
    for updates, model in checkpoints.models.items():
        arrays |= named(updates, model.arrays())
    arrays |= value_arrays(checkpoints.value)
    facts = {"variant": checkpoints.variant, "shape": shape._asdict(), "kept": list(checkpoints.models)}
    write_weights(path, KIND, facts | {"real_steps": checkpoints.real_steps, "seconds": checkpoints.seconds}, arrays)


def read_checkpoints(path: Path) -> Checkpoints:
    facts, arrays = read_weights(path, KIND)
    models = {
        updates: LatentModel.from_arrays(Shape(**facts["shape"]), under(updates, arrays)) for updates in facts["kept"]
    }
    return Checkpoints(
        facts["variant"], models, arrays["losses"], facts["real_steps"], facts["seconds"], value_from(arrays)
    )
