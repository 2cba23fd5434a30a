"""A class on one server: 300 viewers who change settings and save files. Then one viewer's tour."""

import asyncio
import itertools
import os
import random
import statistics
import time
from collections.abc import Iterator
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.browser import RUN_APP, Server, open_browser, serve
from benchmarks.measure import Row
from benchmarks.socket_viewer import SocketViewer, viewing
from benchmarks.tab import bare_delay
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.topics import topic_of
from mbrl_core.formats.link import write_link

VIEWERS, SECONDS, PAUSE_SECONDS = (
    int(os.environ.get("LOAD_VIEWERS", 300)),
    float(os.environ.get("LOAD_SECONDS", 600)),
    10,
)
SAVES_A_CHANGE = 0.05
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


async def _student(
    server: Server, number: int, end: float, delays: Delays, errors: list[str], saved: list[str]
) -> float:
    """Everyone opens the link at the same moment. Returns how long this one waited for a picture."""
    page, chance, began = list(SLIDERS)[number % len(SLIDERS)], random.Random(number + 1), time.monotonic()
    async with viewing(server.url, page) as viewer:
        await viewer.until(lambda: viewer.is_idle)
        opening = time.monotonic() - began
        await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
        while (now := time.monotonic()) < end:
            delays[page].append(await _change(viewer, page, chance))
            if chance.random() < SAVES_A_CHANGE:
                await viewer.save()  # a file that never comes ends the benchmark with a time-out
                saved.append(page)
            await asyncio.sleep(now + chance.uniform(0.5, 1.5) * PAUSE_SECONDS - time.monotonic())
        errors += viewer.errors
    return opening


def _megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_full_info().pss / 1e6)


async def _class(server: Server, bare: float) -> list[Row]:
    for path in SLIDERS:  # so that nothing is still being imported
        async with viewing(server.url, path) as viewer:
            await viewer.until(lambda: viewer.is_idle)
    delays, end = Delays({page: [] for page in SLIDERS}), time.monotonic() + SECONDS
    errors, saved, memory = list[str](), list[str](), list[float]()
    students = asyncio.gather(*(_student(server, number, end, delays, errors, saved) for number in range(VIEWERS)))
    while time.monotonic() < end:
        memory.append(_megabytes(server))
        await asyncio.sleep(2)
    openings, delays["all"] = await students, list(itertools.chain(*delays.values()))
    rows = [Row(f"Errors, in {len(delays['all']):,} changes and {len(saved)} saved files", "", "", len(errors), "<= 0")]
    for page in ["all", *SLIDERS]:
        median, slow = np.percentile(delays[page], [50, 95])
        ours, other = f"{1000 * slow:.0f} ms (median {1000 * median:.0f})", f"bare page, alone, {1000 * bare:.0f} ms"
        name = f"95th-percentile answer, {VIEWERS} viewers, {page}"
        rows.append(Row(name, ours, other, slow / bare, "<= 3" * (page == "all")))
    fifths = [statistics.mean(part) for part in np.array_split(memory, 5)]
    return [
        *rows,
        Row("Seconds until the last has its first picture, all opening at once", "", "", max(openings)),
        Row(
            "Peak MB",
            f"by fifths of the time: {', '.join(f'{each:.0f}' for each in fifths)}",
            "",
            max(memory),
            "<= 1200",
        ),
        Row("… growth from the third fifth to the last", "", "", fifths[-1] / fifths[2], "<= 1.05"),
    ]


async def _tour(server: Server) -> Row:
    """Every preset of every page, each run to its end."""
    peak = 0.0
    for path in PAGES:
        for preset in topic_of(path).lesson.presets:
            async with viewing(server.url, f"{path}?{urlencode(write_link(preset.settings))}") as viewer:
                await viewer.until(lambda: viewer.answer)
                await viewer.ask({}, resting=True)  # and scrolls to its charts
                while not viewer.is_idle:
                    await asyncio.sleep(0.05)
                    peak = max(peak, _megabytes(server))
                assert not viewer.errors
    return Row("Peak MB, one viewer's tour of every preset", "", "", peak, "<= 690")


def rows() -> Iterator[Row]:
    with open_browser() as profile:
        bare = bare_delay(profile)
    with serve(RUN_APP) as server:
        yield from asyncio.run(_class(server, bare))
    with serve(RUN_APP) as server:
        yield asyncio.run(_tour(server))
