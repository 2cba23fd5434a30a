"""Choosing a tabular world, and bringing a maze in or out."""

from typing import Any

from mbrl_core.experiments.shared.tabular.maze_file import with_maze_file, write_maze_file
from mbrl_core.experiments.shared.tabular.scenario import MAX_SIDE, WorldSettings
from mbrl_core.experiments.shared.tabular.world_catalogue import GYMNASIUM
from mbrl_core.formats.decoding import decoded
from mbrl_core.worlds.tabular.maze import LEGEND
from pages.shell.inputs.downloads import download_button
from pages.shell.inputs.paste_or_upload import paste_or_upload
from pages.shell.page import Page


def world_controls(page: Page[Any]) -> None:
    page.control("world")
    if page.settings.world == "generated":
        page.control("size", "layout")
    if page.settings.world not in GYMNASIUM:
        page.control("slip", "step_cost")


def planner_controls(page: Page[Any], planners: list[str]) -> None:
    """Only those that one of these planners uses."""
    page.control(*["kappa"] * ("dyna-plus" in planners), *["theta"] * ("sweeping" in planners))


def maze_exchange(page: Page[Any]) -> None:
    settings: WorldSettings = page.settings

    def adopt(source: str | bytes) -> None:
        text = source if isinstance(source, str) else decoded(source)
        page.visit.jump(with_maze_file(page.settings, text), None, plays=True)

    label = f"Paste a maze of up to {MAX_SIDE}x{MAX_SIDE}: {LEGEND}"
    paste_or_upload("maze", adopt, label, "S..#.\n.#...\n...#G", "Or upload one: text, CSV or a Moving AI map")
    if settings.world not in GYMNASIUM:
        label = "Download this maze, with all its edits"
        download_button(page.host, label, "maze.txt", lambda runs: write_maze_file(page.visit.settings))
