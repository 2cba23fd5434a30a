"""The weights that come with the package. `mbrl-explorer train NAME` remakes each file."""

from pathlib import Path
from typing import Any

from mbrl_core import checks

FOLDER = Path(__file__).parents[1] / "weights"
GAMES = ("tic-tac-toe", "connect-four", "go-5")


def shipped(name: str) -> Path:
    return FOLDER / f"{checks.one_of('name', name, GAMES)}.safetensors"


def pretrained(name: str, generation: int | None = None) -> Any:
    """A game's last champion, or that of an earlier `generation`."""
    from mbrl_core.experiments.self_play_training import load_network

    return load_network(shipped(name), generation)
