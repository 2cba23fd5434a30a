"""Tabular learning and planning, on one thread."""

import time
from collections.abc import Callable, Iterator

import mbrl_core as mb
from benchmarks.measure import Row
from benchmarks.textbook import textbook_dyna_q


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


def rows() -> Iterator[Row]:
    yield against_textbook("6x9 maze", mb.DYNA_MAZE.mdp(), 50, 50, ">= 300")
    yield against_textbook("6x9 maze", mb.DYNA_MAZE.mdp(), 5, 50, ">= 300")
    field = mb.Maze(("S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"))
    yield against_textbook("open 30x30 field", field.mdp(), 20, 10, ">= 300")
