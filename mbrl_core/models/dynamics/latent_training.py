"""Train a latent model's four parts together, on frames, actions and rewards alone.

Repeat, on a batch of stretches that each lie within one episode:
    Filter the first half: the dynamics guess each state, and the encoder corrects the guess with the frame
    Dream the second half: the dynamics alone
    Descend  frame error + reward error + KL(encoder || dynamics)

The filter runs three times at once. One run follows the means and goes on to dream; it teaches what to predict. Two
draw samples, and teach how unsure to be: their rewards get an energy score (Gneiting and Raftery 2007), which is least
when the spread is honest. A squared error would only ever ask for less spread.
"""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mbrl_core.adam import Adam
from mbrl_core.models.dynamics.experience import Steps
from mbrl_core.models.dynamics.latent import Gaussian, LatentModel, Shape, squashed

_LENGTH, _BATCH, _LEARNING_RATE, _UPDATES_A_CHUNK = 24, 24, 0.005, 10
_REWARD_WEIGHT, _ENERGY_SHARE, _KL_WEIGHT = 20.0, 0.3, 0.3


class Losses(NamedTuple):
    """Each is a mean for one step."""

    reconstruction: float  # the summed squared error of a filtered frame
    dream: float  # of a dreamt one
    reward: float
    divergence: float


def stretches(is_first: NDArray[np.bool_], length: int) -> tuple[NDArray[np.int64], int]:
    """Where a stretch may start so as to cross no reset, and its length: at most a typical episode's."""
    episodes = np.cumsum(is_first)
    length = min(length, int(np.sort(np.bincount(episodes)[episodes])[len(episodes) // 2]))
    return np.flatnonzero(episodes[: len(episodes) - length + 1] == episodes[length - 1 :]), length


def _losses(
    model: LatentModel, frames: Tensor, actions: Tensor, rewards: Tensor, endings: Tensor, generator: torch.Generator
) -> Tensor:
    """Action t and reward t lie between frames t and t + 1."""
    filtered, pushes = len(actions) // 2 + 1, actions[:, None].expand(-1, 3, -1, -1)
    sights = model.eye(frames[:filtered])[:, None].expand(-1, 3, -1, -1).unbind()
    noises = torch.randn(filtered, 3, frames.shape[1], model.shape.latents, generator=generator)
    noises[:, 0] = 0
    beliefs = [model.corrected(None, sights[0])]
    guesses = [Gaussian(torch.zeros_like(noises[0]), torch.ones_like(noises[0]))]
    path = [beliefs[0].mean.addcmul(beliefs[0].spread, noises[0])]
    for push, sight, noise in zip(pushes, sights[1:], noises[1:], strict=False):
        guesses.append(model.predicted(path[-1], push))
        beliefs.append(model.corrected(guesses[-1].mean, sight))
        path.append(beliefs[-1].mean.addcmul(beliefs[-1].spread, noise))
    states = torch.stack(path)
    dream = model.dreamt(states[-1, 0], actions[filtered - 1 :], None)[1:]
    means = torch.cat([states[:, 0], dream])

    reconstruction = (model.decoded(states[:, 1]) - frames[:filtered]).square().sum(2).mean()
    dream_error = (model.decoded(dream) - frames[filtered:]).square().sum(2).mean()
    guessed, ending_logits = model.reward_model(means[:-1], actions).unbind(-1)
    reward_error = (guessed - squashed(rewards)).square().mean()
    if model.shape.can_end:
        reward_error = reward_error + torch.nn.functional.binary_cross_entropy_with_logits(ending_logits, endings)
    drawn = model.reward_model(states[:, 1:], pushes[:filtered, 1:])[..., 0]
    energy = (drawn - squashed(rewards[:filtered, None])).abs().sum(1) - (drawn[:, 0] - drawn[:, 1]).abs()
    belief, guess = (Gaussian(*map(torch.stack, zip(*each, strict=True))) for each in (beliefs, guesses))
    divergence = belief.divergence_from(guess)[:, 1:].mean()
    return torch.stack([reconstruction, dream_error, reward_error + _ENERGY_SHARE * energy.mean(), divergence])


class LatentLearner:
    """Each fit goes on from the last one's weights. The `fits` share the `updates`, and one learning schedule."""

    def __init__(self, shape: Shape, seed: int, updates: int, fits: int = 1) -> None:
        self.model, self.losses = LatentModel(shape, seed), list[Losses]()
        self._updates, self._updates_a_fit = updates, math.ceil(updates / fits)
        self._generator = torch.Generator().manual_seed(seed + 1)
        self._optimiser = Adam(self.model.parameters(), beta2=0.99)

    def frozen(self) -> LatentModel:
        """In the precision that files keep."""
        return LatentModel.from_arrays(self.model.shape, self.model.arrays())

    def fit(self, steps: Steps, seed: int) -> Generator[float, None, LatentModel]:
        model, (starts, length) = self.model, stretches(steps.is_first, _LENGTH)
        model.shape = model.shape._replace(can_end=bool(steps.terminated.any()))
        columns = [
            torch.tensor(column, dtype=torch.float32) for column in (steps.action, steps.reward, steps.terminated)
        ]
        weights, first = torch.tensor([1, 1, _REWARD_WEIGHT, _KL_WEIGHT]), len(self.losses)
        for update in range(first, min(first + self._updates_a_fit, self._updates)):
            if update % _UPDATES_A_CHUNK == 0:
                yield (update - first) / self._updates_a_fit
            rows = (
                starts[torch.randint(len(starts), (_BATCH,), generator=self._generator).numpy()]
                + np.arange(length)[:, None]
            )
            seen = np.concatenate([steps.observation[rows[:1]], steps.next_observation[rows]])
            with torch.enable_grad():
                frames = model.frames(seen).unflatten(0, (length + 1, _BATCH))
                actions, rewards, endings = (column[torch.from_numpy(rows)] for column in columns)
                losses = _losses(model, frames, actions, rewards, endings, self._generator)
                (losses @ weights).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 100.0, foreach=True)
            self._optimiser.step(_LEARNING_RATE * min((update + 1) / 30, 1.02 - update / self._updates))
            self.losses.append(Losses(*losses.tolist()))
        return self.frozen()
