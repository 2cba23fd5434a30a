"""Does planning help on average, or was that one run lucky? Learning curves over many seeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mbrl_core.agents.dyna_q import dyna_q
from mbrl_core.experiments.bands import Band, confidence_band
from mbrl_core.experiments.dyna_run import MAZES, DynaSettings
from mbrl_core.planning.dp import value_iteration

SEEDS = 30


@dataclass(frozen=True)
class LearningCurves:
    seeds: int
    steps_per_episode: dict[int, Band]  # by the number of planning steps
    shortest_path: int


def learning_curves(settings: DynaSettings) -> Iterator[tuple[float, LearningCurves]]:
    """This n against n = 0, on the same seeds. Yields the share done and the result so far."""
    s, world = settings, MAZES[settings.world].mdp()
    shortest_path = round(1 - np.log2(value_iteration(world, 0.5).start_value))
    lengths: dict[int, list[np.ndarray]] = {0: [], s.planning_steps: []}
    for done, seed in enumerate(range(s.seed, s.seed + SEEDS), 1):
        for n, runs in lengths.items():
            runs.append(dyna_q(world, n, s.episodes, s.alpha, s.gamma, s.epsilon, seed).episode_lengths)
        bands = {n: confidence_band(np.array(runs, float)) for n, runs in lengths.items()}
        yield done / SEEDS, LearningCurves(done, bands, shortest_path)
