"""Each page's topic, by name."""

import importlib
from typing import Any

from mbrl_core import checks
from mbrl_core.experiments.contents import PAGES
from mbrl_core.player.topic import Topic


def topic_of(page: str) -> Topic[Any]:
    """Imported on demand, since some bring torch with them."""
    folder = checks.one_of("page", page, tuple(PAGES))
    topic: Topic[Any] = importlib.import_module(f"{__package__}.{folder}.topic").TOPIC
    return topic
