"""A control agent's parts as arrays and plain facts, and back. docs/formats.md describes the file.

A file holds no code. What the user wrote, be it a model, a reward function or a planner, is only named in it, and has
to be given again.
"""

import contextlib
import dataclasses
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from mbrl_core.dynamics import Model
from mbrl_core.formats.weights_file import Arrays, named, under
from mbrl_core.models.dynamics.bilinear import BilinearEnsemble
from mbrl_core.models.dynamics.ensemble import EnsembleDynamics
from mbrl_core.models.dynamics.latent import LatentModel, Shape
from mbrl_core.models.dynamics.network import StateNetwork
from mbrl_core.models.dynamics.novelty import StateScale
from mbrl_core.models.dynamics.own_model import LearnedReward, OwnDynamics, OwnReward
from mbrl_core.models.dynamics.pessimism import Coverage, PessimisticModel, Support
from mbrl_core.models.dynamics.termination import TerminationModel
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.options import Planning
from mbrl_core.planning.trajectory.shooting import PlanningResult
from mbrl_core.planning.trajectory.terminal_value import TerminalValue
from mbrl_core.runtime.user_code import name_of
from mbrl_core.worlds.control.actions import Actions
from mbrl_core.worlds.control.tasks import REWARDS, Reward

Facts = dict[str, Any]


def _named(prefix: str, tensors: Iterable[Tensor]) -> Arrays:
    return named(prefix, [each.detach().numpy() for each in tensors])


def _tensors(prefix: str, arrays: Arrays) -> list[Tensor]:
    return [torch.tensor(each) for each in under(prefix, arrays)]


def network_arrays(prefix: str, network: StateNetwork, limits: Iterable[float] = (-1, 1)) -> Arrays:
    return _named(prefix, [torch.tensor([*limits], dtype=torch.float64), *network.scale, *network.parameters])


def network_from(prefix: str, arrays: Arrays) -> tuple[StateNetwork, float, float] | None:
    if not (stored := _tensors(prefix, arrays)):
        return None
    limits, centre, std, *parameters = stored
    lowest, highest = limits.tolist()
    return StateNetwork(StateScale(centre, std), tuple(parameters)), lowest, highest


def value_arrays(value: TerminalValue | None) -> Arrays:
    return network_arrays("value", value.network, (value.lowest, value.highest)) if value else {}


def value_from(arrays: Arrays) -> TerminalValue | None:
    return (stored := network_from("value", arrays)) and TerminalValue(*stored)


def _termination_arrays(model: TerminationModel | None) -> Arrays:
    """Without an explorer's classifier, since an agent that has finished learning only exploits."""
    return network_arrays("termination", model.network, model.reward_range) if model else {}


def _termination_from(arrays: Arrays) -> TerminationModel | None:
    return (stored := network_from("termination", arrays)) and TerminationModel(stored[0], stored[1:])


def _reward_parts(reward: Reward | None) -> tuple[str | None, Arrays]:
    if isinstance(reward, LearnedReward):
        return "network", named("reward", [np.array([reward.lowest, reward.best]), *reward.network.arrays()])
    if isinstance(reward, OwnReward):
        return "own", {}
    return next((name for name, listed in REWARDS.items() if listed is reward), None), {}


def _reward_from(name: str | None, arrays: Arrays, own: Facts) -> Reward | None:
    if name == "network":
        limits, *network = under("reward", arrays)
        return LearnedReward(BilinearEnsemble.from_arrays(network), *limits.tolist())
    return None if name is None else OwnReward(own["reward"]) if name == "own" else REWARDS[name]


def _model_parts(model: Model | None) -> tuple[Facts, Arrays]:
    if isinstance(model, PessimisticModel):
        facts, arrays = _model_parts(model.model)
        for name, support in model.coverage._asdict().items():
            arrays |= _named(name, [support.points, *support.scale])
        pessimism = {"penalty": model.penalty, "radii": [support.radius for support in model.coverage]}
        return facts | {"pessimism": pessimism}, arrays
    if isinstance(model, LatentModel):
        return {"kind": "latent", "shape": model.shape._asdict()}, named("model", model.arrays())
    if not isinstance(model, EnsembleDynamics | OwnDynamics):
        raise ValueError(f"an agent whose model is a {type(model).__name__} cannot be saved")
    reward, arrays = _reward_parts(model.reward)
    arrays |= {"bounds": model.bounds} | _termination_arrays(model.termination)
    if isinstance(model, OwnDynamics):
        return {"kind": "own", "reward": reward}, arrays
    facts = {"kind": "ensemble", "reward": reward, "best_reward": model.best_reward}
    return facts, arrays | {"varies": model.varies} | named("model", model.networks.arrays())


