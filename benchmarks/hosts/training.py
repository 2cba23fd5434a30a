"""A class tries its own seeds: 30 viewers train at once on one page, while one more moves a slider on /dyna."""

import asyncio
import os
import random
import statistics
import time
from collections.abc import Iterator
from urllib.parse import urlencode

import numpy as np

from benchmarks.browser import RUN_APP, Server, open_browser, serve
from benchmarks.hosts.load import move_a_slider
from benchmarks.hosts.socket_viewer import viewing
from benchmarks.hosts.tab import bare_delay
from benchmarks.measure import Row, megabytes, on_all_cores
from mbrl_core.experiments.topics import topic_of
from mbrl_core.experiments.warm_up import compile_kernels
from mbrl_core.formats.link import write_link
from mbrl_core.runtime.chunks import finished
from mbrl_core.runtime.workers import usable_cores
from mbrl_core.settings import Settings

TRAINERS = int(os.environ.get("TRAINERS", 30))
PAGES = os.environ.get("TRAINING_PAGES", "control alphazero latent imagination muzero").split()
_TIMED_SEEDS = 4


def _settings(page: str, seed: int) -> Settings:
    """The page's first preset that trains live."""
    presets = [preset.settings for preset in topic_of(page).lesson.presets]
    live: Settings = next(each for each in presets if getattr(each, "tab", "train") == "train")
    return live.changed(seed=seed)


def _lone_seconds(page: str, seed: int) -> float:
    """The processor time of one viewer's experiment, with no server round it."""
    experiment, argument = next(iter(topic_of(page).slow.items()))
    next(result for _, result in experiment(argument(_settings(page, 0))) if result is not None)  # loads its kernels
    began = time.process_time()
    finished(experiment(argument(_settings(page, seed))))
    return time.process_time() - began


async def _trainer(server: Server, page: str, seed: int, errors: list[str], stays: bool = True) -> tuple[float, float]:
    """The seconds until this viewer's first picture, and until the last."""
    began = time.monotonic()
    async with viewing(server.url, f"{page}?{urlencode(write_link(_settings(page, seed)))}") as viewer:
        await viewer.until(lambda: "run" in viewer.answer or viewer.errors)
        first = time.monotonic() - began
        await viewer.until(lambda: not stays or (viewer.is_idle and not viewer.answer.get("isGrowing")), 1200)
        errors += viewer.errors
    return first, time.monotonic() - began


async def _bystander(server: Server, delays: list[float]) -> None:
    chance = random.Random(0)
    async with viewing(server.url, "dyna") as viewer:
        await viewer.until(lambda: viewer.is_idle)
        while True:
            delays.append(await move_a_slider(viewer, "dyna", chance))
            await asyncio.sleep(1)


async def _class(server: Server, page: str, bare: float, lone: float) -> list[Row]:
    errors, delays = list[str](), list[float]()
    bystander = asyncio.create_task(_bystander(server, delays))
    await _trainer(server, page, 0, errors, stays=False)  # the lecturer has shown the page
    await asyncio.sleep(8)
    delays.clear()
    memory = [before := megabytes(server.pid)]
    trainers = asyncio.gather(*(_trainer(server, page, seed, errors) for seed in range(1, TRAINERS + 1)))
    while not trainers.done():
        memory.append(await asyncio.to_thread(megabytes, server.pid))
        await asyncio.wait([trainers], timeout=2)
    bystander.cancel()
    firsts, lasts = zip(*trainers.result(), strict=True)
    await asyncio.sleep(5)
    ideal, (median, slow) = TRAINERS * lone / usable_cores(), np.percentile(delays, [50, 95])
    dyna = f"{1000 * slow:.0f} ms (median {1000 * median:.0f}, worst {1000 * max(delays):.0f})"
    return [
        Row(f"/{page}, {TRAINERS} viewers: errors", "; ".join(set(errors)), "", len(errors), "<= 0"),
        Row("… seconds until all have a picture", "", "", max(firsts), "<= 20"),
        Row(
            "… the last finishes",
            f"{max(lasts):.0f} s",
            f"{lone:.1f} s each, {ideal:.0f} s",
            max(lasts) / ideal,
            "<= 1.3",
        ),
        Row("… /dyna's 95th percentile meanwhile", dyna, f"bare page {1000 * bare:.0f} ms", slow / bare, "<= 3"),
        Row("… peak MB", f"{before:.0f} before, {megabytes(server.pid):.0f} after", "", max(memory), "<= 1200"),
    ]


def rows() -> Iterator[Row]:
    compile_kernels()
    with open_browser() as profile:
        bare = bare_delay(profile)
    for page in PAGES:
        lone = statistics.mean(on_all_cores(_lone_seconds, [(page, seed) for seed in range(1, _TIMED_SEEDS + 1)]))
        with serve(RUN_APP) as server:
            yield from asyncio.run(_class(server, page, bare, lone))
