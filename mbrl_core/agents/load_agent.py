"""Read the file of an agent that plans, or of one that has a policy."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mbrl_core.agents.control.agent import KIND, ControlAgent, checked_path
from mbrl_core.agents.imagination.agent import PolicyAgent
from mbrl_core.formats.weights_file import read_weights
from mbrl_core.models.dynamics.own_model import members_of


def load_agent(
    path: str | os.PathLike[str], *, model: Any = None, reward: Any = None, planner: Any = None
) -> ControlAgent:
    """Read an agent's file. It holds no code, so a model, reward function or planner of your own is given again."""
    facts, arrays = read_weights(path := checked_path(path), KIND)
    own = {
        key: code for key, code in {"model": model, "reward": reward, "planner": planner}.items() if code is not None
    }
    with _whole(path):
        needed = dict(facts["own_code"])
    if keyword := next((each for each in needed if each not in own), None):
        raise ValueError(f"{path.name} holds no code, so give its {keyword}, {needed[keyword]!s:.60}, as {keyword}=")
    for keyword, code in own.items():
        if keyword not in needed:
            raise ValueError(f"{path.name} was saved with no {keyword} of your own, so leave {keyword}= out")
        if keyword != "model" and not callable(code):
            raise ValueError(f"{keyword} must be a function, not {type(code).__name__}")
    if model is not None:
        own["model"] = members_of(model)
    with _whole(path):
        return (PolicyAgent if facts.get("has_actor") else ControlAgent).from_parts(facts, arrays, own)


@contextlib.contextmanager
def _whole(path: Path) -> Iterator[None]:
    """A checksum shows only that a file is as it was written, perhaps by another program."""
    try:
        yield
    except (LookupError, TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise ValueError(f"{path.name} is damaged: its parts do not make an agent") from error