def _model_from(facts: Facts, arrays: Arrays, actions: Actions, own: Facts) -> Model:
    if pessimism := facts.get("pessimism"):
        stored = zip((_tensors(name, arrays) for name in Coverage._fields), pessimism["radii"], strict=True)
        coverage = Coverage(*(Support(points, StateScale(*scale), radius) for (points, *scale), radius in stored))
        plain = _model_from(facts | {"pessimism": None}, arrays, actions, own)
        return PessimisticModel(plain, coverage, pessimism["penalty"])
    if facts["kind"] == "latent":
        return LatentModel.from_arrays(Shape(**facts["shape"]), under("model", arrays))
    reward, termination = _reward_from(facts["reward"], arrays, own), _termination_from(arrays)
    if facts["kind"] == "own":
        return OwnDynamics(own["model"], actions, arrays["bounds"], reward, termination)
    networks = BilinearEnsemble.from_arrays(under("model", arrays))
    limits = arrays["varies"], arrays["bounds"], facts["best_reward"]
    return EnsembleDynamics(networks, termination, actions, reward, *limits)


def _box_arrays(prefix: str, space: Any) -> Arrays:
    return {prefix: np.stack([space.low, space.high])}


def _box_from(bounds: Any) -> spaces.Box:
    return spaces.Box(bounds[0, ...], bounds[1, ...], dtype=bounds.dtype)


def own_code(agent: Controller) -> dict[str, str]:
    """The name of each thing that the user wrote, by the keyword that takes it."""
    model: Any = agent.model.model if isinstance(agent.model, PessimisticModel) else agent.model
    written = {
        "model": model.members[0].model if isinstance(model, OwnDynamics) else None,
        "reward": reward.function if isinstance(reward := getattr(model, "reward", None), OwnReward) else None,
        "planner": agent.planning.planner if callable(agent.planning.planner) else None,
    }
    return {keyword: name_of(code) for keyword, code in written.items() if code is not None}


def controller_parts(agent: Controller) -> tuple[Facts, Arrays]:
    """With the state of its random numbers and of its episode, so that it goes on exactly where it was."""
    (model, arrays), actions = _model_parts(agent.model), agent.actions
    planning = {field.name: getattr(agent.planning, field.name) for field in dataclasses.fields(Planning)}
    planning = {name: each.item() if isinstance(each, np.generic) else each for name, each in planning.items()}
    facts = {
        "model": model,
        "own_code": own_code(agent),
        "planning": planning | ({"planner": None} if callable(agent.planning.planner) else {}),
        "labels": list(actions.labels) if actions.is_discrete else None,
        "age": agent.age,
    }
    arrays |= value_arrays(agent.objective.value) | _box_arrays("observation_space", agent.observations)
    arrays |= {} if actions.is_discrete else _box_arrays("action_space", actions.space)
    if agent.belief is not None and agent.action is not None:
        arrays |= _named("episode", [agent.belief, agent.action, *([agent.result.plan] if agent.result else [])])
    return facts, arrays | _named("generator", [agent.generator.get_state()])


def controller_from[C: Controller](kind: type[C], facts: Facts, arrays: Arrays, own: Facts) -> C:
    """`own` has the user's code, by the keys of `own_code`. A model is given as its members."""
    labels = facts["labels"]
    actions = Actions(spaces.Discrete(len(labels)) if labels else _box_from(arrays["action_space"]), labels)
    planning = Planning(**facts["planning"] | ({"planner": own["planner"]} if "planner" in own else {}))
    model, objective = _model_from(facts["model"], arrays, actions, own), Objective(value_from(arrays))
    agent = kind(model, _box_from(arrays["observation_space"]), actions, planning, 0, objective=objective)
    with contextlib.suppress(RuntimeError):  # another release of torch may keep its random state in another form
        agent.generator.set_state(*_tensors("generator", arrays))
    if episode := _tensors("episode", arrays):
        agent.belief, agent.action, *plan = episode
        agent.result, agent.age = PlanningResult(plan[0], []) if plan else None, facts["age"]
    return agent
