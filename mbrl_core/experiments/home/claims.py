"""The checks of the lecture and the map. Each imports what it needs when it runs, so the start page loads no other."""

import pkgutil
from collections.abc import Callable
from typing import Any

import numpy as np

from mbrl_core.player.claims import Finding
from mbrl_core.runtime.chunks import Finisher


def borrowed(name: str) -> Callable[[Any, Finisher], Finding]:
    """The check that a page's lesson has, named as "page:function"."""
    return lambda s, finish: pkgutil.resolve_name(f"mbrl_core.experiments.{name.replace(':', '.claims:')}")(s, finish)


def sarsa_earns_more_on_the_cliff(s: Any, finish: Finisher) -> Finding:
    from mbrl_core.experiments.compare.run import run_comparison

    curves: Any = finish(run_comparison, s)
    sarsa, q_learning = (np.mean(each["reward_per_episode"][-50:]) for each in curves.columns.values())
    evidence = f"Towards the end an episode pays {sarsa:.0f} with SARSA and {q_learning:.0f} with Q-learning."
    return Finding(sarsa > q_learning + 10, evidence)
