"""What does a belief know? Read-outs of the true state, fitted on some held-out episodes and scored on others."""

import functools
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mbrl_core.experiments.latent_episodes import beliefs_along, random_episode
from mbrl_core.experiments.latent_settings import EPISODE_STEPS, SURVEYED_EPISODES
from mbrl_core.models.latent import LatentModel

Array = NDArray[Any]

HORIZON = 30
_SETTLING, _FIRST_SEED = 2, 10**10  # a belief needs two frames to see motion at all


def _with_constant(x: Array) -> Array:
    return np.concatenate([x, np.ones_like(x[..., :1])], -1, dtype=np.float64)


def _with_products(x: Array) -> Array:
    rows, columns = np.triu_indices((x := _with_constant(x)).shape[-1])
    return x[..., rows] * x[..., columns]


class ReadOut(NamedTuple):
    guesses: Array  # of the velocity, on the scored episodes
    explained: float  # the share of its variance


class Survey:
    """Arrays of points cover the scored half of the episodes."""

    @torch.no_grad()
    def __init__(self, model: LatentModel, variant: str) -> None:
        episodes, half = (
            [random_episode(variant, _FIRST_SEED + at) for at in range(SURVEYED_EPISODES)],
            SURVEYED_EPISODES // 2,
        )
        beliefs = beliefs_along(model, episodes, model.particles, 0).mean(1)
        frames, actions = (
            torch.stack([model.frames(e.frames) for e in episodes], 1),
            torch.stack([e.actions for e in episodes], 1),
        )

        def halves(values: Any) -> tuple[Array, Array]:
            by_episode = np.asarray(values)[_SETTLING:].swapaxes(0, 1)
            return by_episode[:half].reshape(-1, by_episode.shape[2]), by_episode[half:].reshape(
                -1, by_episode.shape[2]
            )

        (fitted, self.states), (means, self.means) = halves(np.stack([e.states for e in episodes], 1)), halves(beliefs)
        self.frames, sights = halves(frames)[1], halves(model.eye(frames))
        self._velocity, by_frame = (np.linalg.lstsq(_with_constant(x), fitted[:, 1])[0] for x in (means, sights[0]))
        self._angle = np.linalg.lstsq(
            _with_products(means), np.column_stack([np.cos(fitted[:, 0]), np.sin(fitted[:, 0])]), 1e-4
        )[0]
        self.from_belief, self.from_frame = (
            ReadOut(guesses, float(1 - np.mean((guesses - self.states[:, 1]) ** 2) / self.states[:, 1].var()))
            for guesses in (self.velocity_of(self.means), _with_constant(sights[1]) @ by_frame)
        )
        centred = self.means - self.means.mean(axis=0)
        _, strengths, directions = np.linalg.svd(centred, full_matrices=False)
        self.components, self.shares = centred @ directions.T, strengths**2 / (strengths**2).sum()
        self.errors = self._errors_ahead(model, beliefs, frames, actions)

    @staticmethod
    def _errors_ahead(
        model: LatentModel, beliefs: torch.Tensor, frames: torch.Tensor, actions: torch.Tensor
    ) -> dict[str, Array]:
        """The root mean square error of a pixel, by steps ahead."""
        starts, mean_frame = range(10, EPISODE_STEPS - HORIZON + 1, 20), frames.mean((0, 1))
        squares = dict.fromkeys(("dream", "last frame", "mean frame"), torch.zeros(HORIZON))
        for start in starts:
            states = model.dreamt(beliefs[start], actions[start : start + HORIZON], None)[1:]
            for name, guess in zip(squares, (model.decoded(states), frames[start], mean_frame), strict=True):
                squares[name] = squares[name] + (guess - frames[start + 1 : start + HORIZON + 1]).square().mean((1, 2))
        return {name: (total / len(starts)).sqrt().numpy() for name, total in squares.items()}

    def velocity_of(self, states: Array) -> Array:
        return _with_constant(states) @ self._velocity

    def angle_of(self, states: Array) -> Array:
        """Quadratic, as it only places marks in a picture."""
        cos, sin = np.moveaxis(_with_products(states) @ self._angle, -1, 0)
        return np.arctan2(sin, cos)


survey = functools.lru_cache(maxsize=16)(Survey)
