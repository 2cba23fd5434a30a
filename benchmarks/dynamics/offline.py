"""Control from a log alone, with the defaults. Each seed has a log of its own, and is scored on fresh episodes.

The seeds were not used to choose the defaults. Tune on others.
"""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gymnasium
import numpy as np

import mbrl_core as mb
from benchmarks.measure import Row, on_all_cores
from mbrl_core.agents.control.random_log import random_log
from mbrl_core.worlds.control import reef

SEEDS, FRESH, STEPS = range(200, 210), 10_000, 2000


class Log(NamedTuple):
    name: str
    episode_steps: int
    test_episodes: int
    covers: Callable[[Any], Any] | None = None  # whether the log may hold an observation


def _clear_of_the_reef(observation: Any) -> Any:
    return reef.clearance(*observation) > 0.1


def _slow(observation: Any) -> Any:
    return abs(observation[2]) < 4


WHOLE = Log("Pendulum-v1", 20, 10)
PARTIAL = {
    "Reef, never within 0.1 of the rocks": (Log("mbrl/Reef-v0", 80, 2, _clear_of_the_reef), SEEDS, ">= 9"),
    "Pendulum, never above half its top speed": (Log("Pendulum-v1", 20, 3, _slow), SEEDS[:3], ""),
}


def scored(log: Log, seed: int, pessimism: float = 1.0) -> tuple[float, float]:
    """The mean return, and the processor's seconds of learning."""
    env, learn_offline = gymnasium.make(log.name), mb.learn_offline
    data, began = random_log(env, STEPS, log.episode_steps, seed, log.covers), time.process_time()
    agent = learn_offline(*data, seed, pessimism=pessimism)
    seconds = time.process_time() - began
    return float(np.mean(agent.evaluate(env, log.test_episodes, FRESH))), seconds


def _listed(scores: Any) -> str:
    return ", ".join(f"{each:.0f}" for each in scores)


def rows() -> Iterator[Row]:
    scores, seconds = np.transpose(on_all_cores(scored, [(WHOLE, seed) for seed in SEEDS]))
    yield Row(
        f"Pendulum, {STEPS:,} logged random steps", _listed(scores), "seeds over -200", sum(scores > -200), ">= 9"
    )
    yield Row("… most CPU seconds", "", "", max(seconds))
    for title, (log, seeds, target) in PARTIAL.items():
        outcomes = on_all_cores(scored, [(log, seed, pessimism) for pessimism in (1.0, 0.0) for seed in seeds])
        ours, without = np.reshape(outcomes, (2, len(seeds), 2))[..., 0]
        wins = sum(ours > without)
        yield Row(f"{title}: seeds that pessimism helps", _listed(ours), f"without: {_listed(without)}", wins, target)
