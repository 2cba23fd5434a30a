"""Run one learner from scratch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mbrl_core import checks
from mbrl_core.agents.tabular.agent import Table
from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.agents.tabular.life import NEVER, Until
from mbrl_core.agents.tabular.trial import LearnerTrial, Logbook
from mbrl_core.mdp import MDP
from mbrl_core.worlds.tabular.changing import ChangingWorld

MAX_LENGTH = 10**8  # of a run in episodes or steps, and of an episode


@dataclass(frozen=True)
class Run:
    q: Table  # for an actor-critic or REINFORCE, the policy's preferences
    episode_lengths: NDArray[np.int64]  # of the finished episodes
    episode_rewards: NDArray[np.float64]  # not discounted
    truncated: NDArray[np.bool_]  # the episode was cut off at max_episode_steps
    updates: int  # direct and planning
    model: MDP  # what the agent came to believe


def checked_length(episodes: int | None, steps: int | None) -> Until:
    if episodes is None and steps is None:
        return Until(episodes=50)
    return Until(
        NEVER if steps is None else checks.whole_number("steps", steps, 1, MAX_LENGTH),
        NEVER if episodes is None else checks.whole_number("episodes", episodes, 1, MAX_LENGTH),
    )


def checked_episode_limit(limit: int | None) -> int | None:
    return None if limit is None else checks.whole_number("max_episode_steps", limit, 1, MAX_LENGTH)


def gains(totals: NDArray[Any]) -> NDArray[Any]:
    """From running totals, along the last axis, to what each stretch added."""
    added = totals.copy()
    added[..., 1:] -= totals[..., :-1]
    return added


def learn(
    mdp: MDP,
    learner: Learner,
    episodes: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    changes: Mapping[int, MDP] | None = None,
    max_episode_steps: int | None = None,
) -> Run:
    """Run for so many episodes or real steps, whichever comes first; by default 50 episodes.

    `changes[t]` takes the place of the world once t real steps have been taken.
    """
    checks.instance("learner", learner, Learner, "a Learner")
    until = checked_length(episodes, steps)
    logbook = Logbook(min(until), checked_episode_limit(max_episode_steps))
    trial = LearnerTrial(ChangingWorld(mdp, changes), learner, checks.seed(seed), logbook)
    trial.run(until)
    marks, updates = trial.marks, int(trial.life.clock[0]["updates"])
    lengths, rewards, truncations = gains(marks["steps"]), gains(marks["reward"]), gains(marks["truncations"])
    return Run(trial.agent.q, lengths, rewards, truncations > 0, updates, trial.agent.planned)


def dyna_q(
    mdp: MDP,
    planning_steps: int = 50,
    episodes: int = 50,
    alpha: float = 0.1,
    gamma: float = 0.95,
    epsilon: float = 0.1,
    seed: int = 0,
    max_episode_steps: int | None = None,
) -> Run:
    """Learn `mdp` with `planning_steps` imagined updates after each real one."""
    learner = Learner(planning_steps=planning_steps, alpha=alpha, gamma=gamma, epsilon=epsilon)
    return learn(mdp, learner, episodes, seed=seed, max_episode_steps=max_episode_steps)
