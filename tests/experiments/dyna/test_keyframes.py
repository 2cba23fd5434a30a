import numpy as np
import pytest

from mbrl_core.experiments.dyna import run
from mbrl_core.runtime.chunks import run_here


@pytest.mark.parametrize("draws", [14, 1], ids=["every pair is drawn", "some pair is missed"])
@pytest.mark.parametrize("changes", [{}, {"model": "counts", "slip": 0.2}, {"world": "blocking", "episodes": 200}])
def test_a_keyframe_from_the_last_stretch_is_that_of_the_whole_run(monkeypatch, changes, draws):
    recording = run_here(run.record_dyna, run.DynaSettings(**changes))
    bounds = recording.bounds(recording.length)
    monkeypatch.setattr(run, "_DRAWS_PER_PAIR", draws)
    quick = recording.window(*bounds).tables
    monkeypatch.setattr(run, "_DRAWS_PER_PAIR", 10**9)
    for name, rows in recording.window(*bounds).tables.items():
        np.testing.assert_array_equal(quick[name], rows)
