"""Write the course into a folder. A later build into the same folder computes only what has changed."""

import collections
import json
import multiprocessing
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.saved import Saved
from mbrl_core.experiments.warm_up import compile_kernels
from mbrl_core.runtime.worker_process import ONE_CORE
from mbrl_core.site.chapter import Chapter
from mbrl_core.site.orders import Order, fill
from mbrl_core.site.pages import Site, chapter_page, shared_files, with_navigation

_MARKER = "mbrl-site.json"  # lists the chapters; without it a folder is somebody else's
# So that no core is left alone with a long run at the end.
_SLOWEST_FIRST = ("imagination", "latent", "control", "muzero", "alphazero", "compare")


def _chapters_in(folder: Path) -> list[str]:
    if (marker := folder / _MARKER).exists():
        return [path for path in json.loads(marker.read_text(encoding="utf-8"))["chapters"] if path in PAGES]
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the site needs a folder")
    if strangers := [each.name for each in folder.glob("*") if not each.name.startswith(".") and each.name != "CNAME"]:
        raise ValueError(
            f"{folder} holds {min(strangers)}, and is not a site from an earlier build. Name an empty folder"
        )
    return []


def _mark(folder: Path, chapters: Sequence[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).write_text(json.dumps({"chapters": chapters}), encoding="utf-8")


def _keep_to_one_core() -> None:
    os.environ.update(ONE_CORE)


def _fill_all(orders: Sequence[Order], folder: Path, workers: ProcessPoolExecutor, what: str) -> int:
    """Returns how many had to be computed. Orders for one run go to one process, which computes it once."""
    missing = {order.name: order for order in orders if not order.header_in(folder)}
    groups = collections.defaultdict(list)
    for order in sorted(missing.values(), key=lambda each: (*_SLOWEST_FIRST, each.path).index(each.path)):
        groups[order.path, order.settings].append(order)
    with tqdm(desc=what, total=len(missing), unit="run", disable=None if missing else True) as bar:
        try:
            sizes = {workers.submit(fill, group, folder): len(group) for group in groups.values()}
            for done in as_completed(sizes):
                done.result()
                bar.update(sizes[done])
        except BaseException:
            workers.kill_workers()
            raise
    return len(missing)


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def build_site(
    folder: Path, only: Sequence[str], added: Mapping[str, Saved], live: str, jobs: int, is_draft: bool
) -> tuple[int, int]:
    """Returns how many runs it computed, and how many it has. Chapters that an earlier build wrote stay."""
    earlier = _chapters_in(folder)
    _mark(folder, earlier)
    paths = [path for path in PAGES if path in only or not only]
    chapters = [Chapter(path, added, folder, is_draft) for path in ["", *paths]]
    first = [order for each in chapters for order in each.first_orders()]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _keep_to_one_core) as workers:
        if not only:  # one process compiles while the others train, or else they would all compile the same kernels
            workers.submit(compile_kernels)
        computed = _fill_all(first, folder, workers, "Presets and guides")
        stops = [order for each in chapters for order in each.stop_orders()]
        computed += _fill_all(stops, folder, workers, "Sliders' stops")

    site = Site([path for path in PAGES if path in (*paths, *earlier)], live)
    for chapter in chapters:
        place, kept = folder / chapter.topic.path, chapter.files()
        _write(chapter_page(chapter, site), place)
        for file in place.glob("data/*.bin"):
            if file.name not in kept and not is_draft:  # the next whole build will want what a draft leaves out
                file.unlink()
    for path in set(earlier) - set(paths):
        if (page := folder / path / "index.html").exists():
            page.write_bytes(with_navigation(page.read_text(encoding="utf-8"), path, site).encode())
    _write(shared_files(), folder)
    _mark(folder, site.chapters)
    return computed, len({order.name for order in (*first, *stops)})
