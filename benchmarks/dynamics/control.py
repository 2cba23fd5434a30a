"""Real steps and CPU time to control a system, with the defaults. Every training seed is scored on 20 fresh episodes.

The seeds were not used to choose the defaults. Tune on others.
Stable-Baselines3, which is slow, and the tasks that have no target are run on the first seed alone.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import gymnasium
import numpy as np

import benchmarks.dynamics.goal_envs  # noqa: F401 (it registers them)
import mbrl_core as mb
from benchmarks.dynamics.model_free import ZOO, steps_to_score
from benchmarks.measure import Row, on_all_cores
from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import Env
from mbrl_core.worlds.control.tasks import TrueModel, task_of

SEEDS, FRESH = range(200, 210), range(10_000, 10_020)
_NEAR_TRUTH, _PENDULUM_STEP_SECONDS = 20, 0.05


class Case(NamedTuple):
    name: str
    real_steps: int
    reward: str | None = "learned"
    score: float | None = None  # to pass; None is near that of planning on the true dynamics
    seeds_to_pass: int = 0
    most_seconds: float = 45
    seeds: range = SEEDS


class Outcome(NamedTuple):
    mean_return: float
    seconds_an_action: float
    learning_seconds: float = 0


CASES = (
    Case("Pendulum-v1", 200, None, None, 10, most_seconds=8),
    Case("Pendulum-v1", 100, None, -200, 8, most_seconds=8),
    Case("MountainCarContinuous-v0", 500, score=90, seeds_to_pass=9),
    Case("MountainCar-v0", 600, score=-130, seeds_to_pass=9),
    Case("Acrobot-v1", 1000, score=-100, seeds_to_pass=8),
    Case("CartPole-v1", 1000, score=475, seeds_to_pass=9, seeds=range(300, 310)),  # 207 and 209 were tuned on
)
OTHER_CASES = (
    Case("Point-v0", 500),
    Case("Ledge-v0", 1000),
    Case("Reacher-v5", 1000),
    Case("InvertedPendulum-v5", 1000),
    Case("LunarLander-v3", 1000),
)


def evaluated(env: Env, agent: Controller) -> Outcome:
    steps, began = 0, time.process_time()
    episodes = episode_returns(env, agent, len(FRESH), FRESH.start)
    while True:
        try:
            next(episodes)
        except StopIteration as end:
            return Outcome(float(np.mean(end.value)), (time.process_time() - began) / steps)
        steps += 1


def ours(case: Case, seed: int) -> Outcome:
    env, learn_control = gymnasium.make(case.name), mb.learn_control  # which imports torch
    began = time.process_time()
    with warnings.catch_warnings(action="ignore"):  # an agent that found no goal has the score to show for it
        agent = learn_control(env, case.real_steps, seed, reward=case.reward)
    seconds = time.process_time() - began
    return evaluated(env, agent)._replace(learning_seconds=seconds)


def on_true_dynamics(name: str) -> float:
    env = gymnasium.make(name)
    task = task_of(env)
    assert task
    agent = Controller(TrueModel(env, task), env.observation_space, Actions(env.action_space), mb.Planning(), 0)
    return evaluated(env, agent).mean_return


def at_random(name: str) -> float:
    env = gymnasium.make(name)
    without_model = Controller(None, env.observation_space, Actions(env.action_space), mb.Planning(), 0)
    return evaluated(env, without_model).mean_return


def every_seed(outcomes: Sequence[Outcome]) -> str:
    return ", ".join(f"{each.mean_return:.{1 if abs(each.mean_return) < 100 else 0}f}" for each in outcomes)


def _title(case: Case) -> str:
    return f"{case.name}, {case.real_steps:,} real steps, reward {case.reward or 'given'}"


def rows() -> Iterator[Row]:
    scores = [on_true_dynamics(case.name) - _NEAR_TRUTH if case.score is None else case.score for case in CASES]
    needs = on_all_cores(
        steps_to_score, [(case.name, score, SEEDS[0], FRESH) for case, score in zip(CASES, scores, strict=True)]
    )
    for case, score, needed in zip(CASES, scores, needs, strict=True):
        outcomes = on_all_cores(ours, [(case, seed) for seed in case.seeds])
        passed = sum(each.mean_return >= score for each in outcomes)
        yield Row(_title(case), every_seed(outcomes), f"seeds at {score:.0f}", passed, f">= {case.seeds_to_pass}")
        slowest = max(each.learning_seconds for each in outcomes)
        action = max(each.seconds_an_action for each in outcomes)
        yield Row("… most CPU seconds", f"{1000 * action:.1f} ms an action", "", slowest, f"<= {case.most_seconds}")
        if case is CASES[0]:
            yield Row("… planning against real time", "", "50 ms a step", _PENDULUM_STEP_SECONDS / action, ">= 5")
        recipe = ZOO[case.name]
        theirs = f"{recipe.algorithm}: " + (f"{needed:,}" if needed else f"over {recipe.budget:,}")
        yield Row("… times fewer real steps", "", theirs, (needed or recipe.budget) / case.real_steps, ">= 30")
    for case, outcome in zip(OTHER_CASES, on_all_cores(ours, [(case, SEEDS[0]) for case in OTHER_CASES]), strict=True):
        seconds = f"{outcome.learning_seconds:.0f} CPU seconds"
        yield Row(_title(case), seconds, f"at random {at_random(case.name):.1f}", outcome.mean_return)
