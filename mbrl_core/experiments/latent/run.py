"""Recordings of one episode: filtered, predicted in open loop from a moment, or steered by hand."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mbrl_core.agents.control.pixel_training import Checkpoints, pixel_training
from mbrl_core.experiments.latent.episodes import Episode, beliefs_along, pictures, played, random_episode
from mbrl_core.experiments.latent.probes import probes_of
from mbrl_core.experiments.latent.settings import EPISODE_STEPS, MOST_STEERED, LatentSettings, shipped_checkpoints
from mbrl_core.models.dynamics.latent import LatentModel
from mbrl_core.models.dynamics.latent_training import Losses
from mbrl_core.runtime.cache import cached
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.runtime.worker_process import trains
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table
from mbrl_core.worlds.control.pixel_pendulum import is_hidden

ROLLOUTS, BELIEF_PARTICLES = 3, 40
LIVE_STEPS, LIVE_UPDATES, _LIVE_STAGE = 2000, 800, 40


@cached
def _planned_episode(variant: str, stage: int, seed: int) -> Episode:
    agent = shipped_checkpoints(variant).agent(stage, seed)
    return played(variant, seed, EPISODE_STEPS, lambda step, frame: agent.act(frame)[0])


def episode_of(s: LatentSettings) -> Episode:
    return _planned_episode(s.variant, s.changed().stage, s.seed) if s.planned else random_episode(s.variant, s.seed)


def _behind_screen(variant: str, episode: Episode) -> NDArray[np.bool_]:
    hidden: NDArray[np.bool_] = is_hidden(episode.states[:, 0]) & (variant == "screen")
    return hidden


def _film(frames: NDArray[np.uint8]) -> Records:
    return table(pixel=frames.ravel())


def _squared_errors(frames: NDArray[np.uint8], real: NDArray[np.uint8]) -> NDArray[np.float64]:
    """Each frame's, summed over its pixels, which are the last axis."""
    errors: NDArray[np.float64] = np.square(frames / 255 - real / 255).sum(axis=-1)
    return errors


class OpenLoopRecording(Recording):
    """Step t shows frame t. The rollouts begin with the belief at frame `close`, and get the real actions.

    The errors are squared. Those of the rollouts, and of the last frame seen, have a row for each step from `close`.
    """

    @torch.no_grad()
    def __init__(self, checkpoints: Checkpoints, updates: int, episode: Episode, close: int, seed: int) -> None:
        model, self.length, self.close = checkpoints.models[updates], EPISODE_STEPS, close
        self.model, self.episode, self.real_rewards = model, episode, episode.rewards
        beliefs = beliefs_along(model, [episode], ROLLOUTS, seed)[:, :, 0]
        actions = episode.actions[:, None].expand(-1, ROLLOUTS, -1)
        rollouts = model.rollout(beliefs[close], actions[close:], torch.Generator().manual_seed(seed))
        self.believed_rewards = model.outcomes(beliefs[:-1], actions)[0].mean(1).numpy()
        self.rollout_rewards = model.outcomes(rollouts[:-1], actions[close:])[0].numpy()
        priors = torch.cat([0 * beliefs[:1, 0], model.prior(beliefs[:-1], actions).mean.mean(1)])
        row = max(int(np.searchsorted(checkpoints.losses[:, 0], updates)) - 1, 0)
        reach = float(beliefs.abs().max())
        self.facts = {
            "close": close,
            "rollouts": ROLLOUTS,
            "latents": model.shape.latents,
            "reach": reach,
            "losses": Losses(*checkpoints.losses[row, 1:].tolist())._asdict() if updates else None,
            "updates": updates,
        }
        redrawn, imagined = pictures(model, beliefs.mean(1)), pictures(model, rollouts)
        real = episode.frames.reshape(len(redrawn), -1)
        self.redrawn, self.imagined = redrawn, imagined
        self.filtered_errors = _squared_errors(redrawn, real)
        self.rollout_errors = _squared_errors(imagined, real[close:, None])
        self.frozen_errors = _squared_errors(real[close], real[close:])
        self.tables = {
            "real": _film(episode.frames),
            "redrawn": _film(redrawn),
            "rollouts": _film(imagined),
            "beliefs": table(mean=beliefs.mean(1).numpy().ravel(), prior=priors.numpy().ravel()),
            "rollout": table(state=rollouts[:, 0].numpy().ravel()),
            "steps": table(torque=episode.torques, reward=episode.rewards, believed=self.believed_rewards),
            "rolloutSteps": table(reward=self.rollout_rewards[:, 0]),
            "filtered": table(
                error=self.filtered_errors,
                correction=(beliefs.mean(1) - priors).norm(dim=1).numpy(),
                hidden=_behind_screen(checkpoints.variant, episode),
            ),
            "rolloutErrors": table(error=self.rollout_errors.ravel()),
            "openLoop": table(rollouts=self.rollout_errors.mean(axis=1), frozen=self.frozen_errors),
        }

    def opening(self) -> Playhead:
        return Playhead(self.close + 6)


