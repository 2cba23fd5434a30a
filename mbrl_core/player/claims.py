"""A sentence that says what will happen is a claim, and it carries the check that a run must pass.

A test runs every check over ten seeds, and the page runs a preset's checks on the viewer's own seed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mbrl_core.runtime.chunks import Finisher
from mbrl_core.settings import Settings


class Finding(NamedTuple):
    holds: bool | np.bool
    evidence: str  # a whole sentence with the run's own numbers, which reads well whether or not the claim holds


@dataclass(frozen=True)
class Claim:
    """`check` is given the settings, with the seed to try, and gets every run that it needs from the finisher."""

    sentence: str
    check: Callable[[Any, Finisher], Finding]
    settings: Settings | None = None  # by default those of its preset or link, or else of the page's first preset
    is_slow: bool = False  # ten seeds take over five seconds, so CI tries only the shipped one


# Plain text defines, describes the picture or instructs. Whatever a run could contradict is a claim.
Prose = str | Claim | Sequence[str | Claim]


def _parts(prose: Prose) -> Sequence[str | Claim]:
    return [prose] if isinstance(prose, str | Claim) else prose


def text_of(prose: Prose) -> str:
    return " ".join(part if isinstance(part, str) else part.sentence for part in _parts(prose))


def claims_in(prose: Prose) -> list[Claim]:
    return [part for part in _parts(prose) if isinstance(part, Claim)]
