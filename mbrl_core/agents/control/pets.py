"""PETS: probabilistic ensembles with trajectory sampling (Chua et al. 2018, algorithm 1), with two additions.

    Collect transitions with a random controller.
    Repeat:
        Fit       a bootstrap ensemble of dynamics models to all the transitions so far.
        Value     learn a terminal value inside the model, for the rewards and for novelty.
        Collect   more transitions by model predictive control, exploring and exploiting in turns. At each real step:
                      Sample action sequences, by the cross-entropy method.
                      Propagate a particle through each member, and score each sequence by its mean return,
                      plus the terminal value. While exploring, novelty takes the place of the reward.
                      Take the best sequence's first action.

Without exploration the data stops where the first success was, and a goal that no reward points to is never found.
Without the terminal value a planner cannot aim at anything beyond its horizon.
The ensemble and novelty are in models/dynamics/, the controller and the value in planning/trajectory/, and the rule for
taking turns in turns.py.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

import gymnasium
import numpy as np
import torch
from torch import Tensor

from mbrl_core import checks
from mbrl_core.agents.control.acting import Recorder, acting, visited_states
from mbrl_core.agents.control.agent import ControlAgent
from mbrl_core.agents.control.history import History
from mbrl_core.agents.control.turns import Turns
from mbrl_core.dynamics import Model
from mbrl_core.models.dynamics.ensemble import EnsembleLearner
from mbrl_core.models.dynamics.novelty import Novelty
from mbrl_core.models.dynamics.own_model import OwnLearner, OwnReward, members_of
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.options import Planning, default_planning
from mbrl_core.planning.trajectory.terminal_value import fit_value, look_ahead
from mbrl_core.results import entry_point
from mbrl_core.runtime.chunks import Progress, Work, between, completed
from mbrl_core.runtime.torch_threads import one_thread
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.env_calls import Env
from mbrl_core.worlds.control.tasks import Reward, task_of

MAX_REAL_STEPS, MAX_OBSERVED = 100_000, 1000
_BETWEEN_FITS = 25  # at least; later, a third of the data, rounded up
_SWEEPS, _NOVELTY_SWEEPS = 12, 15
_ENDING_SWEEPS = 25  # where the value has to spread back from an ending
LAST_SWEEPS = 60  # for the value that the agent keeps
_FAR_EPISODES = 3
_NO_AIM = (
    "In {:,} real steps no episode ended and the reward never changed, so the agent has found nothing to aim for. "
    "It may need more real steps."
)
_NO_GOAL = (
    "In {:,} real steps the agent saw failures but no goal, so it has learned only what to avoid. "
    "If there is a goal, it may need more real steps."
)


@entry_point
@one_thread()
def learn_control(
    env: Env,
    real_steps: int = 200,
    seed: int = 0,
    *,
    model: Any = None,
    reward: Reward | str | None = None,
    members: int = 5,
    hidden: int = 32,
    aggregate: bool = True,
    explore: bool = True,
    terminal_value: bool = True,
    planning: Planning | None = None,
) -> ControlAgent:
    """Learn a model in so many calls of `env.step`, and return an agent that plans with it."""
    built_in, seed = ensemble_learner(env, members, hidden, reward), checks.seed(seed)
    times = fit_times(checks.whole_number("real_steps", real_steps, 1, MAX_REAL_STEPS), aggregate)
    agent = untrained_agent(env, seed, explore, terminal_value, planning)
    learner = with_own_model(built_in, model, agent.planning)
    rungs = {"explore": explore, "terminal_value": terminal_value}
    trained_agent(training(env, agent, learner, times, seed, History(seed), **rungs))
    if model is not None:  # it is fitted in place, so the earlier ones are gone
        agent.checkpoints = {times[-1]: agent.checkpoints[times[-1]]}
    return agent


def untrained_agent(
    env: Env, seed: int, explore: bool, terminal_value: bool, planning: Planning | None, hold: int = 1
) -> ControlAgent:
    """An agent with no model yet. It checks the keywords that all the `learn_` functions share."""
    checks.instance("explore", explore, bool, "True or False")
    planning = checked_planning(planning, terminal_value)
    return ControlAgent(None, env.observation_space, Actions(env.action_space), planning, seed, hold)


def checked_planning(planning: Planning | None, terminal_value: bool) -> Planning:
    checks.instance("terminal_value", terminal_value, bool, "True or False")
    planning = default_planning(terminal_value) if planning is None else planning
    return checks.instance("planning", planning, Planning, "a Planning")


def with_own_model(built_in: EnsembleLearner, model: Any, planning: Planning) -> ModelLearner:
    """The learner for the keyword `model`."""
    if model is None:
        return built_in
    members = members_of(model)
    if planning.planner == "gradient" and not all(member.takes_tensors for member in members):
        raise ValueError('the planner "gradient" needs a model that is a torch.nn.Module')
    return OwnLearner(members, built_in)


def trained_agent[A: ControlAgent](work: Work[A]) -> A:
    """Work through a run for a `learn_` function, and warn that function's caller if it found nothing to aim for."""
    agent = completed(work)
    if agent.warning:
        warnings.warn(agent.warning, stacklevel=5)
    return agent


class ModelLearner(Protocol):
    def fit(self, data: Transitions, seed: int) -> Work[Model]: ...


def training(
    env: Env,
    agent: ControlAgent,
    learner: ModelLearner,
    times: Sequence[int],
    seed: int,
    history: History,
    **options: Any,
) -> Work[ControlAgent]:
    """`pets`, with its options. It leaves the agent with its data, its learning curve and its checkpoints."""
    yield from pets(env, agent, learner, times, seed, history, **options)
    agent.data, agent.learning_curve, agent.checkpoints = history.data(), history.curve(), history.checkpoints
    return agent


