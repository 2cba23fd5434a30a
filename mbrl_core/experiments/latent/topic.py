"""A latent model's predictions, its space, its beliefs and its training."""

import functools
from typing import Any

from mbrl_core.agents.control.pixel_training import Checkpoints
from mbrl_core.experiments.latent.charts import space_chart
from mbrl_core.experiments.latent.export import data
from mbrl_core.experiments.latent.lesson import LESSON
from mbrl_core.experiments.latent.probes import probing
from mbrl_core.experiments.latent.run import (
    LiveTraining,
    dream_of,
    record_belief,
    record_dream,
    record_steering,
    train_pixels_live,
)
from mbrl_core.experiments.latent.settings import LatentSettings
from mbrl_core.player.runs import Runs
from mbrl_core.player.topic import Playback, Scene, Topic, chart_scene
from mbrl_core.runtime.chunks import Experiment

_TABS: dict[str, tuple[str, list[str], Experiment[Any]]] = {
    "dream": ("dream", ["close"], record_dream),
    "steer": ("steer", ["close"], record_steering),
    "belief": ("belief", [], record_belief),
}


def training_of(s: LatentSettings, runs: Runs) -> tuple[Checkpoints, bool]:
    """As far as it has come, and whether it has ended."""
    return runs.so_far(train_pixels_live, LiveTraining.of(s))


def _scene(s: LatentSettings) -> Scene:
    def training(runs: Runs) -> Playback:
        checkpoints, _ = training_of(s, runs)
        return Playback(dream_of(checkpoints, s.close, s.seed), f"live{max(checkpoints.models)}")

    if s.tab == "train":
        return Scene("dream", ["latents", "close"], training)
    stops = {"stage": list(s.checkpoints.models)}
    stage = ["stage"] * (len(stops["stage"]) > 1)
    if s.tab == "space":
        chart_of = functools.partial(space_chart, view=s.view, colour=s.colour, point=s.point)
        return chart_scene([*stage, "point"], probing, (s.model, s.variant), chart_of, stops)
    name, sliders, record = _TABS[s.tab]
    return Scene(name, [*stage, *sliders], lambda runs: Playback(runs.result(record, s), stops=stops))


TOPIC = Topic("latent", LESSON, _scene, data, slow={train_pixels_live: LiveTraining.of})
