"""The control tasks whose equations are known here, over batches of observations.

Their rewards may be given to a learner. Their dynamics never are: those serve as the ceiling, and as the truth.
Tests hold each to its Gymnasium environment.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import torch
from gymnasium.envs.classic_control import CartPoleEnv, PendulumEnv
from torch import Tensor

from mbrl_core.dynamics import Trajectories
from mbrl_core.worlds.control import river
from mbrl_core.worlds.control.actions import Actions

Reward = Callable[[Tensor, Tensor, Tensor], Any]  # of rows of observations, actions and next observations


def _pendulum_reward(before: Tensor, torque: Tensor, after: Tensor) -> Tensor:
    cos, sin, spin = before.unbind(-1)
    return -(torch.atan2(sin, cos).square() + 0.1 * spin.square() + 0.001 * torque[:, 0].square())


def _pendulum_step(env: Any, before: Tensor, torque: Tensor) -> Tensor:
    cos, sin, spin = before.unbind(-1)
    push = 1.5 * env.g / env.l * sin + 3 / (env.m * env.l**2) * torque[..., 0]
    spin = (spin + env.dt * push).clamp(-env.max_speed, env.max_speed)
    angle = torch.atan2(sin, cos) + env.dt * spin
    return torch.stack([angle.cos(), angle.sin(), spin], -1)


def _cart_pole_step(env: Any, before: Tensor, blend: Tensor) -> Tensor:
    _, speed, angle, spin = before.unbind(-1)
    cos, sin = angle.cos(), angle.sin()
    shove = (env.force_mag * (blend[..., 1] - blend[..., 0]) + env.polemass_length * spin**2 * sin) / env.total_mass
    turning = (env.gravity * sin - cos * shove) / (env.length * (4 / 3 - env.masspole * cos**2 / env.total_mass))
    speeding = shove - env.polemass_length * turning * cos / env.total_mass
    return before + env.tau * torch.stack([speed, speeding, spin, turning], -1)


def _cart_pole_termination(env: Any, after: Tensor) -> Tensor:
    """Over a half exactly where the episode ends. A sharp edge would leave all plans that last the horizon tied."""
    shares = after[..., ::2] / torch.tensor([env.x_threshold, env.theta_threshold_radians])
    return torch.sigmoid(8 * (shares.square().amax(-1) - 1))


class Task(NamedTuple):
    reward: Reward
    step: Callable[[Any, Tensor, Tensor], Tensor]
    termination: Callable[[Any, Tensor], Tensor] | None = None


_TASKS: dict[type, Task] = {
    PendulumEnv: Task(_pendulum_reward, _pendulum_step),
    CartPoleEnv: Task(lambda before, action, after: torch.ones(len(before)), _cart_pole_step, _cart_pole_termination),
    river.RiverEnv: Task(
        lambda before, action, after: river.reward_at(*after.unbind(-1)),
        lambda env, before, action: torch.stack(river.rowed(*before.unbind(-1), *action.unbind(-1)), -1),
    ),
}


def task_of(env: gymnasium.Env[Any, Any]) -> Task | None:
    return _TASKS.get(type(env.unwrapped))


def rewards_along(reward: Reward, start: Tensor, actions: Tensor, states: Tensor) -> Tensor:
    """In one call for all of (steps, particles, plans). `actions` are in the environment's units."""
    after = states.movedim(-1, 0).contiguous()  # rows that are stored by columns are much the fastest
    before = torch.cat([start.movedim(-1, 0)[:, None], after[:, :-1]], 1)
    taken = actions.movedim(-1, 0)[:, :, None].expand(-1, *after.shape[1:])
    return torch.as_tensor(reward(*(each.flatten(1).T for each in (before, taken, after)))).reshape(after.shape[1:])


class TrueModel:
    """A task's own equations, without any noise in them."""

    def __init__(self, env: gymnasium.Env[Any, Any], task: Task) -> None:
        self._env, self._task, self._actions = env.unwrapped, task, Actions(env.action_space)

    def believe(self, before: Tensor | None, action: Tensor | None, observation: Any) -> Tensor:
        return torch.tensor(observation, dtype=torch.float32)

    def imagine(self, belief: Tensor, actions: Tensor, generator: torch.Generator | None) -> Trajectories:
        actions, path = self._actions.in_units(actions), [belief.expand(1, actions.shape[1], -1)]
        for action in actions:
            path.append(self._task.step(self._env, path[-1], action))
        states = torch.stack(path[1:])
        ends = self._task.termination(self._env, states) if self._task.termination else None
        return Trajectories(states, rewards_along(self._task.reward, path[0], actions, states), ends)
