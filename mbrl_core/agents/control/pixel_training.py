"""Train on the pixel pendulum, and keep the stages. docs/formats.md describes the file."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.control.pets import Env
from mbrl_core.agents.control.pixel_control import pixel_run
from mbrl_core.agents.pretrained import PIXEL_VARIANTS
from mbrl_core.formats.weights_file import named, read_weights, under, write_weights
from mbrl_core.models.dynamics.latent import LatentModel, Shape
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.runtime.chunks import Chunks
from mbrl_core.worlds.control.actions import Actions

KIND = "latent models, format 1"
REAL_STEPS, UPDATES = 5000, 4500
_STAGES = (20, 100, 500)  # kept besides the last, for the plain frames only
_LOSS_SPAN = 20  # updates, averaged into one point


def pixel_env(variant: str) -> Env:
    return gymnasium.make("mbrl/PixelPendulum-v0", **PIXEL_VARIANTS[variant])


@dataclass(frozen=True, eq=False)
class Course:
    variant: str
    stages: dict[int, LatentModel]  # by the updates behind each
    losses: NDArray[np.float32]  # (points, 5): the update, and then the four Losses
    real_steps: int
    seconds: float

    def agent(self, updates: int | None = None, seed: int = 0) -> Controller:
        env, model = pixel_env(self.variant), self.stages[updates or max(self.stages)]
        return Controller(model, env.observation_space, Actions(env.action_space), Planning(), seed)


def pixel_training(
    variant: str, seed: int, real_steps: int = REAL_STEPS, updates: int = UPDATES, latents: int = 16, every: int = 0
) -> Chunks[Course]:
    """With `every`, all the steps are random, and a course holds only the latest of stages so many updates apart."""
    run = pixel_run(pixel_env(variant), real_steps, seed, latents, updates, Planning(), aggregate=not every)
    began, stages, course = time.perf_counter(), dict[int, LatentModel](), None
    wanted = {*(range(0, updates, every) if every else _STAGES * (variant == "plain")), updates}
    for count, _ in enumerate(run.events):
        if (done := len(run.learner.losses)) in wanted - {0, *stages}:
            stages = ({} if every else stages) | {done: run.learner.frozen()}
            spans = np.column_stack([np.arange(1, done + 1), run.learner.losses])[: done - done % _LOSS_SPAN]
            losses = spans.reshape(-1, _LOSS_SPAN, 5).mean(axis=1).astype(np.float32)
            course = Course(variant, stages, losses, real_steps, time.perf_counter() - began)
        if done or count % 500 == 0:
            yield done / updates, course


def write_course(path: Path, course: Course) -> None:
    shape, arrays = course.stages[max(course.stages)].shape, dict[str, Any](losses=course.losses)
    for updates, model in course.stages.items():
        arrays |= named(updates, model.arrays())
    facts = {"variant": course.variant, "shape": shape._asdict(), "kept": list(course.stages)}
    write_weights(path, KIND, facts | {"real_steps": course.real_steps, "seconds": course.seconds}, arrays)


def read_course(path: Path) -> Course:
    facts, arrays = read_weights(path, KIND)
    stages = {kept: LatentModel.from_arrays(Shape(**facts["shape"]), under(kept, arrays)) for kept in facts["kept"]}
    return Course(facts["variant"], stages, arrays["losses"], facts["real_steps"], facts["seconds"])
