"""The numbers behind each page's picture. A module here has the page's `SETTINGS` class, and its `data`."""

import importlib
from types import ModuleType

from mbrl_core import checks

PAGE_NAMES = ("dyna", "models", "compare", "rollouts", "mcts", "alphazero", "uncertainty", "control", "latent")


def page_module(page: str) -> ModuleType:
    """Imported on demand, since some bring torch with them."""
    return importlib.import_module(f"{__package__}.{checks.one_of('page', page, PAGE_NAMES)}.export")
