"""A user's own tabular agent: what watching it costs, and how often and how soon `mb.check` is right."""

import runpy
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import mbrl_core as mb
from benchmarks.measure import Row, milliseconds
from mbrl_core.experiments.dyna.own_run import OwnRecording

HOMEWORK = runpy.run_path(str(Path(__file__).parents[2] / "tests/homework.py"))
SEEDS = range(20)


def _timed[R](work: Callable[..., R], *arguments: Any) -> tuple[R, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def _alone(agent: Any, mdp: mb.MDP, steps: list[tuple[Any, ...]]) -> None:
    """Only the agent's own methods, on steps that are drawn already."""
    learner = agent(mdp.n_states, mdp.n_actions, np.random.default_rng(0))
    for step in steps:
        learner.act(step[0])
        learner.learn(*step)


def watching(name: str, agent: Any, side: int, steps: int) -> Row:
    """Recording the run and making the player's first window, against the same run unrecorded."""
    mdp = mb.generate_maze(side, side, seed=1).mdp(step_cost=0.1)

    def watch() -> Any:
        run: Any = mb.learn(mdp, agent, steps=steps)
        if side <= 64:  # the player draws no more
            recording = OwnRecording(run)
            recording.window(*recording.bounds(recording.opening().step))
        return run

    seen = watch().history.steps[["state", "action", "reward", "next_state", "terminated"]].tolist()
    contenders = watch, lambda: mb.compare(mdp, {"": agent}, 1, steps=steps), lambda: _alone(agent, mdp, seen)
    watched, plain, alone = np.median([[_timed(each)[1] for each in contenders] for _ in range(3)], axis=0)
    other = f"in `compare` {milliseconds(plain)}; its methods alone {milliseconds(alone)}"
    return Row(f"Watching {name}, {side}x{side}", milliseconds(watched), other, watched / plain, "<= 3")


def verdicts(work: str, cases: dict[str, Any], is_expected: Callable[[Any, Any], bool], seeds: range) -> Iterator[Row]:
    misses, slowest = [], 0.0
    for name, case in cases.items():
        for seed in seeds:
            report, seconds = _timed(mb.check, *case[:2], seed)
            misses += [] if is_expected(report, case) else [f"{name}, seed {seed}"]
            slowest = max(slowest, seconds)
    total = len(cases) * len(seeds)
    outcome = f"{total - len(misses)} of {total}; the slowest took {slowest:.1f} s"
    yield Row(f"{len(cases)} {work}, {len(seeds)} seeds each", outcome, "; ".join(misses), len(misses), "<= 0")


def watching_rows() -> Iterator[Row]:
    ways = HOMEWORK["WAYS_TO_WRITE"] | HOMEWORK["WAYS_TO_CHANGE"]
    for side in (9, 63, 255):
        yield watching("Dyna-Q, n = 5", HOMEWORK["Textbook"], side, 3000)
    yield watching("Dyna-Q, n = 50", HOMEWORK["RIGHT"]["n = 50"][0], 9, 600)
    yield watching("SARSA", HOMEWORK["Sarsa"], 9, 3000)
    yield watching("Dyna-Q that writes `q[s][a]`", HOMEWORK["Lists"], 9, 3000)
    for side in (9, 31, 63):
        yield watching("Dyna-Q that rebinds `q`", ways["rebinding"], side, 1000)
    yield watching("Dyna-Q that calls `np.add.at`", ways["add.at"], 9, 1000)


def rows() -> Iterator[Row]:
    yield from watching_rows()
    yield from verdicts("right agents pass", HOMEWORK["RIGHT"], lambda report, _: report.ok, SEEDS)
    yield from verdicts("slips are named", HOMEWORK["WRONG"], lambda report, case: case[2] in report.slip, SEEDS[:3])
