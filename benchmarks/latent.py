"""Control from pixels, and what the belief knows. Each agent is evaluated on 20 fresh episodes."""

from collections.abc import Iterator
from typing import cast

import numpy as np

import mbrl_core as mb
from benchmarks.control import evaluated
from benchmarks.measure import Row, on_all_cores
from mbrl_core.agents.control.pixel_training import UPDATES
from mbrl_core.experiments.latent.episodes import random_episode
from mbrl_core.experiments.latent.probes import probes_of
from mbrl_core.experiments.latent.run import belief_stds
from mbrl_core.experiments.latent.settings import shipped_checkpoints
from mbrl_core.models.dynamics.latent import LatentModel
from mbrl_core.worlds.control.pixel_pendulum import PIXEL_VARIANTS, is_hidden, pixel_env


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


def marks(variant: str, seed: int) -> list[float]:
    """Seed 0 is the shipped model, which is what training with that seed gives."""
    env = pixel_env(variant)
    agent = mb.learn_from_pixels(env, seed=seed) if seed else shipped_checkpoints(variant).agent()
    probes = probes_of(cast(LatentModel, agent.model), variant)
    return [
        *evaluated(env, agent),
        probes.from_belief.explained,
        probes.from_frame.explained,
        *(float(errors[14]) for errors in probes.errors.values()),
    ]


def rows() -> Iterator[Row]:
    harder = [variant for variant in PIXEL_VARIANTS if variant != "plain"]
    results = on_all_cores(marks, [("plain", 2), ("plain", 1), ("plain", 0), *((variant, 0) for variant in harder)])
    mean, seconds, belief, frame, dream, last, average = np.median(results[:3], axis=0)
    yield Row(
        "Pixel pendulum, 5,000 real steps, median of 3 seeds",
        ", ".join(f"{each[0]:.0f}" for each in results[2::-1]),
        "",
        mean,
        ">= -200",
    )
    yield Row(
        "… planning against real time", f"{1000 * seconds:.1f} ms an action", "50 ms a step", 0.05 / seconds, ">= 1"
    )
    yield Row("… velocity's variance explained by the belief", "", f"one frame {frame:.2f}", belief, ">= 0.9")
    yield Row(
        "… 15-step dream's error",
        f"{dream:.3f}",
        f"last frame {last:.3f}, mean frame {average:.3f}",
        min(last, average) / dream,
        ">= 1",
    )
    for variant, (mean, _, belief, *_) in zip(harder, results[3:], strict=True):
        yield Row(f"Pixel pendulum with {variant}, the shipped seed", f"velocity explained {belief:.2f}", "", mean)
    before, behind, after = widening(episodes=40)
    yield Row(
        "Belief's std in angle behind the screen",
        f"{behind:.1f}°",
        f"before {before:.1f}°, after {after:.1f}°",
        behind / max(before, after),
    )
    yield Row(
        "Minutes that training pixel-pendulum took, from its file",
        "",
        "",
        shipped_checkpoints("plain").seconds / 60,
        "<= 10",
    )
