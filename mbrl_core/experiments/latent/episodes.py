"""Held-out episodes of the pixel pendulum, and a model's beliefs along them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mbrl_core.experiments.latent.settings import EPISODE_STEPS
from mbrl_core.models.dynamics.latent import LatentModel
from mbrl_core.runtime.cache import cached
from mbrl_core.worlds.control.pixel_pendulum import pixel_env

_HELD_OUT = 2**40  # added to an episode's seed, so that it is no training run's
_HOLD = 5


class Episode(NamedTuple):
    """There is one more frame and state than there are steps."""

    frames: NDArray[np.uint8]
    states: NDArray[np.float64]  # the true angle and velocity, which no model sees
    torques: NDArray[np.float32]
    rewards: NDArray[np.float64]

    @property
    def actions(self) -> Tensor:
        """(steps, 1), in a model's form."""
        return torch.from_numpy(self.torques / 2)[:, None]


def played(variant: str, seed: int, steps: int, choose: Callable[[int, Any], float]) -> Episode:
    env = pixel_env(variant).unwrapped
    frame, info = env.reset(seed=_HELD_OUT + seed)
    frames, states, torques, rewards = [frame], [info["state"]], np.zeros(steps, np.float32), np.zeros(steps)
    for step in range(steps):
        torques[step] = choose(step, frames[-1])
        frame, rewards[step], _, _, info = env.step(torques[step : step + 1])
        frames.append(frame)
        states.append(info["state"])
    return Episode(np.array(frames), np.array(states), torques, rewards)


@cached
def random_episode(variant: str, seed: int) -> Episode:
    torques = np.random.default_rng(seed).uniform(-2, 2, EPISODE_STEPS // _HOLD).repeat(_HOLD)
    return played(variant, seed, EPISODE_STEPS, lambda step, frame: torques[step])


def embeddings_of(model: LatentModel, episodes: Sequence[Episode]) -> Tensor:
    """(frames, episodes, numbers). An episode at a time, as all their frames together are large."""
    return torch.stack([model.eye(model.frames(each.frames)) for each in episodes], 1)


@torch.no_grad()
def beliefs_along(model: LatentModel, episodes: Sequence[Episode], particles: int = 1, seed: int = 0) -> Tensor:
    """(frames, particles, episodes, latents). A single particle follows the mean, as the planner's belief does."""
    actions = torch.stack([each.actions for each in episodes], 1)
    embeddings = embeddings_of(model, episodes)[:, None].expand(-1, particles, -1, -1)
    generator = torch.Generator().manual_seed(seed) if particles > 1 else None
    beliefs = [model.filtered(None, None, embeddings[0], generator)]
    for action, embedding in zip(actions, embeddings[1:], strict=True):
        beliefs.append(model.filtered(beliefs[-1], action, embedding, generator))
    return torch.stack(beliefs)


@torch.no_grad()
def pictures(model: LatentModel, states: Tensor) -> NDArray[np.uint8]:
    return (255 * model.decoded(states)).round().byte().numpy()
