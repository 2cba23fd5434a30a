"""One server's memory through every preset, and then through the most extreme links. Then what it gives back."""

import asyncio
import time
from collections.abc import Iterator
from urllib.parse import urlencode

from benchmarks.browser import RUN_APP, Server, serve
from benchmarks.hosts.socket_viewer import viewing
from benchmarks.measure import Row, megabytes
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.topics import topic_of
from mbrl_core.experiments.warm_up import compile_kernels
from mbrl_core.formats.link import write_link
from mbrl_core.runtime.cache import KEPT_SECONDS

_LONGEST_STAY = 45  # seconds; work that goes on for longer has taken its memory by then
_GO = "mcts?game=go&simulations=1000000"
_SWEEP = "compare?seeds=1000&episodes=1000&sweep=alpha"
_LARGEST_MAZE = "world=generated&size=64&slip=0.3"
# Each step's links are opened at once.
WALK = {
    "Three sweeps of 1,000 seeds by 1,000 episodes": [f"{_SWEEP}&seed={seed}" for seed in range(3)],
    "Six searches of a million simulations, Go 5x5": [f"{_GO}&seed={seed}" for seed in range(6)],
    "The last iteration of one on Go 9x9": [f"{_GO}&board=9&at=1000000"],
    "The end of 500,000 steps in the largest maze, twice": [
        f"dyna?{_LARGEST_MAZE}&model=counts&steps=500000&episodes=1000&at=499000&seed={seed}" for seed in range(2)
    ],
    "The largest learned model, and the most rollouts": [
        f"models?{_LARGEST_MAZE}&experience=100000&model=neural",
        "rollouts?game=go&board=9&rollouts=2000",
    ],
    "The largest trainings, with a search on Go 9x9": [
        "control?steps=1000&hidden=256&members=2&horizon=20",
        "latent?tab=train&latents=32&frames=noise&seed=1",
        "alphazero?tab=train&game=tic-tac-toe&moves=&network=trained&games=1024&thought=128&seed=1",
        f"{_GO}&board=9&seed=1",
    ],
    "The largest policy, and MuZero's largest training and search": [
        "imagination?task=acrobot&steps=1000&imagined=5000&length=100&hidden=128&members=10",
        "muzero?tab=train&network=trained&games=1024&unroll=8&seed=1",
        "muzero?game=connect-four&generation=128&moves=&simulations=10000&at=10000",
    ],
}


async def _visit(server: Server, link: str, errors: list[str]) -> None:
    async with viewing(server.url, link) as viewer:
        end = time.monotonic() + _LONGEST_STAY
        await viewer.until(lambda: viewer.answer)
        await viewer.ask({}, resting=True)  # and scrolls to its charts
        await asyncio.sleep(0.5)
        while not viewer.is_idle and time.monotonic() < end:
            await asyncio.sleep(0.05)
        errors += [f"{link}: {error}" for error in viewer.errors]


async def _peak(server: Server, links: list[str], errors: list[str]) -> float:
    peak, visits = 0.0, asyncio.gather(*(_visit(server, link, errors) for link in links))
    while not visits.done():
        peak = max(peak, await asyncio.to_thread(megabytes, server.pid))
        await asyncio.wait([visits], timeout=0.2)
    visits.result()
    return peak


def rows() -> Iterator[Row]:
    compile_kernels()
    errors: list[str] = []
    with serve(RUN_APP) as server:
        presets = [
            f"{path}?{urlencode(write_link(preset.settings))}"
            for path in PAGES
            for preset in topic_of(path).lesson.presets
        ]
        peak = max(asyncio.run(_peak(server, [link], errors)) for link in presets)
        yield Row("Peak MB: every preset in turn", f"{megabytes(server.pid):.0f} after", "", peak, "<= 1200")
        for name, links in WALK.items():
            peak = asyncio.run(_peak(server, links, errors))
            time.sleep(8)
            yield Row(f"Peak MB: {name}", f"{megabytes(server.pid):.0f} after", "", peak, "<= 1200")
        yield Row("Errors", "; ".join(errors), "", len(errors), "<= 0")
        time.sleep(idle := KEPT_SECONDS + 60)
        yield Row(f"MB after {idle} idle seconds", "", "", megabytes(server.pid))
