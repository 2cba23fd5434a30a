"""Each learner's curves, or its scores along the sweep."""

from mbrl_core.experiments.compare.run import CompareSettings, run_comparison
from mbrl_core.formats.columns import Columns
from mbrl_core.runtime.chunks import Finisher


def data(s: CompareSettings, finish: Finisher) -> Columns:
    return finish(run_comparison, s).table()
