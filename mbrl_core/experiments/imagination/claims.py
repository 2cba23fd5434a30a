"""The checks behind the Imagination page's sentences, and the judges of its exercises."""

import numpy as np

from mbrl_core.agents.imagination.options import METHODS, ROLLOUT_LENGTH
from mbrl_core.experiments.imagination import charts
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.imagination.run import record_policy
from mbrl_core.experiments.imagination.settings import ImaginationSettings
from mbrl_core.experiments.shared.control.portrait import MAP_SIDE
from mbrl_core.player.claims import Finding
from mbrl_core.player.lesson import Verdict
from mbrl_core.runtime.chunks import Finisher

_POOR_RETURN = -800  # hanging still earns about -1,900, and random torques about -1,200


def _number(value: float) -> str:
    return f"{value:z,.0f}".replace("-", "−")


def _returns(run: PolicyRecording) -> str:
    last = run.tape.evaluations[-1]
    return f"The model promises a return of {_number(last.promised)}, and the real one is {_number(last.real)}."


def how_good(run: PolicyRecording) -> Verdict | None:
    if run.is_growing:
        return None
    real = run.tape.evaluations[-1].real
    return Verdict(int(real <= charts.GOOD_RETURN) + int(real <= _POOR_RETURN), _returns(run))


def is_good(run: PolicyRecording) -> Verdict | None:
    verdict = how_good(run)
    return verdict and verdict._replace(option=min(verdict.option, 1))


def _branch_rewards(run: PolicyRecording) -> tuple[float, float]:
    """The mean reward of a step on the latest branches: in the model, and for the same actions in the real world."""
    branches = np.concatenate([each.branches for each in run.tape.snapshots[-charts.JUDGED_SNAPSHOTS :]])
    imagined, real = (float(branches[name].sum() / branches["steps"].sum()) for name in ("rewards", "trueRewards"))
    return imagined, real


def where_branches_pay(run: PolicyRecording) -> Verdict | None:
    if run.is_growing:
        return None
    imagined, real = _branch_rewards(run)
    evidence = f"A step on the latest branches earns {imagined:.2f} in the model, and {real:.2f} in the real world."
    return Verdict(int(imagined <= real), evidence.replace("-", "−"))


def promises_too_much(s: ImaginationSettings, finish: Finisher) -> Finding:
    verdict = where_branches_pay(finish(record_policy, s))
    assert verdict
    return Finding(verdict.option == 0, verdict.evidence)


def short_branches_pay_alike(s: ImaginationSettings, finish: Finisher) -> Finding:
    """To within a tenth."""
    run = finish(record_policy, s.replace(rollout_length=3))
    (imagined, real), verdict = _branch_rewards(run), where_branches_pay(run)
    assert verdict
    return Finding(abs(imagined - real) < 0.1 * abs(real), verdict.evidence)


def still_fails(s: ImaginationSettings, finish: Finisher) -> Finding:
    holds, evidence = swings_up(s, finish)
    return Finding(not holds, evidence)


def swings_up(s: ImaginationSettings, finish: Finisher) -> Finding:
    run = finish(record_policy, s)
    return Finding(run.tape.evaluations[-1].real > charts.GOOD_RETURN, _returns(run))


def leans_on_the_critic(s: ImaginationSettings, finish: Finisher) -> Finding:
    branches = finish(record_policy, s).tape.snapshots[-1].branches
    rewards, rest = (np.abs(branches[name]).mean() for name in ("reward", "onward"))
    share = rest / (rewards + rest)
    return Finding(share > 0.9, f"The critic's own values make up {share:.0%} of the last batch's targets.")


def values_the_top(s: ImaginationSettings, finish: Finisher) -> Finding:
    """At rest, which is the map's middle row."""
    levels = finish(record_policy, s).tape.snapshots[-1].values["level"].reshape(MAP_SIDE, MAP_SIDE) / 255
    top, bottom = levels[MAP_SIDE // 2, MAP_SIDE // 2], levels[MAP_SIDE // 2, [0, -1]].mean()
    evidence = f"On the critic's scale, resting upright is at {top:.0%} and hanging still at {bottom:.0%}."
    return Finding(top > 0.75 and bottom < 0.5, evidence)


def error_compounds(s: ImaginationSettings, finish: Finisher, times: int = 3) -> Finding:
    first, *_, last = np.nanmedian(charts.branch_errors(finish(record_policy, s)), axis=0)
    evidence = f"A branch's median error is {first:.2g} after one step, and {last:.2g} after {s.rollout_length}."
    return Finding(last > times * first, evidence)


def error_grows_tenfold(s: ImaginationSettings, finish: Finisher) -> Finding:
    return error_compounds(s, finish, 10)


def gradient_explodes(s: ImaginationSettings, finish: Finisher) -> Finding:
    usual = ROLLOUT_LENGTH
    long, short = (
        np.nanmax(charts.gradient_sizes(finish(record_policy, each))) for each in (s, s.replace(rollout_length=usual))
    )
    sizes = [charts.two_figures(each) for each in (long, short)]
    evidence = f"The largest gradient is {sizes[0]} through {s.rollout_length} steps, and {sizes[1]} through {usual}."
    return Finding(long > 10 * short, evidence)


def recorded_order(s: ImaginationSettings, finish: Finisher) -> Finding:
    """Of the recorded curves, so it is the same for any seed."""
    race = charts.recorded_race()
    steps = {name: charts.steps_to_pass(curve) for name, curve in race.items()}
    speed = race["MPC"]["seconds"] / max(race[name]["seconds"] for name in METHODS)
    policies = [steps[name] for name in METHODS]
    evidence = (
        f"MPC passes after {steps['MPC']} real steps, the policies by {max(policies)} and SAC after "
        f"{steps['SAC']:,}. The slower policy acts {speed:.0f} times as fast as MPC."
    )
    return Finding(steps["MPC"] <= min(policies) and max(policies) <= steps["SAC"] / 10 and speed >= 30, evidence)
