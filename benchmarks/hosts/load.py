"""A class on one server: 300 viewers who change settings and save files."""

import asyncio
import os
import random
import statistics
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.browser import RUN_APP, Server, open_browser, serve
from benchmarks.hosts.socket_viewer import SocketViewer, viewing
from benchmarks.hosts.tab import bare_delay
from benchmarks.measure import Row, megabytes
from mbrl_core.experiments.warm_up import compile_kernels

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


async def move_a_slider(viewer: SocketViewer, page: str, chance: random.Random) -> float:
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
            delays[page].append(await move_a_slider(viewer, page, chance))
            if chance.random() < SAVES_A_CHANGE:
                await viewer.save()  # a file that never comes ends the benchmark with a time-out
                saved.append(page)
            await asyncio.sleep(now + chance.uniform(0.5, 1.5) * PAUSE_SECONDS - time.monotonic())
        errors += viewer.errors
        delays["below"] += viewer.lags
    return opening


async def _class(server: Server, bare: float) -> list[Row]:
    for path in SLIDERS:  # so that nothing is still being imported
        async with viewing(server.url, path) as viewer:
            await viewer.until(lambda: viewer.is_idle)
    delays, end = Delays({page: [] for page in [*SLIDERS, "below"]}), time.monotonic() + SECONDS
    errors, saved, memory = list[str](), list[str](), list[float]()
    students = asyncio.gather(*(_student(server, number, end, delays, errors, saved) for number in range(VIEWERS)))
    while time.monotonic() < end:
        memory.append(await asyncio.to_thread(megabytes, server.pid))
        await asyncio.sleep(2)
    openings, delays["all"] = await students, [each for page in SLIDERS for each in delays[page]]
    rows = [Row(f"Errors, in {len(delays['all']):,} changes and {len(saved)} saved files", "", "", len(errors), "<= 0")]
    for page in ["all", *SLIDERS]:
        median, slow = np.percentile(delays[page], [50, 95])
        ours, other = f"{1000 * slow:.0f} ms (median {1000 * median:.0f})", f"bare page, alone, {1000 * bare:.0f} ms"
        name = f"95th-percentile answer, {VIEWERS} viewers, {page}"
        rows.append(Row(name, ours, other, slow / bare, "<= 3" * (page == "all")))
    lag, long_lag = np.percentile(delays["below"], [50, 95])
    fifths = [statistics.mean(part) for part in np.array_split(memory, 5)]
    return [
        *rows,
        Row("Seconds until the charts below a player follow, 95th percentile", f"median {lag:.2f}", "", long_lag),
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


def rows() -> Iterator[Row]:
    compile_kernels()
    with open_browser() as profile:
        bare = bare_delay(profile)
    with serve(RUN_APP) as server:
        yield from asyncio.run(_class(server, bare))
