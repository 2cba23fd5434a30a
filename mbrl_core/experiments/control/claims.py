"""The checks behind the Control page's sentences, and the judges of its exercises."""

import statistics
from bisect import bisect

import numpy as np

from mbrl_core.experiments.control.horizon_error import drift_along, error_text, one_step_error
from mbrl_core.experiments.control.run import record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.tape import ControlRecording
from mbrl_core.player.claims import Finding
from mbrl_core.player.lesson import Verdict
from mbrl_core.runtime.chunks import Finisher
from mbrl_core.worlds.control import river

SHORT_HORIZON = 5
_LANDED = 0.15  # a distance from the landing


def _distances(run: ControlRecording) -> tuple[float, float]:
    """From the landing: at the test episode's start, and at its nearest."""
    start = -river.reward_at(*run.transitions.observation[run.real_steps])
    return float(start), float(-run.transitions.reward[run.real_steps :].max())


def _upright_share(run: ControlRecording) -> float:
    return float((run.transitions.next_observation[run.real_steps :, 0] > np.cos(np.radians(15))).mean())


def reaches_landing(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    start, nearest = _distances(run)
    evidence = f"From {start:.2f} away, the boat comes within {nearest:.2f} of the landing. Under {_LANDED} counts."
    return Verdict(int(nearest > _LANDED), evidence)


def balances(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    share = _upright_share(run)
    return Verdict(bisect([0.05, 0.5], share), f"The rod is within 15° of upright for {share:.0%} of the test episode.")


def compounding(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    first, last = drift_along(run.models[run.real_steps], run.transitions, run.real_steps).error[[0, 19]]
    evidence = f"The model's error is {error_text(first)} after one step, and {error_text(last)} after 20."
    return Verdict(bisect([2, 6], last / first), evidence)


def _is_option(verdict: Verdict | None, option: int) -> Finding:
    assert verdict, "a finished run has an answer"
    return Finding(verdict.option == option, verdict.evidence)


def swings_up(s: ControlSettings, finish: Finisher) -> Finding:
    return _is_option(balances(finish(record_control, s)), 2)


def errors_compound(s: ControlSettings, finish: Finisher) -> Finding:
    return _is_option(compounding(finish(record_control, s)), 2)


def misses_landing(s: ControlSettings, finish: Finisher) -> Finding:
    return _is_option(reaches_landing(finish(record_control, s)), 1)


def members_come_to_agree(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    times = run.random_steps, run.real_steps
    first, last = (drift_along(run.models[time], run.transitions, run.real_steps).disagreement[19] for time in times)
    return Finding(
        last < first / 2,
        f"On the test episode the members' disagreement 20 steps ahead is {error_text(first)} with {times[0]} real "
        f"steps, and {error_text(last)} with {times[1]}.",
    )


def data_misses_the_current(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    strongest = river.current(np.linspace(-1, 1, 201)).max()
    share = (river.current(run.transitions.observation[: run.real_steps, 0]) > strongest / 2).mean()
    return Finding(share < 0.1, f"The current is over half its full strength at {share:.0%} of the random steps.")


def rounds_improve(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    [medians] = [search.scores[:, 1] for search in run.searches if search.step == run.real_steps + 1]
    listed = ", ".join(f"{median:.1f}".replace("-", "−") for median in medians)
    return Finding(min(np.diff(medians)) > 0, f"At the first test step the rounds' median returns are {listed}.")


def small_network_underfits(s: ControlSettings, finish: Finisher) -> Finding:
    width = ControlSettings().hidden
    runs = [finish(record_control, each) for each in (s, s.changed(hidden=width))]
    small, large = (one_step_error(each.models[s.real_steps], each.transitions, slice(s.real_steps)) for each in runs)
    return Finding(
        small > 3 * large,
        f"On its own training data its one-step error is {error_text(small)}, where a network {width} wide has "
        f"{error_text(large)}.",
    )


def ladder_crosses_the_river(s: ControlSettings, finish: Finisher) -> Finding:
    base = s.changed(aggregate=False, replan=False, ensemble=False)
    bottom, top = _distances(finish(record_control, base))[1], _distances(finish(record_control, s))[1]
    evidence = f"The boat comes within {bottom:.2f} of the landing on rung 1, and within {top:.2f} on rung 4."
    return Finding(top < bottom / 2, evidence)


def short_horizon_stays_down(s: ControlSettings, finish: Finisher) -> Finding:
    share = _upright_share(finish(record_control, s))
    return Finding(share < 0.05, f"With horizon {s.horizon} the rod is upright for {share:.0%} of the test episode.")


def planner_leaves_the_data(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    model, parts = run.models[run.real_steps], (slice(run.real_steps), slice(run.real_steps, None))
    seen, planned = (one_step_error(model, run.transitions, rows) for rows in parts)
    return Finding(
        planned > 3 * seen,
        f"The one-step error is {error_text(seen)} on the data, and {error_text(planned)} on the planned steps.",
    )


def disagreement_follows_error(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    assert run.view.limits
    maps = run.maps([run.real_steps], run.view.limits)
    correlation = statistics.correlation(*(maps[name].argsort().argsort().tolist() for name in ("epistemic", "error")))
    return Finding(correlation > 0.6, f"Over the map, their rank correlation is {correlation:.2f}.")
