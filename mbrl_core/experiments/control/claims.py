"""The checks behind the Control page's sentences, and the judges of its exercises."""

import statistics
from bisect import bisect
from typing import Any

import numpy as np
import torch

from mbrl_core.experiments.control import maps
from mbrl_core.experiments.control.gradient import first_test_search, gradient_of
from mbrl_core.experiments.control.horizon_error import drift_along, error_text, one_step_error
from mbrl_core.experiments.control.recording import WHAT_IF_STEPS, ControlRecording
from mbrl_core.experiments.control.run import record_control
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.shared.control.portrait import grid_states
from mbrl_core.experiments.shared.control.views import Array
from mbrl_core.player.claims import Finding
from mbrl_core.player.lesson import Verdict
from mbrl_core.runtime.chunks import Finisher
from mbrl_core.worlds.control import reef, river

SOON = 150
_LANDED, _STAY = 0.2, 20  # a mean distance from the landing, over so many last steps. The crossing is 1.7.


def _upright_share(run: ControlRecording) -> float:
    return float((run.transitions.next_observation[run.real_steps :, 0] > np.cos(np.radians(15))).mean())


def reaches_landing(run: ControlRecording) -> Verdict | None:
    if run.is_growing:
        return None
    distance = -run.transitions.reward[-_STAY:].mean()  # to be swept past the landing is not to land
    evidence = f"The boat's last {_STAY} steps average {distance:.2f} from the landing. Under {_LANDED} counts."
    return Verdict(int(distance > _LANDED), evidence)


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


def lands(s: ControlSettings, finish: Finisher) -> Finding:
    return _is_option(reaches_landing(finish(record_control, s)), 0)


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


def _first_scores(s: ControlSettings, finish: Finisher) -> Array:
    """The best and the median of each round, at the first test step."""
    search = first_test_search(finish(record_control, s))
    assert search, "a finished run has a test episode"
    return search.scores


def rounds_beat_shooting(s: ControlSettings, finish: Finisher) -> Finding:
    rounds, shooting = (_first_scores(s.changed(planner=each), finish)[-1, 0] for each in ("cem", "shooting"))
    evidence = f"The best plan scores {rounds:.1f} with CEM, and {shooting:.1f} with random shooting."
    return Finding(rounds > shooting, evidence.replace("-", "−"))


