"""Train on the pixel pendulum, and keep checkpoints. docs/formats.md describes the file."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.control.learn_from_pixels import pixel_run
from mbrl_core.formats.weights_file import named, read_weights, under, write_weights
from mbrl_core.models.dynamics.latent import LatentModel, Shape
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.pixel_pendulum import pixel_env

KIND = "latent models, format 1"
REAL_STEPS, UPDATES = 5000, 4500
_EARLY_CHECKPOINTS = (20, 100, 500)  # kept besides the last, for the plain frames only
_FIRST_LIVE = 5  # updates; a viewer is waiting for this checkpoint
_LOSS_SPAN = 20  # updates, averaged into one point


@dataclass(frozen=True, eq=False)
class Checkpoints:
    """The models kept from one training run, and its losses."""

    variant: str
    models: dict[int, LatentModel]  # by the updates behind each
    losses: NDArray[np.float32]  # (points, 5): the update, and then the four Losses
    real_steps: int
    seconds: float

    def agent(self, updates: int | None = None, seed: int = 0) -> Controller:
        env, model = pixel_env(self.variant), self.models[updates or max(self.models)]
        return Controller(model, env.observation_space, Actions(env.action_space), Planning(), seed)


def pixel_training(
    variant: str, seed: int, real_steps: int = REAL_STEPS, updates: int = UPDATES, latents: int = 16, every: int = 0
) -> Chunks[Checkpoints]:
    """Train a model. With `every`, all steps are random, and only the latest checkpoint so many updates apart stays."""
    run = pixel_run(pixel_env(variant), real_steps, seed, latents, updates, Planning(), aggregate=not every)
    began, models, checkpoints = time.perf_counter(), dict[int, LatentModel](), None
    wanted = {
        *((_FIRST_LIVE, *range(0, updates, every)) if every else _EARLY_CHECKPOINTS * (variant == "plain")),
        updates,
    }
    for count, _ in enumerate(run.work):
        if (done := len(run.learner.losses)) in wanted - {0, *models}:
            models = ({} if every else models) | {done: run.learner.frozen()}
            span = min(_LOSS_SPAN, done)
            spans = np.column_stack([np.arange(1, done + 1), run.learner.losses])[: done - done % span]
            losses = spans.reshape(-1, span, 5).mean(axis=1).astype(np.float32)
            checkpoints = Checkpoints(variant, models, losses, real_steps, time.perf_counter() - began)
        if done or count % 500 == 0:
            yield Progress(done / updates, checkpoints)


def write_checkpoints(path: Path, checkpoints: Checkpoints) -> None:
    shape, arrays = checkpoints.models[max(checkpoints.models)].shape, dict[str, Any](losses=checkpoints.losses)
    for updates, model in checkpoints.models.items():
        arrays |= named(updates, model.arrays())
    facts = {"variant": checkpoints.variant, "shape": shape._asdict(), "kept": list(checkpoints.models)}
    write_weights(path, KIND, facts | {"real_steps": checkpoints.real_steps, "seconds": checkpoints.seconds}, arrays)


def read_checkpoints(path: Path) -> Checkpoints:
    facts, arrays = read_weights(path, KIND)
    models = {
        updates: LatentModel.from_arrays(Shape(**facts["shape"]), under(updates, arrays)) for updates in facts["kept"]
    }
    return Checkpoints(facts["variant"], models, arrays["losses"], facts["real_steps"], facts["seconds"])
