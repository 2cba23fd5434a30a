"""A class on one server: 100 viewers who change settings while two others train. Then one viewer's tour."""

import asyncio
import importlib
import itertools
import os
import random
import statistics
import time
from collections.abc import Iterator
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.browser import RUN_APP, Server, serve
from benchmarks.measure import Row
from benchmarks.socket_viewer import SocketViewer, viewing
from mbrl_core.experiments.contents import PAGES
from mbrl_core.formats.link import write_link

VIEWERS, SECONDS, PAUSE_SECONDS = 100, float(os.environ.get("LOAD_SECONDS", 600)), 10
TRAINERS = ("alphazero?game=tic-tac-toe&moves=&tab=train", "control?task=pendulum")
# Values are drawn afresh, so that hardly any answer comes from a cache.
SLIDERS = {
    "dyna": {"n": (0, 200), "alpha": (0.05, 1.0), "gamma": (0.8, 0.99)},
    "mcts": {"c": (0.0, 5.0), "simulations": (100, 3000)},
    "compare": {"epsilon": (0.05, 0.5), "gamma": (0.8, 0.99), "seeds": (10, 50)},
}
Delays = dict[str, list[float]]


async def _change(viewer: SocketViewer, page: str, chance: random.Random) -> float:
    key, (low, high) = chance.choice(list(SLIDERS[page].items()))
    value = round(chance.uniform(low, high), None if isinstance(low, int) else 2)
    return await viewer.change(**{key: value})


async def _alone(server: Server) -> Delays:
    delays, chance = Delays(), random.Random(0)
    for page in SLIDERS:
        async with viewing(server.url, page) as viewer:
            for _ in range(31):
                await viewer.until(lambda: viewer.is_idle)
                delays.setdefault(page, []).append(await _change(viewer, page, chance))
    return {page: each[1:] for page, each in delays.items()}


async def _student(server: Server, number: int, end: float, delays: Delays, errors: list[str]) -> float:
    """Everyone opens the link at the same moment. Returns how long this one waited for a picture."""
    page, chance, began = list(SLIDERS)[number % len(SLIDERS)], random.Random(number + 1), time.monotonic()
    async with viewing(server.url, page) as viewer:
        await viewer.until(lambda: viewer.is_idle)
        opening = time.monotonic() - began
        await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
        while (now := time.monotonic()) < end:
            delays[page].append(await _change(viewer, page, chance))
            await asyncio.sleep(now + chance.uniform(0.5, 1.5) * PAUSE_SECONDS - time.monotonic())
        errors += viewer.errors
    return opening


async def _trainer(server: Server, path: str, end: float, errors: list[str]) -> int:
    """Starts again with a new seed whenever a run ends. Returns how many did."""
    async with viewing(server.url, path) as viewer:
        for seed in itertools.count(1):
            while not viewer.is_idle and time.monotonic() < end:
                await asyncio.sleep(0.1)
            if time.monotonic() >= end:
                break
            await viewer.ask({"seed": seed}, resting=True)
        errors += viewer.errors
    return seed - 1


def _megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss / 1e6)


async def _class(server: Server) -> list[Row]:
    for path in TRAINERS:  # so that nothing is still being imported or compiled while the lone viewer is timed
        async with viewing(server.url, path) as viewer:
            await viewer.until(lambda: viewer.is_idle)
    alone, end = await _alone(server), time.monotonic() + SECONDS
    delays, errors, memory = Delays({page: [] for page in SLIDERS}), list[str](), []
    trainers = asyncio.gather(*(_trainer(server, path, end, errors) for path in TRAINERS))
    students = asyncio.gather(*(_student(server, number, end, delays, errors) for number in range(VIEWERS)))
    while time.monotonic() < end:
        memory.append(_megabytes(server))
        await asyncio.sleep(1)
    openings, trained = await students, await trainers
    for each in (alone, delays):
        each["all"] = list(itertools.chain(*each.values()))
    rows = [
        Row(f"Errors, in {len(delays['all']):,} changes and {sum(trained)} training runs", "", "", len(errors), "<= 0")
    ]
    for page in ["all", *SLIDERS]:
        lone, (median, slow) = statistics.median(alone[page]), np.percentile(delays[page], [50, 95])
        ours, other = f"{1000 * slow:.0f} ms (median {1000 * median:.0f})", f"alone, median {1000 * lone:.0f} ms"
        rows.append(
            Row(
                f"95th-percentile answer, {VIEWERS} viewers, {page}",
                ours,
                other,
                slow / lone,
                "<= 10" * (page == "all"),
            )
        )
    fifths = [statistics.mean(part) for part in np.array_split(memory, 5)]
    return [
        *rows,
        Row("Seconds until the last has its first picture, all opening at once", "", "", max(openings)),
        Row(
            "Peak MB",
            f"by fifths of the time: {', '.join(f'{each:.0f}' for each in fifths)}",
            "",
            max(memory),
            "<= 1000",
        ),
        Row("… growth from the third fifth to the last", "", "", fifths[-1] / fifths[2], "<= 1.05"),
    ]


async def _tour(server: Server) -> Row:
    """Every preset of every page, each run to its end."""
    peak = 0.0
    for path in PAGES:
        for preset in importlib.import_module(f"mbrl_core.experiments.{path}.lesson").LESSON.presets:
            async with viewing(server.url, f"{path}?{urlencode(write_link(preset.settings))}") as viewer:
                await viewer.until(lambda: viewer.answer)
                await viewer.ask({}, resting=True)  # and scrolls to its charts
                while not viewer.is_idle:
                    await asyncio.sleep(0.05)
                    peak = max(peak, _megabytes(server))
                assert not viewer.errors
    return Row("Peak MB, one viewer's tour of every preset", "", "", peak, "<= 690")


def rows() -> Iterator[Row]:
    with serve(RUN_APP) as server:
        yield from asyncio.run(_class(server))
    with serve(RUN_APP) as server:
        yield asyncio.run(_tour(server))
