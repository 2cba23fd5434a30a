"""A tabular agent's state, as the kernels see it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbrl_core.agents.tabular.learner import RULES, SOLVERS, Learner
from mbrl_core.mdp import MDP
from mbrl_core.models.tabular.table import Indices, TableModel, empty_table
from mbrl_core.runtime.streams import Stream

Table = NDArray[np.float64]  # (states, actions)

Q_LEARNING, SARSA, ACTOR_CRITIC, REINFORCE = range(4)  # in the order of RULES
REPLAY_CAPACITY = 100_000


class Method(NamedTuple):
    """The switches that tell the variants apart."""

    rule: int = Q_LEARNING
    learns_directly: bool = True
    has_model: bool = True
    keeps_counts: bool = False
    replays: bool = False
    has_bonus: bool = False
    expected: bool = False


DYNA_Q = Method()


class Agent(NamedTuple):
    method: Method
    q: Table  # action values; an actor keeps its preferences here
    v: NDArray[np.float64]  # the critic's state values
    model: TableModel
    planned: MDP  # what planning draws from: the table itself, a network's predictions, or the true world
    last_tried: NDArray[np.int64]  # (pairs,): the real step, for Dyna-Q+
    buffer: Indices  # a ring of the slots that real steps wrote, for replay
    planning_steps: int
    alpha: float
    gamma: float
    epsilon: float
    kappa: float
    theta: float
    acting: Stream
    planning: Stream


def new_agent(learner: Learner, world: MDP, room: Indices, acting: Stream, planning: Stream) -> Agent:
    """An agent that knows nothing yet. `room` bounds how many different outcomes each pair can be seen to have."""
    replays, has_bonus = learner.planner == "replay", learner.planner == "dyna-plus"
    keeps_counts = replays or learner.model not in ("none", "last")
    rule = list(RULES).index(learner.rule)
    model = empty_table(world, room if keeps_counts else None)
    return Agent(
        Method(
            rule,
            learner.planner not in SOLVERS,
            learner.planner != "none",
            keeps_counts,
            replays,
            has_bonus,
            learner.expected,
        ),
        np.zeros((world.n_states, world.n_actions)),
        np.zeros(world.n_states),
        model,
        model.mdp,
        np.zeros(len(world.first) * has_bonus, np.int64),
        np.empty(REPLAY_CAPACITY * replays, np.int32),
        learner.planning_steps,
        learner.alpha,
        learner.gamma,
        learner.epsilon,
        learner.kappa,
        learner.theta,
        acting,
        planning,
    )
