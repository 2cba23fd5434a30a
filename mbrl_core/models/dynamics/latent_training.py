"""Train a latent model's four parts together, on frames, actions and rewards alone.

    Repeat:
        Sample     a batch of sequences that each lie within one episode.
        Filter     the first half: the dynamics give each state's prior, and the encoder its posterior.
        Roll out   the second half in open loop, with the dynamics alone.
        Descend    reconstruction loss + multi-step loss + reward loss + KL(posterior || prior) + consistency loss.

The filter runs three times at once. One run follows the means and goes on to the rollout; it teaches what to predict.
Two draw samples, and teach how unsure to be: their rewards get an energy score (Gneiting and Raftery 2007), which is
least when the standard deviation is calibrated. A squared error would only ever ask for a smaller one.

The consistency loss, as in TD-MPC (Hansen et al. 2022), holds the rollout to the states that the filter would have
reached. Without it imagined states drift away from believed ones, even while they decode to the right frames, and a
value that was learned on the one kind says little about the other.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from mbrl_core.models.dynamics.latent import Gaussian, LatentModel, Shape, symlog
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.runtime.chunks import Progress, Work
from mbrl_core.soap import Soap

_LENGTH, _BATCH, _LEARNING_RATE, _WEIGHT_DECAY, _UPDATES_A_CHUNK = 16, 32, 0.008, 0.05, 5
_REWARD_WEIGHT, _ENERGY_SHARE, _KL_WEIGHT, _CONSISTENCY_WEIGHT = 20.0, 0.3, 0.3, 30.0
_STATE_PENALTY = 0.02  # on a state's squared length, so that numbers which no loss reads do not wander
_LEAST_VARIANCE = 1e-3  # of the states, which are all alike if the frames are
_MEANS, _SAMPLES = 0, slice(1, 3)  # the filter's three runs


class Losses(NamedTuple):
    """The terms of the loss, each as a mean for one step."""

    reconstruction: float  # the summed squared error of a filtered frame
    multi_step: float  # of one predicted in open loop
    reward: float
    kl: float
    consistency: float  # a rolled-out state's squared error, as a share of the states' variance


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


def _filter(model: LatentModel, frames: Tensor, actions: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """The states, as (frames, runs, sequences, latents), and each one's KL(posterior || prior)."""
    # The runs are laid end to end, as layers are quickest on plain rows.
    embeddings, actions = model.eye(frames).repeat(1, 3, 1).unbind(), actions.repeat(1, 3, 1)
    noises = torch.randn(len(frames), 3, frames.shape[1], model.shape.latents, generator=generator)
    noises[:, _MEANS] = 0
    noises = noises.flatten(1, 2)
    priors = [Gaussian(torch.zeros_like(noises[0]), torch.ones_like(noises[0]))]
    posteriors = [model.posterior(None, embeddings[0])]
    states = [posteriors[0].mean.addcmul(posteriors[0].std, noises[0])]
    for action, embedding, noise in zip(actions, embeddings[1:], noises[1:], strict=False):
        priors.append(model.prior(states[-1], action))
        posteriors.append(model.posterior(priors[-1].mean, embedding))
        states.append(posteriors[-1].mean.addcmul(posteriors[-1].std, noise))
    divergences = Gaussian.stacked(posteriors).kl_from(Gaussian.stacked(priors))
    return torch.stack(states).unflatten(1, (3, -1)), divergences.unflatten(1, (3, -1))


@torch.no_grad()
def _filtered_on(model: LatentModel, state: Tensor, frames: Tensor, actions: Tensor) -> Tensor:
    """The filter's means after this state, one for each action and the frame that follows it."""
    states = [state]
    for action, embedding in zip(actions, model.eye(frames), strict=True):
        states.append(model.filtered(states[-1], action, embedding, None))
    return torch.stack(states[1:])


def _frame_loss(model: LatentModel, states: Tensor, frames: Tensor) -> Tensor:
    """Decoding is the dearest part and neighbouring frames are alike, so every other one is left out."""
    return mse_loss(model.decoded(states[::2]), frames[::2]) * model.shape.pixels


def _energy_score(pairs: Tensor, targets: Tensor) -> Tensor:
    """How far two samples lie from their target, less how far they lie apart. `pairs` is (steps, 2, sequences)."""
    return ((pairs - targets[:, None]).abs().sum(1) - (pairs[:, 0] - pairs[:, 1]).abs()).mean()


def _losses(model: LatentModel, batch: _Batch, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """The whole loss, and the terms of `Losses` in order."""
    frames, actions, rewards, terminated = batch
    seen, run_actions = len(actions) // 2 + 1, actions[:, None].expand(-1, 3, -1, -1)
    states, divergences = _filter(model, frames[:seen], actions, generator)
    rollout = model.rollout(states[-1, _MEANS], actions[seen - 1 :], None)[1:]
    filtered = _filtered_on(model, states[-1, _MEANS], frames[seen:], actions[seen - 1 :])
    means = torch.cat([states[:, _MEANS], rollout])

    reconstruction_loss = _frame_loss(model, states[:, _SAMPLES.start], frames[:seen])
    multi_step_loss = _frame_loss(model, rollout, frames[seen:])
    mean_rewards, termination_logits = model.reward_model(means[:-1], actions).unbind(-1)
    misses = mean_rewards - symlog(rewards)
    reward_loss = (misses.square() + misses.abs()).mean()  # squares alone overlook the small differences near a goal
    termination_loss = binary_cross_entropy_with_logits(termination_logits, terminated) if model.shape.can_end else 0
    sampled_rewards = model.reward_model(states[:, _SAMPLES], run_actions[:seen, _SAMPLES])[..., 0]
    energy_loss = _energy_score(sampled_rewards, symlog(rewards[:seen]))
    kl_loss = divergences[:, _SAMPLES].mean()
    consistency_loss = mse_loss(rollout, filtered) / filtered.var((0, 1)).mean().clamp(min=_LEAST_VARIANCE)

    reward_model_loss = reward_loss + termination_loss + _ENERGY_SHARE * energy_loss
    terms = torch.stack([reconstruction_loss, multi_step_loss, reward_model_loss, kl_loss, consistency_loss])
    weights = torch.tensor([1, 1, _REWARD_WEIGHT, _KL_WEIGHT, _CONSISTENCY_WEIGHT])
    return terms @ weights + _STATE_PENALTY * means.square().sum(-1).mean(), terms


class LatentLearner:
    """Fits a latent model, each time from its last weights. The `fits` share the `updates`, and one schedule."""

    def __init__(self, shape: Shape, seed: int, updates: int, fits: int = 1) -> None:
        self.model, self.losses = LatentModel(shape, seed), list[Losses]()
        self._updates, self._updates_a_fit = updates, math.ceil(updates / fits)
        self._generator = torch.Generator().manual_seed(seed + 1)
        self._optimiser = Soap(self.model.parameters(), _WEIGHT_DECAY)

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
            loss, terms = _losses(self.model, batch, self._generator)
            loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 100.0, foreach=True)
        self._optimiser.step(_LEARNING_RATE * min((update + 1) / 30, 1.02 - update / self._updates))
        return Losses(*terms.tolist())
