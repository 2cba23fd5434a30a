"""Tabular learning and planning, on one thread unless a row says otherwise."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

import mbrl_core as mb
from benchmarks.measure import Row, median_seconds
from benchmarks.tables.textbook import textbook_dyna_q


def updates_a_second(run: Callable[[int], int], seconds: float = 2.0) -> float:
    """Whole calls, set-up included, on one seed after another."""
    run(0)
    start, updates, seed = time.perf_counter(), 0, 0
    while time.perf_counter() - start < seconds:
        seed += 1
        updates += run(seed)
    return updates / (time.perf_counter() - start)


def against_textbook(name: str, mdp: mb.MDP, n: int, episodes: int, target: str = "") -> Row:
    ours = updates_a_second(lambda seed: mb.dyna_q(mdp, n, episodes, seed=seed).updates)
    other = updates_a_second(lambda seed: textbook_dyna_q(mdp, n, episodes, seed))
    return Row(
        f"Dyna-Q, {name}, n = {n}",
        f"{ours / 1e6:.0f}M updates/s",
        f"NumPy loop {other / 1e3:.0f}k/s",
        ours / other,
        target,
    )


def figure_8_2() -> Row:
    mdp, sizes = mb.DYNA_MAZE.mdp(), (0, 5, 50)
    learners = {f"n = {n}": mb.Learner(planning_steps=n) for n in sizes}
    [ours] = median_seconds(lambda seed: mb.compare(mdp, learners, seeds=30, seed=30 * seed, threads=1))
    start = time.perf_counter()
    for n, seed in itertools.product(sizes, range(30)):
        textbook_dyna_q(mdp, n, 50, seed)
    other = time.perf_counter() - start
    return Row(
        "Figure 8.2, 30 runs of three n", f"{1000 * ours:.0f} ms", f"NumPy loop {other:.1f} s", other / ours, ">= 300"
    )


def on_two_cores(name: str, mdp: mb.MDP, learners: dict[str, mb.Learner], seeds: int, **length: Any) -> Row:
    def run(threads: int) -> Callable[[int], object]:
        return lambda seed: mb.compare(mdp, learners, seeds, threads=threads, **length)

    run(1)(0)
    two, one = median_seconds(run(2), run(1), repeats=5)
    return Row(f"Two threads, {name}, {seeds:,} seeds", f"{two:.2f} s", f"one thread {one:.2f} s", one / two, ">= 1.7")


def rows() -> Iterator[Row]:
    maze = mb.DYNA_MAZE.mdp()
    yield against_textbook("6x9 maze", maze, 50, 50, ">= 600")
    yield against_textbook("6x9 maze", maze, 5, 50, ">= 600")
    field = mb.Maze(("S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"))
    yield against_textbook("open 30x30 field", field.mdp(), 20, 10, ">= 600")
    yield figure_8_2()
    yield on_two_cores("figure 8.2", maze, {f"n = {n}": mb.Learner(planning_steps=n) for n in (0, 5, 50)}, 1000)
    slippery = mb.generate_maze(15, 15).mdp(slip=0.2)
    learners = {planner: mb.Learner(planner, "counts", planning_steps=10) for planner in ("dyna-plus", "sweeping")}
    yield on_two_cores("a slippery maze", slippery, learners, 100, steps=10_000)
