"""Each learner's curves, or its scores along the sweep."""

from mbrl_core.chunks import Finisher
from mbrl_core.columns import Columns
from mbrl_core.experiments.compare_run import CompareSettings, run_comparison

SETTINGS = CompareSettings


def data(s: CompareSettings, finish: Finisher) -> Columns:
    return finish(run_comparison, s).table()