def record_open_loop(s: LatentSettings) -> Chunks[OpenLoopRecording]:
    yield Progress(1.0, OpenLoopRecording(s.checkpoints, s.changed().stage, episode_of(s), s.close, s.seed))


class LiveTraining(NamedTuple):
    """The settings that decide the Train tab's run."""

    variant: str
    latents: int
    seed: int

    @classmethod
    def of(cls, s: LatentSettings) -> LiveTraining:
        return cls(s.variant, s.latents, s.seed)


@trains
def train_pixels_live(training: LiveTraining) -> Chunks[Checkpoints]:
    return pixel_training(training.variant, training.seed, LIVE_STEPS, LIVE_UPDATES, training.latents, _LIVE_STAGE)


@cached
def open_loop_of(checkpoints: Checkpoints, close: int, seed: int) -> OpenLoopRecording:
    return OpenLoopRecording(
        checkpoints, max(checkpoints.models), random_episode(checkpoints.variant, seed), close, seed
    )


class SteerRecording(Recording):
    """Step t is after t of the viewer's torques. The rollout follows the dynamics' mean."""

    @torch.no_grad()
    def __init__(self, s: LatentSettings) -> None:
        torques, self.length, self._model = [*episode_of(s).torques[: s.close], *s.steered], len(s.steered), s.model
        episode = played(s.variant, s.seed, len(torques), lambda step, frame: torques[step])
        belief = beliefs_along(s.model, [episode_of(s)])[s.close, 0, 0]
        self._states, self._frames = (
            s.model.rollout(belief, episode.actions[s.close :], None),
            episode.frames[s.close :],
        )
        rewards = s.model.outcomes(self._states[:-1], episode.actions[s.close :])[0].numpy()
        self.steps = table(torque=episode.torques[s.close :], reward=episode.rewards[s.close :], predicted=rewards)
        self.facts = {"framesSeen": s.close + 1, "mostSteps": MOST_STEERED}

    def opening(self) -> Playhead:
        return Playhead(self.length)

    def bounds(self, step: int) -> tuple[int, int]:
        return even_bounds(step, 40, self.length)

    def window(self, first: int, last: int) -> Window:
        real, rollout = self._frames[first : last + 1], pictures(self._model, self._states[first : last + 1])
        errors = table(error=_squared_errors(rollout, real.reshape(rollout.shape)))
        return Window(
            first,
            last,
            self.facts,
            {"real": _film(real), "rollout": _film(rollout), "errors": errors, "steps": self.steps},
        )


def record_steering(s: LatentSettings) -> Chunks[SteerRecording]:
    yield Progress(1.0, SteerRecording(s))


def belief_stds(model: LatentModel, variant: str, episode: Episode, seed: int) -> tuple[Any, Any, Any, Any]:
    """Each particle's angle and velocity, read out, as (frames, particles); and the standard deviation of each."""
    beliefs, readings = (
        beliefs_along(model, [episode], BELIEF_PARTICLES, seed)[:, :, 0].numpy(),
        probes_of(model, variant),
    )
    angles, velocities = readings.placed(beliefs)
    agreement = np.abs(np.exp(1j * angles).mean(axis=1)).clip(1e-9, 1)
    return angles, velocities, np.sqrt(-2 * np.log(agreement)), velocities.std(axis=1)


class BeliefRecording(Recording):
    def __init__(self, s: LatentSettings) -> None:
        episode, self.length = episode_of(s), EPISODE_STEPS
        angles, velocities, angle_std, velocity_std = belief_stds(s.model, s.variant, episode, s.seed)
        true_angle, true_velocity = episode.states.T
        hidden, steps = _behind_screen(s.variant, episode), np.arange(len(true_angle))
        self.facts = {
            "particles": BELIEF_PARTICLES,
            "hasScreen": s.variant == "screen",
            "widestStep": int(angle_std.argmax()),
        }
        self.tables = {
            "real": _film(episode.frames),
            "particles": table(angle=angles.ravel(), velocity=velocities.ravel()),
            "steps": table(
                angle=true_angle,
                velocity=true_velocity,
                hidden=hidden,
                hiddenFor=steps - np.maximum.accumulate(np.where(hidden, -1, steps)),  # frames in a row
                angleMean=np.angle(np.exp(1j * angles).mean(axis=1)),
                velocityMean=velocities.mean(axis=1),
                angleStd=angle_std,
                velocityStd=velocity_std,
            ),
        }


def record_belief(s: LatentSettings) -> Chunks[BeliefRecording]:
    yield Progress(1.0, BeliefRecording(s))
