"""Three kinds of learner on one task, a model's error along its branches, and the size of the actor's gradient."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from mbrl_core.agents.imagination.policy_learner import BATCH_STEPS
from mbrl_core.experiments.imagination.recording import PolicyRecording
from mbrl_core.experiments.shared import figures
from mbrl_core.experiments.shared.control.environments import EVALUATION_EPISODES
from mbrl_core.experiments.shared.control.views import Array

RECORDED = Path(__file__).with_name("recorded_race.json")  # python -m benchmarks.dynamics.imagination
GOOD_RETURN = -200
_LEARNERS = {
    "SAC": ("Model-free (SAC)", figures.ORANGE, "dot"),
    "mbpo": ("Policy, by MBPO", figures.PINK, "dashdot"),
    "dreamer": ("Policy, by gradients", figures.PURPLE, "dash"),
    "MPC": ("MPC", figures.BLUE, "longdash"),
}
JUDGED_SNAPSHOTS = 10


def two_figures(value: float) -> str:
    """With no exponent below a million."""
    return f"{float(f'{value:.2g}'):,g}"


def recorded_race() -> dict[str, Any]:
    race: dict[str, Any] = json.loads(RECORDED.read_text(encoding="utf-8"))
    return race


def steps_to_pass(curve: dict[str, Any]) -> int:
    """The first recorded number of real steps at which the median seed has a good return."""
    return int(np.extract(np.median(curve["returns"], axis=0) > GOOD_RETURN, curve["steps"])[0])


def race_chart(run: PolicyRecording) -> figures.Chart:
    race, traces, rows = recorded_race(), [], []
    for name, (label, colour, dash) in _LEARNERS.items():
        curve = race[name]
        traces.append(figures.line(curve["steps"], np.median(curve["returns"], axis=0), label, colour, dash))
        steps = f"{(needed := steps_to_pass(curve)):,}" + " or fewer" * (needed == curve["steps"][0])
        rows.append(f"| {label} | {steps} | {1000 * curve['seconds']:.2g} ms |")
    if run.s.task == "pendulum" and not run.is_growing:
        final = run.tape.evaluations[-1].real
        traces.append(figures.points([run.s.real_steps], [final], "this run", figures.GREEN, 12, "diamond"))
    caption = "\n".join(
        [
            f"| Learner | Real steps to pass −{-GOOD_RETURN} | Time for each action |\n|---|---|---|",
            *rows,
            f"\nThe lines are **recorded** on Pendulum, and are medians of {len(race['SAC']['returns'])} seeds. No "
            "learner is given the reward function. SAC is Stable-Baselines3's, on its default settings. The times "
            "are from one machine, so read them as ratios.",
        ]
    )
    x_axis = figures.log_axis("Real steps", np.concatenate([each["x"] for each in traces]))
    y_axis = figures.axis(f"Mean return of {EVALUATION_EPISODES} episodes")
    return figures.chart("race", traces, 340, caption, xaxis=x_axis, yaxis=y_axis)


def branch_errors(run: PolicyRecording) -> Array:
    """(branches, steps): the distance from the true state, in the real data's standard deviations, of late branches."""
    std = run.transitions.observation[: run.s.real_steps].std(axis=0).clip(1e-9)
    gaps = np.concatenate([each.imagined - each.true for each in run.tape.snapshots[-JUDGED_SNAPSHOTS:]])
    errors: Array = np.sqrt(np.square(gaps[:, 1:] / std).mean(axis=2))
    return errors


def error_chart(run: PolicyRecording) -> figures.Chart:
    if not run.tape.snapshots:
        return figures.no_chart("No branch has been imagined yet.")
    errors = branch_errors(run)
    steps, (low, median, high) = np.arange(1, errors.shape[1] + 1), np.nanquantile(errors, [0.1, 0.5, 0.9], axis=0)
    traces = [figures.band(steps, low, high, figures.PURPLE), figures.line(steps, median, "median", figures.PURPLE)]
    caption = (
        f"The last {len(errors)} branches that were drawn, against the same actions in the true equations. The median "
        f"error is {median[0]:.2g} after one step, and {median[-1]:.2g} after {steps[-1]}, in standard deviations of "
        "the real states. The band holds the middle 80%."
    )
    x_axis = figures.axis("Steps from the real state", dtick=max(len(steps) // 5, 1))
    y_axis = figures.axis("Error in the state", rangemode="tozero")
    return figures.chart("error", traces, 300, caption, xaxis=x_axis, yaxis=y_axis, showlegend=False)


def gradient_sizes(run: PolicyRecording) -> Array:
    """For each batch. One that was 0 or overflowed, and so was skipped, is NaN."""
    sizes = np.array(run.tape.gradient_sizes, float)
    return np.where((sizes > 0) & np.isfinite(sizes), sizes, np.nan)


def gradient_chart(run: PolicyRecording) -> figures.Chart:
    if np.isnan(sizes := gradient_sizes(run)).all():
        return figures.no_chart("The actor has had no gradient yet.")
    traces = [figures.line(BATCH_STEPS * np.arange(1, len(sizes) + 1), sizes, "norm", figures.PURPLE, width=1.5)]
    caption = (
        f"The norm of the gradient through {run.s.rollout_length}-step rollouts, for each batch. Its median is "
        f"{two_figures(np.nanmedian(sizes))} and its largest value is {two_figures(np.nanmax(sizes))}. Each gradient "
        "is divided by its norm before it is used, which bounds its size but cannot mend its direction."
    )
    y_axis = figures.log_axis("Gradient norm", sizes)
    x_axis = figures.axis("Imagined steps")
    return figures.chart("gradient", traces, 300, caption, xaxis=x_axis, yaxis=y_axis, showlegend=False)
