"""The weights that come with the package. `mbrl-explorer train NAME` remakes each file."""

import os
from pathlib import Path
from typing import Any

from mbrl_core import checks
from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS

FOLDER = Path(__file__).parents[1] / "weights"
RUN_SUFFIX = ".safetensors"
GAMES = ("tic-tac-toe", "connect-four", "go-5")
MUZERO_GAMES = ("muzero-tic-tac-toe", "muzero-connect-four")
PIXEL_NAMES = {f"pixel-pendulum-{variant}".removesuffix("-plain"): variant for variant in PIXEL_VARIANTS}


def shipped(name: str) -> Path:
    return FOLDER / f"{checks.one_of('name', name, [*GAMES, *MUZERO_GAMES, *PIXEL_NAMES])}{RUN_SUFFIX}"


def runs_folder() -> Path:
    """Where the app looks for networks that its host has trained."""
    return Path(os.environ.get("MBRL_RUNS", "runs"))


def pretrained(name: str, generation: int | None = None) -> Any:
    """For a game, its last champion or that of an earlier `generation`. For the pixel pendulum, an agent."""
    from mbrl_core.agents.control.pixel_training import read_checkpoints
    from mbrl_core.agents.self_play.checkpoints import load_network

    if shipped(name).stem not in PIXEL_NAMES:
        return load_network(shipped(name), generation)
    if generation is not None:
        raise ValueError("generation is for the games' networks only")
    return read_checkpoints(shipped(name)).agent()