def pets(
    env: Env,
    controller: Controller,
    learner: ModelLearner,
    times: Sequence[int],
    seed: int,
    tape: Recorder | None = None,
    *,
    explore: bool = False,
    terminal_value: bool = False,
    last_sweeps: int = LAST_SWEEPS,
    after_step: Callable[[list[Transitions]], Work[None]] | None = None,
) -> Work[Controller]:
    """The loop of the box, with a fit after each of these numbers of real steps. Progress counts real steps.

    An exploring agent also fits as soon as it meets its first ending, and its first goal if it knew only failures.
    `after_step` is for planning in the background, and is given the real steps so far.
    """
    steps, experience = list[Transitions](), acting(env, controller, seed, tape)
    generator, turns = torch.Generator().manual_seed(seed), Turns()
    while len(steps) < times[-1]:
        transition, is_over = next(experience)
        steps.append(transition)
        done, is_last = len(steps) / times[-1], len(steps) == times[-1]
        turns.note(transition, is_over)
        is_due = len(steps) in times or (explore and turns.is_new_ending and len(steps) > times[0])
        if (novelty := controller.objective.novelty) and controller.belief is not None:
            controller.objective = controller.objective._replace(novelty=novelty.including(controller.belief))
        yield Progress(done)
        if is_due:
            data = Transitions.stacked(steps)
            model = yield from between(done, done, learner.fit(data, seed))
            sweeps = last_sweeps if is_last else _ENDING_SWEEPS if turns.has_terminated else _SWEEPS
            fitting = fit_objective(controller, model, data, generator, explore, sweeps * terminal_value, is_last, tape)
            controller.model, controller.objective = model, (yield from between(done, done, fitting))
        is_exploring = explore and turns.is_exploring and not is_last
        controller.objective = controller.objective._replace(is_exploring=is_exploring)
        if after_step:
            yield from between(done, done, after_step(steps))
        if is_due and tape:
            tape.note_model(controller)
    controller.warning = "" if turns.has_aim else (_NO_GOAL if turns.has_terminated else _NO_AIM).format(len(steps))
    controller.reset()
    yield Progress(1.0)
    return controller


def fit_objective(
    controller: Controller,
    model: Model,
    data: Transitions,
    generator: torch.Generator,
    explore: bool,
    sweeps: int,
    is_last: bool,
    tape: Recorder | None = None,
) -> Work[Objective]:
    """Novelty and the values, in a new model's states. With 0 `sweeps` there is no terminal value."""
    if not (explore or sweeps):
        return Objective()
    visited = yield from visited_states(model, data)
    novelty = _novelty(data, visited, controller.objective.novelty) if explore else None
    value = novelty_value = None
    if sweeps:
        lookahead = look_ahead(model, visited, controller.actions, generator)
        if controller.exploits_by_planning:
            value = yield from fit_value(lookahead, generator, sweeps=sweeps, note=tape.note_sweep if tape else None)
        if novelty and not is_last:
            novelty_value = yield from fit_value(lookahead, generator, bonus=novelty, sweeps=_NOVELTY_SWEEPS)
    return Objective(value, novelty, novelty_value)


def _novelty(data: Transitions, visited: Tensor, before: Novelty | None) -> Novelty:
    """If several episodes have ranged far and none has ended, it is time to look nearer to their starts as well.

    If the reward has never changed either, the goal may be near or far, so local and wide searches take turns.
    """
    firsts = np.flatnonzero(data.is_first)
    if len(firsts) <= _FAR_EPISODES or data.terminated.any():
        return Novelty.of(visited)
    starts = visited[firsts + np.arange(len(firsts))]  # each episode has one state more than it has steps
    is_aimless, was_local = not np.ptp(data.reward), before is not None and before.is_local
    return Novelty.of(visited, starts, is_local=is_aimless and not was_local)


def fit_times(real_steps: int, aggregate: bool = True) -> list[int]:
    """The numbers of real steps after which the model is fitted."""
    times = [_BETWEEN_FITS] if aggregate else [real_steps]
    while times[-1] < real_steps:
        times.append(times[-1] + math.ceil(times[-1] / 3 / _BETWEEN_FITS) * _BETWEEN_FITS)
    return [*times[:-1], real_steps]


def check_env(env: Env) -> Actions:
    checks.instance("env", env, gymnasium.Env, "a Gymnasium environment")
    if not (hasattr(env, "observation_space") and hasattr(env, "action_space")):
        raise ValueError("env must set observation_space and action_space")
    space = env.observation_space
    if not isinstance(space, gymnasium.spaces.Box):
        raise ValueError(f"env must have a Box observation, not {space}; for a table of states use from_gymnasium")
    if np.prod(space.shape) > MAX_OBSERVED:
        raise ValueError(f"env must show at most {MAX_OBSERVED:,} numbers, not {space.shape}")
    return Actions(env.action_space)


def ensemble_learner(env: Env, members: int, hidden: int, reward: Reward | str | None) -> EnsembleLearner:
    actions, task, space = check_env(env), task_of(env), cast(gymnasium.spaces.Box, env.observation_space)
    if callable(reward):
        return EnsembleLearner(space, actions, members, hidden, OwnReward(reward))
    if reward not in (None, "learned"):
        raise ValueError(
            f'reward must be "learned" or a function of (observations, actions, next ones), not {reward!r:.60}'
        )
    # A wrapper may have changed what the task pays or shows.
    is_listed = reward is None and task and task.gives_reward and space.shape == env.unwrapped.observation_space.shape
    return EnsembleLearner(
        space, actions, members, hidden, task.reward if task and is_listed else None, checks_reward=True
    )
