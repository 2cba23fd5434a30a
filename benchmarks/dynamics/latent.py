"""Control from pixels, and what the belief knows. Every agent meets the same 100 starts, which no tuning saw."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import gymnasium
import numpy as np

import mbrl_core as mb
from benchmarks.measure import Row, on_all_cores
from mbrl_core.agents.control.acting import episode_returns
from mbrl_core.agents.control.pixel_training import UPDATES
from mbrl_core.experiments.latent.episodes import random_episode
from mbrl_core.experiments.latent.probes import probes_of
from mbrl_core.experiments.latent.run import belief_stds
from mbrl_core.experiments.latent.settings import shipped_checkpoints
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.runtime.chunks import completed
from mbrl_core.worlds.control.env_calls import Env
from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS, is_hidden, pixel_env

STARTS = range(20_000, 20_100)
_EPISODE_STEPS, _STEP_SECONDS = 200, 0.05
_HARD = ("distractor", "screen")


class Scores(NamedTuple):
    mean: float
    worst: float
    seconds_an_action: float

    def __str__(self) -> str:
        return f"mean {self.mean:.0f}, worst {self.worst:.0f}"


def scored(env: Env, agent: Controller) -> Scores:
    began = time.process_time()
    returns = completed(episode_returns(env, agent, len(STARTS), STARTS.start))
    return Scores(float(np.mean(returns)), min(returns), (time.process_time() - began) / len(STARTS) / _EPISODE_STEPS)


def scores_of(variant: str | None) -> Scores:
    """Of a shipped agent; or, with no variant, of `learn_control` with its defaults, which sees the true state."""
    if variant:
        return scored(pixel_env(variant), shipped_checkpoints(variant).agent())
    env = gymnasium.make("Pendulum-v1")
    return scored(env, mb.learn_control(env))


def widening(episodes: int) -> list[float]:
    """The angle's median standard deviation, in degrees: before the screen, at its far side, and four steps later."""
    widths = []
    for seed in range(episodes):
        episode = random_episode("screen", seed)
        std = belief_stds(shipped_checkpoints("screen").models[UPDATES], "screen", episode, seed)[2]
        edges = np.flatnonzero(np.diff(is_hidden(episode.states[:, 0])))
        for enters, leaves, returns in zip(edges, edges[1:], [*edges[2:], len(std) - 1], strict=False):
            if enters > 4 and is_hidden(episode.states[leaves, 0]) and min(leaves - enters, returns - leaves) >= 4:
                widths.append([std[enters - 1], std[leaves - 2 : leaves + 1].max(), std[leaves + 4]])
    return list(np.degrees(np.median(widths, axis=0)))


def control_rows(state: Scores, pixels: dict[str, Scores]) -> Iterator[Row]:
    for variant, ours in pixels.items():
        title = f"Pixel pendulum, {variant}"
        if variant in _HARD:
            yield Row(f"{title}: mean return", str(ours), "", ours.mean, ">= -300")
        else:
            yield Row(f"{title}: behind the state-based agent", str(ours), str(state), state.mean - ours.mean, "<= 30")
            yield Row("… worst episode", "", "", ours.worst, ">= -700")
    seconds = max(each.seconds_an_action for each in pixels.values())
    yield Row(
        "Planning against real time",
        f"{1000 * seconds:.1f} ms an action",
        "50 ms a step",
        _STEP_SECONDS / seconds,
        ">= 5",
    )


def model_rows() -> Iterator[Row]:
    probes = probes_of(shipped_checkpoints("plain").models[UPDATES], "plain")
    belief, frame = probes.from_belief.explained, probes.from_frame.explained
    yield Row("Velocity's variance explained by the belief", "", f"one frame {frame:z.2f}", belief, ">= 0.9")
    ahead, last, average = (float(errors[14]) for errors in probes.errors.values())
    baselines = f"last frame {last:.3f}, mean frame {average:.3f}"
    yield Row("15-step open-loop error", f"{ahead:.3f}", baselines, min(last, average) / ahead, ">= 1")
    before, behind, after = widening(episodes=40)
    yield Row(
        "Belief's std in angle behind the screen",
        f"{behind:.1f}°",
        f"before {before:.1f}°, after {after:.1f}°",
        behind / max(before, after),
    )
    yield Row(
        "CPU minutes that training pixel-pendulum took, from its file",
        "",
        "",
        shipped_checkpoints("plain").seconds / 60,
        "<= 10",
    )


def rows() -> Iterator[Row]:
    state, *pixels = on_all_cores(scores_of, [(None,), *((variant,) for variant in PIXEL_VARIANTS)])
    yield from control_rows(state, dict(zip(PIXEL_VARIANTS, pixels, strict=True)))
    yield from model_rows()
