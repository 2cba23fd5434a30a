"""Train a latent model's four parts together, on frames, actions and rewards alone.

    Repeat:
        Sample     a batch of sequences that each lie within one episode.
        Filter     the first half: the dynamics give each state's prior, and the encoder its posterior.
        Roll out   the second half in open loop, with the dynamics alone.
        Descend    reconstruction loss + multi-step loss + reward loss + KL(posterior || prior).

The filter runs three times at once. One run follows the means and goes on to the rollout; it teaches what to predict.
Two draw samples, and teach how unsure to be: their rewards get an energy score (Gneiting and Raftery 2007), which is
least when the standard deviation is calibrated. A squared error would only ever ask for a smaller one.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from mbrl_core.adam import Adam
from mbrl_core.models.dynamics.latent import Gaussian, LatentModel, Shape, symlog
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.chunks import Progress, Work

_LENGTH, _BATCH, _LEARNING_RATE, _UPDATES_A_CHUNK = 24, 24, 0.005, 5
_REWARD_WEIGHT, _ENERGY_SHARE, _KL_WEIGHT = 20.0, 0.3, 0.3
_MEANS, _SAMPLES = 0, slice(1, 3)  # the filter's three runs


class Losses(NamedTuple):
    """The terms of the loss, each as a mean for one step."""

    reconstruction: float  # the summed squared error of a filtered frame
    multi_step: float  # of one predicted in open loop
    reward: float
    kl: float


def sequence_starts(is_first: NDArray[np.bool_], length: int) -> tuple[NDArray[np.int64], int]:
    """Where a sequence may start so as to cross no reset, and its length: at most a typical episode's."""
    episodes = np.cumsum(is_first)
    length = min(length, int(np.sort(np.bincount(episodes)[episodes])[len(episodes) // 2]))
    return np.flatnonzero(episodes[: len(episodes) - length + 1] == episodes[length - 1 :]), length


class _Batch(NamedTuple):
    """Sequences, as (steps, sequences, ...). Action t and reward t lie between frames t and t + 1."""

    frames: Tensor
    actions: Tensor
    rewards: Tensor
    terminated: Tensor


def _filter(
    model: LatentModel, frames: Tensor, actions: Tensor, generator: torch.Generator
) -> tuple[Tensor, Gaussian, Gaussian]:
    """The states, their priors and their posteriors, each as (frames, runs, sequences, latents)."""
    embeddings = model.eye(frames)[:, None].expand(-1, 3, -1, -1).unbind()
    noises = torch.randn(len(frames), 3, frames.shape[1], model.shape.latents, generator=generator)
    noises[:, _MEANS] = 0
    priors = [Gaussian(torch.zeros_like(noises[0]), torch.ones_like(noises[0]))]
    posteriors = [model.posterior(None, embeddings[0])]
    states = [posteriors[0].mean.addcmul(posteriors[0].std, noises[0])]
    for action, embedding, noise in zip(actions, embeddings[1:], noises[1:], strict=False):
        priors.append(model.prior(states[-1], action))
        posteriors.append(model.posterior(priors[-1].mean, embedding))
        states.append(posteriors[-1].mean.addcmul(posteriors[-1].std, noise))
    return torch.stack(states), Gaussian.stacked(priors), Gaussian.stacked(posteriors)


def _frame_loss(decoded: Tensor, frames: Tensor) -> Tensor:
    return (decoded - frames).square().sum(2).mean()


def _energy_score(pairs: Tensor, targets: Tensor) -> Tensor:
    """How far two samples lie from their target, less how far they lie apart. `pairs` is (steps, 2, sequences)."""
    return ((pairs - targets[:, None]).abs().sum(1) - (pairs[:, 0] - pairs[:, 1]).abs()).mean()


def _losses(model: LatentModel, batch: _Batch, generator: torch.Generator) -> Tensor:
    """The terms of `Losses`, in order."""
    frames, actions, rewards, terminated = batch
    seen, run_actions = len(actions) // 2 + 1, actions[:, None].expand(-1, 3, -1, -1)
    states, priors, posteriors = _filter(model, frames[:seen], run_actions, generator)
    rollout = model.rollout(states[-1, _MEANS], actions[seen - 1 :], None)[1:]
    means = torch.cat([states[:, _MEANS], rollout])

    reconstruction_loss = _frame_loss(model.decoded(states[:, _SAMPLES.start]), frames[:seen])
    multi_step_loss = _frame_loss(model.decoded(rollout), frames[seen:])
    mean_rewards, termination_logits = model.reward_model(means[:-1], actions).unbind(-1)
    reward_loss = (mean_rewards - symlog(rewards)).square().mean()
    termination_loss = binary_cross_entropy_with_logits(termination_logits, terminated) if model.shape.can_end else 0
    sampled_rewards = model.reward_model(states[:, _SAMPLES], run_actions[:seen, _SAMPLES])[..., 0]
    energy_loss = _energy_score(sampled_rewards, symlog(rewards[:seen]))
    kl_loss = posteriors.kl_from(priors)[:, _SAMPLES].mean()

    reward_model_loss = reward_loss + termination_loss + _ENERGY_SHARE * energy_loss
    return torch.stack([reconstruction_loss, multi_step_loss, reward_model_loss, kl_loss])


class LatentLearner:
    """Fits a latent model, each time from its last weights. The `fits` share the `updates`, and one schedule."""

    def __init__(self, shape: Shape, seed: int, updates: int, fits: int = 1) -> None:
        self.model, self.losses = LatentModel(shape, seed), list[Losses]()
        self._updates, self._updates_a_fit = updates, math.ceil(updates / fits)
        self._generator = torch.Generator().manual_seed(seed + 1)
        self._optimiser = Adam(self.model.parameters(), beta2=0.99)

    def frozen(self) -> LatentModel:
        """A copy of the model, in the precision that files keep."""
        return LatentModel.from_arrays(self.model.shape, self.model.arrays())

    def fit(self, data: Transitions, seed: int) -> Work[LatentModel]:
        self.model.shape = self.model.shape._replace(can_end=bool(data.terminated.any()))
        (starts, length), first = sequence_starts(data.is_first, _LENGTH), len(self.losses)
        for update in range(first, min(first + self._updates_a_fit, self._updates)):
            if update % _UPDATES_A_CHUNK == 0:
                yield Progress((update - first) / self._updates_a_fit)
            batch = self._sample(data, starts, length)
            self.losses.append(self._descend(batch, update))
        return self.frozen()

    def _sample(self, data: Transitions, starts: NDArray[np.int64], length: int) -> _Batch:
        rows = (
            starts[torch.randint(len(starts), (_BATCH,), generator=self._generator).numpy()]
            + np.arange(length)[:, None]
        )
        observations = np.concatenate([data.observation[rows[:1]], data.next_observation[rows]])
        columns = (
            torch.tensor(each[rows], dtype=torch.float32) for each in (data.action, data.reward, data.terminated)
        )
        return _Batch(self.model.frames(observations).unflatten(0, (length + 1, _BATCH)), *columns)

    def _descend(self, batch: _Batch, update: int) -> Losses:
        with torch.enable_grad():
            losses = _losses(self.model, batch, self._generator)
            (losses @ torch.tensor([1, 1, _REWARD_WEIGHT, _KL_WEIGHT])).backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 100.0, foreach=True)
        self._optimiser.step(_LEARNING_RATE * min((update + 1) / 30, 1.02 - update / self._updates))
        return Losses(*losses.tolist())
