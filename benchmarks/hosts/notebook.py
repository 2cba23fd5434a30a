"""A slider in JupyterLab against the same slider on the app's page."""

import functools
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import RUN_APP, open_browser, serve
from benchmarks.hosts.jupyter import run_all_cells, serve_jupyter, write_notebook
from benchmarks.hosts.tab import Tab, delay_of
from benchmarks.measure import Row, milliseconds

_CELL = 'import mbrl_core as mb\nmb.watch("dyna", at="3150")'


def _delay(page: Page, value: int) -> float | None:
    page.bring_to_front()
    page.wait_for_timeout(1500)  # for whatever the last change set off
    touch = functools.partial(page.get_by_role("slider", name="Planning steps").fill, str(value))
    return delay_of(page.locator(".stage canvas"), touch)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, open_browser() as profile, serve(RUN_APP) as server:
        write_notebook(Path(folder, "a.ipynb"), [_CELL])
        with serve_jupyter(Path(folder)) as address:
            app, notebook = Tab(profile, f"{server.url}/dyna?at=3150").page, profile.new_page()
            notebook.set_default_timeout(180_000)
            notebook.goto(address.format("a.ipynb"))
            run_all_cells(notebook)
            notebook.locator(".transport").wait_for()
            delays = [[_delay(page, value) for page in (notebook, app)] for value in range(10, 100, 6)]
            notebook.close()
    ours, page = (statistics.median(filter(None, each)) for each in zip(*delays, strict=True))
    work = "From a slider to its picture in JupyterLab, Planning steps"
    yield Row(work, milliseconds(ours), f"the app's page, {milliseconds(page)}", ours / page, "<= 2")
