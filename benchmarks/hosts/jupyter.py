"""Serve JupyterLab on this machine, and run a notebook in a browser's tab. The browser tests use this too."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import ROOT, free_port

# Left to itself, JupyterLab asks other hosts for news, updates and extensions.
_OFFLINE = [
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
_SETTINGS = {
    "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings": {"fetchNews": "false"},
    "labconfig/page_config.json": {"buildCheck": False},
}


def write_notebook(path: Path, cells: Sequence[str]) -> None:
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    path.write_text(json.dumps(notebook | {"cells": [code | {"source": each} for each in cells]}), encoding="utf-8")


def kernel_environment(folder: Path) -> dict[str, str]:
    """A kernel then imports this checkout, and neither it nor Jupyter reads or writes the user's own settings."""
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    return {name: str(folder / ".jupyter") for name in places} | {"PYTHONPATH": str(ROOT)}


@contextlib.contextmanager
def serve_jupyter(folder: Path, port: int | None = None) -> Iterator[str]:
    """Yields a template for a notebook's address, which has {} for its name."""
    port, token = port or free_port(), secrets.token_hex(16)
    for name, values in _SETTINGS.items():
        file = folder / ".jupyter" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", f"--port={port}", *_OFFLINE]
    environment = os.environ | kernel_environment(folder) | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--log-level=ERROR", "--port-retries=0", *flags]
    process, origin = subprocess.Popen(command, cwd=folder, env=environment), f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + 90
        while not _answers(origin):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("JupyterLab did not start")
            time.sleep(0.1)
        yield f"{origin}/doc/tree/{{}}?token={token}"
    finally:
        process.terminate()  # which lets it end its kernels
        process.wait()


def _answers(origin: str) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{origin}/api", timeout=5):
        return True
    return False


def command(page: Page, name: str, **arguments: str) -> None:
    """One of JupyterLab's own, as from its menus."""
    page.evaluate("async ([name, args]) => void (await jupyterapp.commands.execute(name, args))", [name, arguments])


def run_all_cells(page: Page) -> None:
    # anywidget gives up on a widget whose script has not run within two seconds, which a busy machine can exceed.
    page.evaluate("void (AbortSignal.timeout = () => new AbortController().signal)")
    page.wait_for_function(
        "globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    command(page, "notebook:run-all-cells")