def early_actions_matter_most(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    first, last = np.linalg.norm(gradient_of(run, run.models[run.real_steps]), axis=1)[[0, -1]]
    return Finding(
        first > 10 * last, f"The gradient's size is {first:.2f} at the first step and {last:.2f} at the last."
    )


def _what_if_error(run: ControlRecording, step: int) -> float:
    """How far the members' mean ends from the truth, on average over the actions, in the lines that are drawn."""
    window = run.window(step, step)
    shape = len(window.facts["whatIfs"]), -1, WHAT_IF_STEPS, 2
    guessed, true = (
        np.column_stack([poses["u"], poses["v"]]).reshape(shape)[:, :, -1].mean(axis=1, dtype=float)
        for poses in (window.tables["guessed"], window.tables["true"])
    )
    return float(np.linalg.norm(guessed - true, axis=1).mean())


def what_if_improves(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    first, last = (_what_if_error(run, steps + 1) for steps in (run.random_steps, run.real_steps))
    return Finding(
        last < first,
        f"On average over the actions, the model of {run.random_steps} steps ends {error_text(first)} from the truth, "
        f"and that of {run.real_steps} ends {error_text(last)} from it.",
    )


def rounds_improve(s: ControlSettings, finish: Finisher) -> Finding:
    medians = _first_scores(s, finish)[:, 1]
    listed = ", ".join(f"{median:.1f}".replace("-", "−") for median in medians)
    return Finding(min(np.diff(medians)) > 0, f"At the first test step the rounds' median returns are {listed}.")


def _narrow_and_wide(s: ControlSettings, finish: Finisher) -> list[ControlRecording]:
    return [finish(record_control, each) for each in (s, s.changed(hidden=ControlSettings().hidden))]


def small_network_underfits(s: ControlSettings, finish: Finisher) -> Finding:
    runs = _narrow_and_wide(s, finish)
    small, large = (one_step_error(each.models[s.real_steps], each.transitions, slice(s.real_steps)) for each in runs)
    return Finding(
        small > 3 * large,
        f"On its own training data its one-step error is {error_text(small)}, where a network {runs[1].tape.s.hidden} "
        f"wide has {error_text(large)}.",
    )


def large_network_overfits(s: ControlSettings, finish: Finisher) -> Finding:
    run = _narrow_and_wide(s, finish)[1]
    first = run.random_steps
    seen, later = (
        one_step_error(run.models[first], run.transitions, rows) for rows in (slice(first), slice(first, None))
    )
    return Finding(
        later > 10 * seen,
        f"Fitted to {first} steps, a network {run.tape.s.hidden} wide errs by {error_text(seen)} on those, and by "
        f"{error_text(later)} on later ones.",
    )


def large_network_earns_more(s: ControlSettings, finish: Finisher) -> Finding:
    narrow, wide = (run.transitions.reward[run.real_steps :].sum() for run in _narrow_and_wide(s, finish))
    evidence = f"The test episode's return is {narrow:,.0f}, and {wide:,.0f} with the wider network."
    return Finding(wide > narrow + 100, evidence.replace("-", "−"))


def data_cures_only_overfitting(s: ControlSettings, finish: Finisher) -> Finding:
    narrow, wide = _narrow_and_wide(s, finish)
    times = narrow.random_steps, narrow.real_steps
    seen = [one_step_error(narrow.models[time], narrow.transitions, slice(time)) for time in times]
    later = [one_step_error(wide.models[time], wide.transitions, slice(time, None)) for time in times]
    return Finding(
        later[1] < later[0] / 3 and seen[1] > seen[0] / 2,
        f"From {times[0]} steps to {times[1]}, the wider network's error on later steps goes from "
        f"{' to '.join(map(error_text, later))}, and the narrow one's on its own data from "
        f"{' to '.join(map(error_text, seen))}.",
    )


def refitting_lands(s: ControlSettings, finish: Finisher) -> Finding:
    return lands(s.changed(aggregate=True), finish)


def _test_rewards(s: ControlSettings, finish: Finisher, **changes: Any) -> Array:
    run = finish(record_control, s.changed(**changes))
    return run.transitions.reward[run.real_steps :]


def replanning_balances(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s.changed(replan=True))
    steps = run.length - run.real_steps
    return Finding(not run.transitions.terminated[-1], f"With rung 3 the test episode lasts {steps} steps.")


def open_loop_falls(s: ControlSettings, finish: Finisher) -> Finding:
    steps = len(_test_rewards(s, finish, replan=False))
    return Finding(steps < SOON, f"Without rung 3 the pole stays up for {steps} steps.")


def _times_aground(rewards: Array) -> int:
    return int((rewards == -reef.DAMAGE).sum())


def ensemble_keeps_off(s: ControlSettings, finish: Finisher) -> Finding:
    ensemble, single = (_test_rewards(s, finish, ensemble=is_on) for is_on in (True, False))
    few, many = _times_aground(ensemble), _times_aground(single)
    evidence = (
        f"Of the test episode's {len(single)} steps, the ensemble has {few} on the rocks and earns "
        f"{ensemble.sum():.0f}. One network has {many}, and earns {single.sum():.0f}."
    )
    return Finding(many > 2 * few + 1 and single.sum() < ensemble.sum(), evidence.replace("-", "−"))


def mean_hits_the_rocks(s: ControlSettings, finish: Finisher) -> Finding:
    few, many = (_times_aground(_test_rewards(s, finish, dynamics=each)) for each in ("learned", "true"))
    evidence = f"In the test episode the true equations spend {many} steps on the rocks, and the ensemble {few}."
    return Finding(many > 2 * few + 1, evidence)


def _test_ending(run: ControlRecording) -> tuple[bool, str]:
    steps, has_arrived = run.length - run.real_steps, bool(run.transitions.terminated[-1])
    return has_arrived, f"{'reaches' if has_arrived else 'does not reach'} the flag in {steps} steps"


def _first_sight(run: ControlRecording) -> str:
    return f"first meets the flag at step {run.first_aim}" if run.first_aim else "never meets the flag"


def finds_flag(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    has_arrived, words = _test_ending(run)
    evidence = f"While learning the car {_first_sight(run)}. In the test episode it {words}."
    return Finding(has_arrived and run.first_aim is not None, evidence)


def never_sees_flag(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s.changed(explore=False))
    return Finding(run.first_aim is None, f"While learning without rung 5, the car {_first_sight(run)}.")


def value_reaches_flag(s: ControlSettings, finish: Finisher) -> Finding:
    (does, how), (still_does, how_else) = (
        _test_ending(finish(record_control, s.changed(terminal_value=is_on))) for is_on in (True, False)
    )
    return Finding(does and not still_does, f"With rung 6 the car {how}. Without, it {how_else}.")


def _grid(run: ControlRecording) -> torch.Tensor:
    assert run.view.limits
    return grid_states(run.view, run.view.limits, run.transitions.observation.mean(axis=0))


def value_spreads_backwards(s: ControlSettings, finish: Finisher) -> Finding:
    run = finish(record_control, s)
    grid, values = _grid(run), list(run.fits[0].sweeps.values())
    with torch.no_grad():
        first, last = (value(grid) > (value.lowest + value.highest) / 2 for value in (values[0], values[-1]))
    early, late = (float(each.float().mean()) for each in (first, last))
    distance = float((grid[first, 0] - run.view.scenery["flag"]).abs().max()) if early else 0
    return Finding(
        early > 0 and distance < 0.5 and late > 3 * early,
        f"After one sweep V is in the upper half of its range on {early:.0%} of the map, all within {distance:.2f} of "
        f"the flag. After the last it is so on {late:.0%}.",
    )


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
    both = maps.error_maps(_grid(run), [run.models[run.real_steps]], run.tape.truth, run.tape.actions)
    correlation = statistics.correlation(*(both[name].argsort().argsort().tolist() for name in ("epistemic", "error")))
    return Finding(correlation > 0.6, f"Over the map, their rank correlation is {correlation:.2f}.")
