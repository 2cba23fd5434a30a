"""Real steps and CPU time to control a system. Medians over 5 training seeds, each evaluated on 20 fresh episodes."""

import functools
import time
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

import mbrl_core as mb
from benchmarks.measure import Row, on_all_cores
from benchmarks.model_free import model_free_curve
from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.planning.trajectory.mpc import Controller

SEEDS, FRESH = range(5), range(10_000, 10_020)
_SAC_STOPS = range(2000, 10_001, 500)


def evaluated(env: gymnasium.Env[Any, Any], agent: Controller) -> tuple[float, float]:
    """The mean return, and the CPU seconds for one action."""
    steps, began = 0, time.process_time()
    episodes = episode_returns(env, agent, len(FRESH), FRESH.start)
    while True:
        try:
            next(episodes)
        except StopIteration as end:
            return float(np.mean(end.value)), (time.process_time() - began) / steps
        steps += 1


def ours(name: str, options: dict[str, Any], steps: int, reward: str | None, seed: int) -> tuple[float, float, float]:
    env = gymnasium.make(name, **options)
    mb.learn_control(env, 2)  # imports
    began = time.process_time()
    agent = mb.learn_control(env, steps, seed, reward=reward)
    return time.process_time() - began, *evaluated(env, agent)


def sac(seed: int) -> tuple[int, float]:
    """The steps and CPU seconds until it first passes -200."""
    curve = model_free_curve(functools.partial(gymnasium.make, "Pendulum-v1"), _SAC_STOPS, seed, FRESH)
    return next((stop, seconds) for stop, (mean, seconds) in zip(_SAC_STOPS, curve, strict=True) if mean > -200)


def rows() -> Iterator[Row]:
    cases: list[tuple[str, dict[str, Any], int, str | None, str]] = [
        ("CartPole-v1", {}, 1000, None, ">= 475"),
        ("Pendulum-v1", {}, 150, None, ">= -200"),
        ("Pendulum-v1", {"g": 7.0}, 200, None, ">= -200"),
        ("Pendulum-v1", {}, 1000, "learned", ">= -200"),
    ]
    for name, options, steps, reward, target in cases:
        learning, means, acting = np.transpose(
            on_all_cores(ours, [(name, options, steps, reward, seed) for seed in SEEDS])
        )
        changes = "".join(f", {key} = {value:g}" for key, value in options.items())
        work = f"{name}{changes}, {steps:,} real steps, reward {reward or 'given'}"
        yield Row(work, ", ".join(f"{mean:.0f}" for mean in means), "", float(np.median(means)), target)
        if (options, steps) == ({}, 150):
            sac_steps, sac_seconds = np.median(on_all_cores(sac, [(seed,) for seed in SEEDS]), axis=0)
            mine, plan = float(np.median(learning)), float(np.median(acting))
            yield Row(
                "… CPU time to learn it",
                f"{mine:.1f} s",
                f"SAC {sac_seconds:.0f} s, {sac_steps:,.0f} steps",
                sac_seconds / mine,
                ">= 10",
            )
            yield Row(
                "… planning against real time", f"{1000 * plan:.1f} ms an action", "50 ms a step", 0.05 / plan, ">= 5"
            )
